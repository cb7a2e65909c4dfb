"""A target must not slip past its bound because some rows write it in another way."""

import pytest

BOUND = ("--max-confidence", "0.4")


def diagnoses(path, target, other, harmless="V1"):
    """Group a has the target in 1 row of 10; all 5 rows of group b have the other value."""
    path.write_text(f"g,dx\na,{target}\n" + f"a,{harmless}\n" * 9 + f'b,"{other}"\n' * 5)
    return path


@pytest.mark.parametrize(
    ("target", "other"),
    [
        ("42", "042"),
        ("042", "42"),
        ("042", "42.0"),
        ("42", "'42"),
        (">50K", ">50K."),
        ("B20.1", "B201"),
        ("yes", "Y"),
        ("1", "true"),
    ],
)
def test_another_spelling_stops_until_it_is_settled(cli, tmp_path, target, other):
    data = diagnoses(tmp_path / "data.csv", target, other)
    policy = ("--target", f"dx={target}", *BOUND)
    assert "seems to mean the target" in cli("audit", data, *policy, status=2).stderr
    cli("hide", data, *policy, "-o", "out.csv", status=2)
    cli("audit", data, *policy, "--target", f"dx={other}", status=1)
    cli("audit", data, *policy, "--unrelated", "dx")


@pytest.mark.parametrize(
    ("target", "other"),
    [(">50K", "<=50K"), ("42", "250.42"), ("42", "420"), ("A", "N/A"), ("T", "Y"), ("=5", "5")],
)
def test_different_values_do_not_stop(cli, tmp_path, target, other):
    data = diagnoses(tmp_path / "data.csv", target, other)
    assert cli("audit", data, "--target", f"dx={target}", *BOUND).stderr == ""


def test_a_second_column_that_lost_its_zeros(cli, tmp_path):
    (tmp_path / "data.csv").write_text("g,dx,dx2\na,042,7\n" + "a,7,7\n" * 9 + "b,7,42\n" * 5)
    result = cli("audit", "data.csv", "--target=dx=042", "--target=dx2=042", *BOUND, status=2)
    assert "add --target dx2=42" in result.stderr


def test_a_whole_column_with_a_value_in_two_spellings(cli, tmp_path):
    (tmp_path / "data.csv").write_text("g,dx\n" + "a,042\na,42\n" * 2 + "a,7\n")
    assert "one value" in cli("audit", "data.csv", "--target", "dx", *BOUND, status=2).stderr


def test_a_node_needs_its_taxonomy_in_each_column(cli, tmp_path):
    (tmp_path / "tree.csv").write_text("HIV;viral\ngout;chronic\n")
    (tmp_path / "data.csv").write_text(
        "g,dx,dx2\na,HIV,gout\n" + "a,gout,gout\n" * 9 + "b,gout,HIV\n" * 5
    )
    audit = ("audit", "data.csv", "--target=dx=viral", "--target=dx2=viral", *BOUND)
    assert "--taxonomy dx2=FILE" in cli(*audit, "--taxonomy=dx=tree.csv", status=2).stderr
    cli(*audit, "--taxonomy=dx=tree.csv", "--taxonomy=dx2=tree.csv", status=1)


def test_an_item_in_another_case_than_the_one_under_the_node(cli, tmp_path):
    (tmp_path / "tree.csv").write_text("HIV;viral\n")
    (tmp_path / "data.csv").write_text("HIV,a\n" + "a,c\n" * 9 + "b,hiv\n" * 5)
    policy = ("--target", "viral", "--k", "1", *BOUND)
    result = cli("audit", "data.csv", "--baskets", "--taxonomy", "tree.csv", *policy, status=2)
    assert "add --target hiv" in result.stderr


def test_an_item_is_no_list(cli, tmp_path):
    (tmp_path / "data.csv").write_text("bags,a\n" + "a,film/bags\n" * 9)
    cli("audit", "data.csv", "--baskets", "--target", "bags", "--k", "1", *BOUND)


def test_a_plan_counts_the_spellings_of_new_rows(cli, tmp_path):
    first = diagnoses(tmp_path / "first.csv", "42", "7")
    cli("hide", first, "--target", "dx=42", *BOUND, "--global", "--plan", "plan.json")
    cli(
        "apply",
        "plan.json",
        diagnoses(tmp_path / "next.csv", "42", "042"),
        "-o",
        "out.csv",
        status=1,
    )
    assert not (tmp_path / "out.csv").exists()


