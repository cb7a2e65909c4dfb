import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import roughcut
from roughcut import DefaultRuleClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks(
    [DefaultRuleClassifier(style=style) for style in ("compact", "vote", "points")]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.fixture
def X(clinic):
    return clinic.drop(columns="hiv")


def test_it_is_learn_and_predict(tmp_path, clinic, X):
    fitted = DefaultRuleClassifier(class_weight={"yes": 3}).fit(X, clinic["hiv"])
    model = roughcut.learn(clinic, "hiv", class_weight="yes=3")
    assert fitted.model_.to_json() == model.to_json()
    answers = roughcut.predict(model, clinic)
    fitted.save(tmp_path / "model.json")
    opened = DefaultRuleClassifier.from_model(tmp_path / "model.json")
    for classifier in (fitted, opened, pickle.loads(pickle.dumps(fitted))):
        assert classifier.predict(X).tolist() == answers["prediction"].tolist()
        assert classifier.predict_proba(X).max(axis=1).tolist() == answers["confidence"].tolist()
        assert classifier.explain(X)["rule"].equals(answers["rule"])


def test_it_has_the_parameters_of_learn():
    defaults = dict(roughcut.learn.__kwdefaults__)
    del defaults["weight"]
    defaults["from_rules"] = defaults.pop("from_")  # A last underscore would mean "fitted".
    assert DefaultRuleClassifier().get_params() == defaults


def test_frames_are_matched_by_name_and_arrays_by_position(clinic, X, caplog):
    fitted = DefaultRuleClassifier().fit(X, clinic["hiv"])
    expected = fitted.predict(X).tolist()
    assert fitted.predict(X[X.columns[::-1]]).tolist() == expected
    assert fitted.predict(pl.from_pandas(X)).tolist() == expected
    with pytest.warns(UserWarning, match="feature names"):
        assert fitted.predict(X.to_numpy()).tolist() == expected
    assert len(fitted.predict(X.drop(columns="drug"))) == len(X)
    assert "drug" in caplog.text


@pytest.mark.parametrize(
    "y",
    [
        np.array(["10", "9", "042"]),
        np.array(["2", "10", "1.0"]),
        np.array(["true", "false", "true"]),
        np.array(["b", "B", "a"], dtype=object),
        np.array([10, 9, -1], dtype=np.int8),
        np.array([True, False, True]),
        pd.array([True, False, True], dtype="boolean"),
        pd.Categorical(["b", "c", "a"], categories=["c", "z", "b", "a"]),
    ],
)
def test_labels_come_back_as_they_went_in(tmp_path, y):
    X, y = pd.DataFrame({"a": ["p", "q", "r"] * 20}), y[[0, 1, 2] * 20]
    fitted = DefaultRuleClassifier().fit(X, y)
    fitted.save(tmp_path / "model.json")
    for one in (fitted, DefaultRuleClassifier.from_model(tmp_path / "model.json")):
        assert one.classes_.tolist() == sorted(set(y))
        assert list(map(repr, one.predict(X).tolist())) == list(map(repr, y.tolist()))
        assert one.classes_[one.predict_proba(X).argmax(axis=1)].tolist() == y.tolist()
    assert roughcut.predict(fitted.model_, X)["prediction"].tolist() == y.tolist()


def test_a_label_that_weighs_nothing_has_no_probability():
    X, y = [["p"], ["q"], ["r"]], ["a", "b", "c"]
    fitted = DefaultRuleClassifier().fit(X, y, sample_weight=[0, 20, 20])
    assert fitted.predict(X[1:]).tolist() == ["b", "c"]
    assert fitted.predict_proba(X)[:, 0].tolist() == [0, 0, 0]


def sloped(count):
    draw = np.random.default_rng(count)
    X = draw.normal(size=(count, 4))
    return X, X[:, 0] + X[:, 1] + X[:, 2] > 0


def test_weights_with_fractions_are_relative():
    X, y = sloped(300)
    plain = DefaultRuleClassifier().fit(X, y)
    scaled = DefaultRuleClassifier().fit(X, y, sample_weight=np.full(300, 1 / 300))
    assert scaled.model_.to_json() == plain.model_.to_json()
    tilted = DefaultRuleClassifier(max_rules=0).fit(X, y, sample_weight=np.where(y, 0.3, 0.1))
    share = 3 * y.sum() / (3 * y.sum() + (~y).sum())
    assert tilted.predict_proba(X)[0, 1] == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize(("style", "most_error"), [("vote", 0.035), ("points", 0.055)])
def test_uneven_weights_find_little_in_noise(style, most_error):
    draw = np.random.default_rng(0)
    errors = []
    for _ in range(12):
        X, y = draw.normal(size=(1200, 8)), draw.random(1200) < 0.5
        weights = draw.exponential(size=1200)
        fitted = DefaultRuleClassifier(style=style).fit(X, y, sample_weight=weights)
        errors.append(abs(fitted.predict_proba(draw.normal(size=(600, 8))) - 0.5).mean())
    assert np.mean(errors) < most_error
    scaled = DefaultRuleClassifier(style=style).fit(X, y, sample_weight=weights * 37.7)
    assert scaled.model_.to_json() == fitted.model_.to_json()


def test_boosting_improves_on_one_rule():
    one = DefaultRuleClassifier(max_rules=1, max_length=1)
    boosted = AdaBoostClassifier(one, n_estimators=25).fit(*sloped(600))
    assert boosted.score(*sloped(1000)) > one.fit(*sloped(600)).score(*sloped(1000)) + 0.1


@pytest.mark.parametrize("style", ["compact", "vote", "points"])
def test_importances_follow_the_columns(style):
    X, y = sloped(2000)
    importances = DefaultRuleClassifier(style=style).fit(X, y).feature_importances_
    assert importances.sum() == pytest.approx(1)
    assert importances[3] < min(importances[:3]) * 0.7


def test_rules_pass_as_text_and_files(tmp_path, clinic, X):
    card = roughcut.learn(clinic, "hiv", style="points")
    card.save(tmp_path / "card.rules")
    for rules in (card, card.to_rules(), tmp_path / "card.rules"):
        assert str(roughcut.learn(clinic, "hiv", from_=rules)) == str(card)
    fitted = DefaultRuleClassifier(from_rules=card.to_rules()).fit(X, clinic["hiv"])
    assert str(fitted.model_) == str(card)
    figures = roughcut.evaluate(clinic, "hiv", from_=card, cost=9)
    assert (figures.threshold, len(figures.tenths)) == (0.1, 10)
    assert list(roughcut.predict(card, clinic, with_="sex"))[:2] == ["sex", "prediction"]


def test_in_a_pipeline_and_a_grid_search(clinic, X):
    pipeline = make_pipeline(FunctionTransformer(), DefaultRuleClassifier())
    grid = {"defaultruleclassifier__max_rules": [0, 10]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", error_score="raise")
    search.fit(X, clinic["hiv"])
    assert search.best_params_ == {"defaultruleclassifier__max_rules": 10}
    assert search.best_score_ > 0.7


def test_a_saved_model_is_tested_by_its_path(clinic, tmp_path):
    model = roughcut.learn(clinic, "hiv")
    model.save(tmp_path / "m.json")
    by_path = roughcut.evaluate(tmp_path / "m.json", clinic)
    assert by_path.summary["accuracy"] == roughcut.evaluate(model, clinic).summary["accuracy"]
