import random
from collections import Counter

import pyarrow as pa
import pyarrow.csv
import pytest
import roughcut
import roughcut.spark

POLICY = {"target": "hiv=yes", "max_confidence": 0.3}


def with_patients(clinic):
    """Each has rows in both halves, under two spellings."""
    names = [f"{'pP'[at >= 500]}{at % 500}" for at in range(len(clinic))]
    return clinic.append_column("patient_id", pa.array(names))


def test_an_audit_is_that_of_one_machine(spread, clinic, taxonomies):
    frame = spread(clinic)
    expected = roughcut.audit(clinic, **POLICY, **taxonomies)
    found = roughcut.spark.audit(frame, **POLICY, **taxonomies)
    assert found.leaks == [leak | {"first_rows": []} for leak in expected.leaks]

    grouped = roughcut.spark.audit(frame, **POLICY, **taxonomies, max_collected=0)
    assert not grouped.safe
    assert grouped.summary["groups"] == expected.summary["groups"]
    rows = clinic.to_pylist()
    for leak in grouped.leaks:
        wanted = dict(condition.split("=") for condition in leak["conditions"].split(" & "))
        matching = [row for row in rows if all(str(row[c]) == v for c, v in wanted.items())]
        assert leak["covered"] == len(matching)


def test_a_release_is_safe_truthful_and_ordered_by_what_it_shows(spread, clinic, taxonomies):
    serials = [str(700_000 + at) for at in range(len(clinic))]
    source = clinic.append_column("serial", pa.array(serials))
    source = source.append_column("row", pa.array(range(len(clinic))))
    options = {**POLICY, **taxonomies, "keep": "row", "unrelated": "row"}
    release = roughcut.spark.hide(spread(source), part_rows=400, **options)
    released = release.data.toArrow()
    assert roughcut.audit(released, **POLICY, keep="row", unrelated="row").safe
    assert release.after.summary["rows"] == len(clinic)
    assert release.loss == pytest.approx(roughcut.hide(source, **options).loss, rel=0.25)

    assert "(withheld)" in release.to_html()
    assert "serial=7" not in str(release.before.leaks)

    rows = released.to_pylist()
    known = [name for name in source.column_names if name not in ("hiv", "row")]
    assert rows == sorted(rows, key=lambda row: [str(row[name]) for name in (*known, "hiv", "row")])
    assert not {row["serial"] for row in rows} & set(serials)
    for row, original in zip(
        sorted(rows, key=lambda row: row["row"]), source.to_pylist(), strict=True
    ):
        assert row["hiv"] == original["hiv"]
        assert row["sex"] in (original["sex"], "*")


def test_groups_count_people(spread, clinic):
    source = with_patients(clinic).append_column("row", pa.array(range(len(clinic))))
    release = roughcut.spark.hide(
        spread(source),
        **POLICY,
        person="patient_id",
        keep="row",
        unrelated="row",
        part_rows=600,
        effort=0.1,
    )
    assert release.data.columns == [*clinic.column_names, "row"]
    assert release.after.summary["people"]["people"] == 500
    groups = {row["row"]: row[:5] for row in release.data.collect()}
    members = {(group, at % 500) for at, group in groups.items()}
    assert min(Counter(group for group, _ in members).values()) >= 5


def test_a_policy_file_with_several_secrets_and_a_sampling_weight(spread, examples):
    stays = pyarrow.csv.read_csv(
        examples / "stays.csv",
        convert_options=pyarrow.csv.ConvertOptions(
            column_types={"diag_1": pa.string(), "diag_2": pa.string()}
        ),
    )
    stays = stays.append_column("w", pa.array([1.5 + at % 7 for at in range(len(stays))]))
    options = {"policy": examples / "stays-policy.toml", "weight": "w", "weight_is": "sampling"}
    grouped = roughcut.spark.audit(spread(stays), **options, max_collected=0)
    assert grouped.summary["groups"] == roughcut.audit(stays, **options).summary["groups"]

    released = roughcut.spark.hide(
        spread(stays), **options, part_rows=1000, effort=0.1
    ).data.toArrow()
    assert roughcut.audit(released, **options, person="").safe
    assert sum(released["w"].to_pylist()) == pytest.approx(sum(stays["w"].to_pylist()))


