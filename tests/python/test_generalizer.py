import pickle
from zlib import crc32

import numpy as np
import pandas as pd
import polars as pl
import pytest
import roughcut
from roughcut import DefaultRuleClassifier, Generalizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

SUBTRACTING = [
    "check_estimators_pickle",
    "check_fit_idempotent",
    "check_methods_sample_order_invariance",
    "check_methods_subset_invariance",
    "check_pipeline_consistency",
    "check_transformer_data_not_an_array",
    "check_transformer_general",
]


class Numbered(Generalizer):
    """With a number for each label, so that the checks that subtract can run too."""

    def transform(self, X):
        labels = super().transform(X)
        return np.vectorize(lambda label: crc32(str(label).encode()), otypes=[float])(labels)


def cannot_apply(estimator):
    reasons = {}
    if type(estimator) is Generalizer:
        reasons = dict.fromkeys(SUBTRACTING, "it compares outputs by subtracting; labels are text")
    if estimator.k > 1:
        reasons["check_fit2d_1sample"] = "one row cannot meet k, which is an UnsafeError"
    return reasons


@parametrize_with_checks(
    [Generalizer(max_confidence=1, k=1), Numbered(max_confidence=1, k=2)],
    expected_failed_checks=cannot_apply,
    xfail_strict=True,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.fixture
def policy(examples):
    return {
        "target": "hiv=yes",
        "max_confidence": 0.3,
        "taxonomies": examples / "clinic-taxonomies",
    }


def test_it_is_a_global_release_in_the_rows_order(clinic, policy):
    shuffled = clinic.sample(frac=1, random_state=0)
    release = roughcut.hide(shuffled, **policy, global_=True, keep_order=True)
    fitted = pickle.loads(pickle.dumps(Generalizer(**policy).fit(shuffled)))
    assert fitted.plan_.to_json() == release.plan.to_json()
    pd.testing.assert_frame_equal(fitted.transform(shuffled), release.data.set_axis(shuffled.index))
    assert fitted.transform(pl.from_pandas(shuffled)).equals(release.to_polars())


def test_the_target_may_be_y(clinic, policy):
    X, y = clinic.drop(columns="hiv"), clinic["hiv"]
    expected = Generalizer(**policy).fit_transform(clinic).drop(columns="hiv")
    assert Generalizer(**policy).fit_transform(X, y).equals(expected)
    assert Generalizer(**policy).fit_transform(clinic, clinic["sex"]).iloc[:, :-1].equals(expected)


def test_columns_that_are_left_out(clinic, policy):
    fitted = Generalizer(**policy, ignore="sex", keep="age").fit(clinic)
    result = fitted.transform(clinic)
    assert list(result) == list(fitted.get_feature_names_out()) == list(clinic.drop(columns="sex"))
    assert result["age"].equals(clinic["age"])


def test_it_has_the_defaults_of_hide():
    for name, default in Generalizer().get_params().items():
        assert roughcut.hide.__kwdefaults__.get(name) == default, name


def test_in_a_pipeline_and_a_grid_search(clinic, policy):
    """A tighter bound leaves a model less to learn from."""
    pipeline = make_pipeline(Generalizer(**policy, k=1), DefaultRuleClassifier())
    grid = {"generalizer__max_confidence": [0.15, 1]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", error_score="raise")
    search.fit(clinic.drop(columns="hiv"), clinic["hiv"])
    assert search.best_params_ == {"generalizer__max_confidence": 1}


@pytest.mark.parametrize(
    "policy",
    [
        {"target": "cost>=90", "max_confidence": 0.5},
        {"secret": {"target": "cost>=90", "max_confidence": 0.5}},
    ],
)
def test_y_may_be_any_kind_of_secret(policy):
    ages, cost = (
        pd.DataFrame({"age": [20 + row // 2 for row in range(100)]}),
        pd.Series(range(100), name="cost"),
    )
    released = Generalizer(**policy).fit(ages, cost).transform(ages)
    assert (cost >= 90).groupby(released["age"]).mean().max() <= 0.5
