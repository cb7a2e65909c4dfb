import pandas as pd
import polars as pl
import pytest
import roughcut

DRINKS = {"drink": ["tea", "coffee", "cola", "beer"], "awake": ["yes", "yes", "yes", "no"]}
LINES = [["tea", "hot", "soft"], ["coffee", "hot", "soft"], ["cola", "soft"], ["beer"]]
FORMS = [
    LINES,
    pd.DataFrame(LINES),
    pl.from_pandas(pd.DataFrame(LINES).add_prefix("level")),
    {"tea": "hot", "coffee": "hot", "hot": "soft", "cola": "soft", "beer": "*"},
    {"hot": ["tea", "coffee"], "soft": ["hot", "cola"], "*": ["beer"]},
    {"*": {"soft": {"hot": ["tea", "coffee"], "cola": None}, "beer": None}},
]


def conditions(data, target="awake=yes", **options):
    return [rule.conditions for rule in roughcut.rules(data, target, **options)]


@pytest.mark.parametrize("taxonomy", FORMS)
def test_forms(taxonomy):
    assert conditions(DRINKS, taxonomy={"drink": taxonomy}) == ["drink=soft"]
    assert conditions(DRINKS, taxonomies={"drink": taxonomy}) == ["drink=soft"]
    baskets = list(zip(*DRINKS.values(), strict=True))
    assert conditions(baskets, "yes", taxonomy=taxonomy) == ["soft"]


def test_files(tmp_path):
    path = tmp_path / "drink.csv"
    path.write_text("\n".join(map(";".join, LINES)))
    for given in ({"drink": path}, f"drink={path}", [f"drink={path}"]):
        assert conditions(DRINKS, taxonomy=given) == ["drink=soft"]
    assert conditions(DRINKS, taxonomies=tmp_path) == ["drink=soft"]


def test_a_table_does_not_keep_a_calls_taxonomy():
    table = roughcut.read(DRINKS)
    assert conditions(table, taxonomy={"drink": LINES}) == ["drink=soft"]
    assert len(conditions(table)) == 3


def test_numbers_and_missing_values():
    data = {"size": [1.0, 2.0, None, 3.0], "awake": DRINKS["awake"]}
    tree = {"small": [1, 2, None], "large": [3]}
    assert conditions(data, taxonomy={"size": tree}) == ["size=small"]


@pytest.mark.parametrize(
    ("taxonomy", "message"),
    [
        ({"drink": LINES[1:]}, "tea"),
        ({"drink": {"hot": ["tea"], "green": ["tea"]}}, "'tea' under both 'hot' and 'green'"),
        ({"drink": {"a": ["b", *DRINKS["drink"]], "b": ["a"]}}, "cycle"),
        ({"drink": ["tea", "coffee"]}, "must be a list"),
        ({"drnk": LINES}, "did you mean 'drink'"),
        (LINES, "which column"),
    ],
)
def test_mistakes(taxonomy, message):
    with pytest.raises(roughcut.InputError, match=message):
        conditions(DRINKS, taxonomy=taxonomy)
