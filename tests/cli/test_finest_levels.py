"""No cell is released below --finest, whatever its label looks like."""

import pytest


@pytest.fixture
def released(cli, lines, tmp_path):
    def run(column, values, *options):
        lines("t.csv", column, *((value, 5) for value in values))
        cli("hide", "t.csv", *options, "-o", "r.csv")
        cli("audit", "r.csv", *options)
        cli("audit", "t.csv", *options, status=1)
        return set((tmp_path / "r.csv").read_text().splitlines()[1:])

    return run


@pytest.mark.parametrize("way", [[], ["--global"]])
def test_postcodes_are_no_bands(cli, lines, tmp_path, way):
    lines("t.csv", "place", *((code, 5) for code in ["31-154", "31-155", "31-864"]))
    cli("hide", "t.csv", "--finest=place=2", *way, "-o", "r.csv")
    assert set((tmp_path / "r.csv").read_text().split()[1:]) == {"31*"}


def test_an_audit_takes_postcodes_for_no_bands(released):
    codes = ["31-154", "31-155", "31-864", "00-950"]
    assert released("postcode", codes, "--finest=postcode=2") == {"31*", "00*"}


def test_bands_of_another_tool_are_wide_enough(cli, lines):
    lines("r.csv", "age", *((band, 5) for band in ["20-29", "20-39", "40-49"]))
    cli("audit", "r.csv", "--finest=age=10")
    cli("audit", "r.csv", "--finest=age=50", status=1)


def test_codes_that_lost_their_zeros_are_no_stems(released):
    codes = ["601", "602", "2134", "10001", "10002"]
    assert released("zip", codes, "--finest=zip=3") == {"006*", "021*", "100*"}


def test_a_word_among_codes_changes_no_stem(released):
    codes = ["601", "602", "10001", "10002", "unknown"]
    assert released("zip", codes, "--finest=zip=3") == {"006*", "100*", "*"}


def test_bands_rise_until_they_are_wide_enough(released):
    bands = ["20-29", "30-39", "40-49", "50-59"]
    assert released("age", bands, "--finest=age=20") == {"20 to 39", "40 to 59"}


def test_a_value_is_not_the_node_that_differs_in_case(released, lines):
    lines("jobs.csv", "nurse;Care;*", "other;Other;*", "cook;Other;*")
    options = ["--taxonomy=job=jobs.csv", "--finest=job=1"]
    assert released("job", ["nurse", "other", "cook"], *options) == {"Care", "Other"}


@pytest.mark.parametrize(
    ("column", "values", "level", "labels"),
    [
        ("v", ["2", "2.3"], "1", {"2 to <3"}),
        ("v", ["2", "3.3"], "1", {"2 to <3", "3 to <4"}),
        ("dx", ["42", "42.1", "8.45", "401.9"], "category", {"042*", "008*", "401*"}),
    ],
)
def test_no_exact_value_stands_among_its_neighbours_labels(released, column, values, level, labels):
    assert released(column, values, f"--finest={column}={level}") == labels


@pytest.mark.parametrize(
    ("column", "labels", "level"),
    [
        ("dx", ["42.1*", "401*"], "category"),
        ("pay", ["52345", "*"], "5"),
        ("zip", ["02134 to 02139", "021*"], "3"),
    ],
)
def test_an_audit_finds_a_label_that_only_looks_coarse(cli, lines, column, labels, level):
    lines("r.csv", column, *((label, 5) for label in labels))
    cli("audit", "r.csv", f"--finest={column}={level}", status=1)


@pytest.mark.parametrize(
    ("column", "values", "level", "labels"),
    [
        ("zip", ["601", "00602", "21301", "21301-1234", "212011234"], 3, {"006*", "213*", "212*"}),
        ("naics_code", ["311", "3111", "441", "4411", "unknown"], 2, {"31*", "44*", "*"}),
        ("dx", ["E11", "E11.9", "E11.65", "J45", "J45.20"], 3, {"E11*", "J45*"}),
    ],
)
def test_codes_of_unlike_lengths(released, column, values, level, labels):
    assert released(column, values, f"--finest={column}={level}") == labels


def test_whole_numbers_among_ranges_are_one_wide(cli, lines):
    lines("r.csv", "age", ("23", 5), ("20 to 24", 5), ("*", 5))
    cli("audit", "r.csv", "--finest=age=1")