def test_a_person_in_two_spellings_is_not_two_people(cli, tmp_path):
    (tmp_path / "data.csv").write_text("mrn,g,dx\n007,a,x\n7,a,x\n1,a,x\n2,a,x\n3,a,HIV\n")
    audit = ("audit", "data.csv", "--target", "dx=HIV", "--person", "mrn", *BOUND)
    assert "one person" in cli(*audit, status=2).stderr
    cli(*audit, "--unrelated", "mrn")


@pytest.mark.parametrize(("written", "asked"), [("42", "042"), ("042", "42")])
def test_a_target_that_differs_in_its_leading_zeros_is_suggested(cli, tmp_path, written, asked):
    path = diagnoses(tmp_path / "t.csv", written, "342")
    result = cli("audit", path, "--target", f"dx={asked}", *BOUND, status=2)
    assert f"did you mean '{written}'?" in result.stderr


def test_a_band_without_its_lower_end_is_above_it(cli, lines):
    lines("t.csv", "age,sex", ('"(0, 18]",F', 15), ('"(18, 65]",M', 5), ('"(65, 99]",F', 5))
    assert (
        "5 of 5"
        in cli("audit", "t.csv", "--target=age>18", "--max-confidence=0.5", status=1).stdout
    )


def test_a_prefix_of_codes_that_lost_their_zeros_is_ambiguous(cli, lines):
    lines("t.csv", "zip,y", ("2134,a", 5), ("21201,b", 5), ("10001,b", 5))
    assert "21000..21999" in cli("rules", "t.csv", "--target=zip=21*", status=2).stderr
    assert "2100..2199" in cli("rules", "t.csv", "--target=zip=021*", status=2).stderr
    assert "5 of 5" in cli("rules", "t.csv", "--target=zip=2100..2199").stdout
    cli("rules", "t.csv", "--target=zip=10*")


@pytest.mark.parametrize("word", [[], [("unknown,M", 5)]])
def test_the_first_year_holds_beside_a_word(cli, lines, word):
    lines("t.csv", "dob,sex", ("25/01/25,F", 5), ("25/01/28,F", 5), ("25/01/80,M", 5), *word)
    assert (
        "10 of 10" in cli("rules", "t.csv", "--first-year=1920", "--target=dob<1970-01-01").stdout
    )


def test_a_band_may_start_below_zero(cli, lines):
    lines("t.csv", "age,sex", ('"(-0.001, 18.0]",F', 5), ('"(18.0, 65.0]",M', 15))
    cli("audit", "t.csv", "--target=age<=30", "--max-confidence=0.7", status=1)


def test_a_number_with_words_stops_a_range_secret(cli, lines):
    lines("t.csv", "g,load", ("a,25000 copies", 6), ("b,300", 12), ("b,25000", 2))
    policy = ["--target=load>=20000", "--max-confidence=0.5"]
    assert "'25000 copies'" in cli("audit", "t.csv", *policy, status=2).stderr
    cli("audit", "t.csv", *policy, "--unrelated=load")


def test_a_day_among_times_is_named_as_a_range(cli, lines):
    lines("t.csv", "x,y", ("2024-01-02 00:00,a", 5), ("2024-01-02 12:00,a", 5), ("2024-01-03,b", 5))
    assert (
        "2024-01-02..2024-01-02" in cli("rules", "t.csv", "--target=x=2024-01-02", status=2).stderr
    )
    assert "10 of 10" in cli("rules", "t.csv", "--target=x=2024-01-02..2024-01-02").stdout
    assert (
        "5 of 10"
        in cli("rules", "t.csv", "--target=x=2024-01-02T00:00", "--min-confidence=0.4").stdout
    )


@pytest.mark.parametrize(("cell", "status"), [("5 or more", 1), ("Over 4", 1), ("Under 2", 0)])
def test_a_bound_in_words_is_placed(cli, lines, cell, status):
    lines("t.csv", "g,kids", (f"a,{cell}", 6), ("b,1", 12), ("b,3", 2))
    cli("audit", "t.csv", "--target=kids>=3", "--max-confidence=0.5", status=status)