def test_weighted_rows_are_merged_and_unchanged_cells_keep_their_types(spread, awkward):
    kept = ["seen", "code"]
    frame = spread(awkward)
    release = roughcut.spark.hide(
        frame,
        "outcome",
        max_confidence=0.8,
        weight="n",
        weight_is="count",
        ignore="notes",
        keep=kept,
        effort=0.1,
    )
    released = release.data.toArrow()

    def totals(table):
        sums = table.group_by([*kept, "outcome"]).aggregate([("n", "sum")]).to_pylist()
        return {tuple(row.values()) for row in sums if row["n_sum"]}

    assert totals(released) == totals(awkward)
    cells = released.drop_columns("n")
    assert len(cells.group_by(cells.column_names).aggregate([])) == len(cells)
    assert roughcut.audit(
        released, "outcome", max_confidence=0.8, weight="n", weight_is="count", keep=kept
    ).safe


def test_the_same_mistakes_are_stopped(spread, clinic):
    frame = spread(clinic.append_column("patient_id", pa.array([at % 500 for at in range(1000)])))
    with pytest.raises(roughcut.InputError, match="--person patient_id"):
        roughcut.spark.hide(frame, **POLICY)
    with pytest.raises(roughcut.InputError, match="occurs nowhere"):
        roughcut.spark.audit(frame, "hiv=maybe", max_confidence=0.3)
    with pytest.raises(roughcut.UnsafeError, match="smallest bound that can be met"):
        roughcut.spark.hide(frame.drop("patient_id"), "hiv=yes", max_confidence=0.001)
    padded = pa.array([f"{at % 500:0{1 + at // 500 * 4}}" for at in range(1000)])
    with pytest.raises(roughcut.InputError, match="look like one person"):
        roughcut.spark.audit(spread(clinic.append_column("who", padded)), **POLICY, person="who")
    for option in ("global_", "keep_order", "tradeoff", "max_length"):
        with pytest.raises(roughcut.InputError, match=f"{option} cannot be used on Spark"):
            roughcut.spark.hide(frame, **POLICY, **{option: True})


@pytest.mark.parametrize("max_collected", [0, 100])
def test_two_spellings_are_not_called_safe(spread, max_collected):
    frame = spread(pa.table({"x": ["1"] * 9 + ["1.0"]}))
    with pytest.raises(roughcut.InputError, match="two spellings"):
        roughcut.spark.audit(frame, max_collected=max_collected)


def test_a_role_says_that_a_column_is_no_persons(spread):
    frame = spread(pa.table({"patient_id": [at % 20 for at in range(200)]}))
    assert roughcut.spark.audit(frame, role={"patient_id": "code"}).safe


@pytest.mark.parametrize("rows", [600, 120_000])
def test_an_ignored_identifier_that_repeats_stops_an_audit(spread, rows):
    table = pa.table(
        {
            "patient_id": [f"p{at // 2}" for at in range(rows)],
            "visit_id": [f"v{at}" for at in range(rows)],
            "ward": ["ABC"[at % 3] for at in range(rows)],
        }
    )
    frame = spread(table)
    with pytest.raises(roughcut.InputError, match="--person patient_id"):
        roughcut.spark.audit(frame, ignore=["patient_id", "visit_id"])
    assert roughcut.spark.audit(frame, person="patient_id", ignore="visit_id").safe


def test_several_secrets_of_people_pass_the_audit_of_one_machine(spread):
    draw = random.Random(1)
    rows = [
        {
            "patient_id": f"p{person}",
            "age": 20 + person % 60,
            "ward": draw.choice("ABCD"),
            "hiv": draw.choices(["yes", "no", "not tested"], [2, 60, 38])[0],
            "drugs": draw.choices(["yes", "no"], [5, 95])[0],
        }
        for person in range(900)
        for _ in range(1 + person % 3)
    ]
    source = pa.Table.from_pylist([row | {"row": at} for at, row in enumerate(rows)])
    options = {
        "target": "hiv=yes",
        "max_confidence": 0.25,
        "secret": '{target = "drugs=yes", max-confidence = 0.4}',
        "person": "patient_id",
        "keep": "row",
        "unrelated": "row",
    }
    released = roughcut.spark.hide(spread(source), part_rows=600, **options).data.toArrow()
    joined = released.append_column("patient_id", source["patient_id"].take(released["row"]))
    audit = roughcut.audit(joined, **options)
    assert audit.safe
    assert audit.summary["secrets"][0]["among_recorded"]
