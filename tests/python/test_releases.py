import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import roughcut

WORDS = ["--target", "hiv=yes", "--max-confidence", "0.3"]
POLICY = {"target": "hiv=yes", "max_confidence": 0.3}


@pytest.fixture
def taxonomies(examples):
    return examples / "clinic-taxonomies"


def test_audit_is_the_commands(cli, examples, clinic):
    verdict = roughcut.audit(clinic, **POLICY)
    assert not verdict.safe and not verdict
    assert set(verdict.to_frame()["cause"]) == {"bound", "k"}
    for shape in ("csv", "json"):
        printed = cli("audit", examples / "clinic.csv", *WORDS, "--format", shape, status=1)
        assert verdict.to_text(shape) == printed.stdout


@pytest.mark.parametrize("mode", [[], ["--global"]])
def test_hide_is_the_commands(cli, tmp_path, examples, taxonomies, clinic, mode):
    options = [*WORDS, *mode, "--taxonomies", taxonomies, "--format", "json"]
    printed = cli("hide", examples / "clinic.csv", *options, "-o", "theirs.csv")
    release = roughcut.hide(clinic, **POLICY, global_=bool(mode), taxonomies=taxonomies)
    release.save(tmp_path / "ours.csv")
    assert release.to_text("json") == printed.stdout
    assert (tmp_path / "ours.csv").read_bytes() == (tmp_path / "theirs.csv").read_bytes()
    pd.testing.assert_frame_equal(release.data, pd.read_csv(tmp_path / "theirs.csv"))
    assert roughcut.audit(release.data, **POLICY, taxonomies=taxonomies).safe
    assert release.after and not release.before and release.complete and 0 < release.loss < 1


def test_nothing_of_the_index_or_order_is_released(clinic):
    named = clinic.set_axis([f"patient {row}" for row in clinic.index]).rename_axis("name")
    released = roughcut.hide(named, **POLICY).data
    assert list(released) == list(clinic)
    pd.testing.assert_index_equal(released.index, pd.RangeIndex(len(clinic)), exact=True)
    assert released.equals(roughcut.hide(named.sample(frac=1, random_state=0), **POLICY).data)


def test_an_index_that_arrow_kept_is_not_released(clinic):
    table = pa.table(clinic.sample(frac=1, random_state=0))
    assert "__index_level_0__" in table.column_names
    assert roughcut.hide(table, **POLICY).data.column_names == list(clinic)


def test_plans_pass_both_ways(cli, tmp_path, examples, clinic):
    cli("hide", examples / "clinic.csv", *WORDS, "--global", "--plan", "theirs.json", "-o", "r.csv")
    release = roughcut.hide(pl.from_pandas(clinic), **POLICY, global_=True)
    pickle.loads(pickle.dumps(release.plan)).save(tmp_path / "ours.json")
    assert (tmp_path / "ours.json").read_text() == (tmp_path / "theirs.json").read_text()

    printed = cli("apply", "ours.json", examples / "clinic.csv", "-o", "a.csv", "--format", "json")
    applied = roughcut.apply(tmp_path / "theirs.json", pl.from_pandas(clinic))
    assert applied.to_text("json") == printed.stdout
    assert applied.data.equals(release.data)
    with pytest.raises(roughcut.UnsafeError):
        roughcut.apply(release.plan, clinic[clinic["hiv"] == "yes"])


def test_columns_that_pass_unchanged_keep_their_types(clinic):
    more = {"code": clinic.index.astype(str), "day": pd.Timestamp("2024-03-01"), "flag": True}
    source = clinic.assign(**more, gaps=pd.array([1, None] * 500), weight=np.linspace(0, 1, 1000))
    kept = list(source)[6:]
    released = roughcut.hide(source, **POLICY, keep=kept, unrelated="code", keep_order=True).data
    released["day"] = released["day"].astype(source["day"].dtype)
    pd.testing.assert_frame_equal(released[kept], source[kept], check_exact=True)


@pytest.mark.parametrize("kind", [int, str])
def test_items_keep_their_type(kind):
    baskets = [[kind(1), kind(2)], [kind(1)]]
    release = roughcut.hide(baskets, 2, max_confidence=0.5, k=1)
    assert sorted(release.data) == sorted(baskets)


def test_a_local_release_has_no_plan(clinic):
    with pytest.raises(AttributeError, match="global_=True"):
        _ = roughcut.hide(clinic, **POLICY).plan


def test_a_bound_that_cannot_be_met(clinic):
    with pytest.raises(roughcut.UnsafeError, match="max-confidence"):
        roughcut.hide(clinic, "hiv=no", max_confidence=0.5)


def test_baskets_come_back_as_lists(baskets):
    drinks = {"tea": "drink", "coffee": "drink"}
    release = roughcut.hide(baskets, "milk", max_confidence=0.7, k=1, taxonomy=drinks)
    assert len(release) == len(baskets)
    assert ["drink", "jam", "milk"] in release.data
    assert not any("tea" in basket for basket in release.data)
    assert roughcut.apply(release.plan, baskets).data == release.data


def test_a_release_never_replaces_its_source(tmp_path, clinic):
    path = tmp_path / "source.csv"
    clinic.to_csv(path, index=False)
    release = roughcut.hide(path, **POLICY, global_=True)
    for save in (release.save, release.plan.save):
        with pytest.raises(roughcut.InputError, match="input"):
            save(path)
    assert pd.read_csv(path).equals(clinic)


def test_serial_days_are_generalized_as_dates_and_kept_as_written():
    days = [45376] * 5 + list(range(45292, 45297))
    frame = pd.DataFrame({"date": days, "d": ["y", "n", "n", "n", "n"] * 2})
    release = roughcut.hide(frame, "d=y", max_confidence=0.5)
    assert "2024-01-*" in set(release.data["date"])
    assert roughcut.audit(release.data, "d=y", max_confidence=0.5).safe
    untouched = roughcut.hide(frame[:5], "d=y", max_confidence=0.5, global_=True)
    assert untouched.data["date"].tolist() == days[:5]
    assert roughcut.apply(untouched.plan, frame[:5]).data["date"].tolist() == days[:5]


def test_decimal_codes_stay_apart_in_a_release_and_a_model():
    frame = pd.DataFrame({"dx": ["250.1", "250.10"] * 10, "d": ["y", "n"] * 10})
    model = roughcut.learn(frame, "d")
    assert roughcut.predict(model, frame[1:2])["prediction"].tolist() == ["n"]
    assert not roughcut.audit(frame, "d=y", max_confidence=0.6).safe
    release = roughcut.hide(frame, "d=y", max_confidence=1, global_=True)
    assert roughcut.apply(release.plan, frame).data["dx"].value_counts().tolist() == [10, 10]


@pytest.mark.parametrize("as_baskets", [False, True])
def test_a_plan_for_numbers_finds_its_target_among_codes(as_baskets):
    def rows(cells):
        pairs = list(zip(["1", "2"] * 10, cells, strict=True))
        return pairs if as_baskets else pd.DataFrame(pairs, columns=["x", "dx"])

    target = "250.1" if as_baskets else "dx=250.1"
    source = rows(["250.1", "250.1", "401.9", "401.9"] * 5)
    plan = roughcut.hide(source, target, max_confidence=0.6, k=1, global_=True).plan
    with pytest.raises(roughcut.UnsafeError):
        roughcut.apply(plan, rows(["250.10", "401.9"] * 10))


def test_no_report_replaces_a_policy_a_plan_or_the_source(clinic, tmp_path):
    source, policy, plan = (tmp_path / name for name in ["t.csv", "p.toml", "plan.json"])
    clinic.to_csv(source, index=False)
    policy.write_text('target = "hiv=yes"\nmax-confidence = 0.3\n')
    release = roughcut.hide(source, policy=policy, global_=True)
    release.plan.save(plan)
    applied = roughcut.apply(plan, clinic)
    for result, path in [(release, policy), (release.after, source), (applied, plan)]:
        before = path.read_text()
        with pytest.raises(roughcut.InputError):
            result.save_report(path)
        assert path.read_text() == before
