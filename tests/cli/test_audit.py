import csv
import json
import random

import pytest

HIV = ("--target", "hiv=yes", "--max-confidence", "0.2")


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def test_the_clinic_leaks_by_rules_with_the_rows_they_expose(cli, examples):
    rows = list(csv.DictReader((examples / "clinic.csv").read_text().splitlines()))
    result = json.loads(
        cli("audit", examples / "clinic.csv", *HIV, "--format", "json", status=1).stdout
    )
    leaks = [leak for leak in result["leaks"] if leak["cause"] == "bound"]
    assert not result["safe"]
    assert len(leaks) == 10
    assert [leak["count"] for leak in leaks] == sorted(
        (leak["count"] for leak in leaks), reverse=True
    )
    for leak in leaks:
        conditions = [text.split("=") for text in leak["conditions"].split(" & ")]
        matching = [n for n, row in enumerate(rows, 1) if all(row[c] == v for c, v in conditions)]
        exposed = [n for n in matching if rows[n - 1]["hiv"] == "yes"]
        assert (leak["count"], leak["covered"]) == (len(exposed), len(matching))
        assert leak["first_rows"] == exposed[:5]


def test_a_confidence_exactly_on_the_bound_is_safe(cli, tmp_path):
    write(tmp_path / "t.csv", "ward,hiv", [("a", "yes")] * 7 + [("a", "no")] * 18)
    assert cli("audit", "t.csv", *HIV[:3], "0.28").stdout.startswith("SAFE")
    assert (
        "USUALLY hiv = yes (28.0%, 7 of 25)"
        in cli("audit", "t.csv", *HIV[:3], "0.2799", status=1).stdout
    )


def test_keep_and_ignore_take_columns_out_of_the_known_ones(cli, tmp_path):
    write(tmp_path / "t.csv", "ward,cost,hiv", [("a", n, "no" if n else "yes") for n in range(10)])
    cli("audit", "t.csv", *HIV, status=1)
    cli("audit", "t.csv", *HIV, "--keep", "cost")
    cli("audit", "t.csv", *HIV, "--ignore", "cost")
    both = cli("audit", "t.csv", *HIV, "--keep", "cost", "--ignore", "cost", status=2)
    assert "named in both" in both.stderr


def test_a_target_node_or_set_counts_its_values_together(cli, tmp_path):
    codes = ["042", "V08", "250", "401", "486"]
    write(tmp_path / "t.csv", "ward,dx", [("a", code) for code in codes])
    (tmp_path / "dx.csv").write_text("042;HIV\nV08;HIV\n250\n401\n486\n")
    bound = ("--max-confidence", "0.2", "--taxonomy", "dx=dx.csv")
    cli("audit", "t.csv", "--target", "dx=042", *bound)
    cli("audit", "t.csv", "--target", "dx", *bound)
    cli("audit", "t.csv", "--target", "dx=HIV", *bound, status=1)
    cli("audit", "t.csv", "--target", "dx=042", "--target", "dx=V08", *bound, status=1)


def test_five_stays_of_one_patient_are_one_person(cli, tmp_path):
    stays = [(f"P{n}", "a", "no" if n else "yes") for n in range(5)] + [("P9", "b", "no")] * 5
    write(tmp_path / "t.csv", "patient_id,ward,hiv", stays)
    assert "--person patient_id" in cli("audit", "t.csv", *HIV, status=2).stderr
    cli("audit", "t.csv", *HIV, "--ignore", "patient_id", status=2)
    result = cli("audit", "t.csv", *HIV, "--person", "patient_id", status=1)
    assert "ward = b (5 rows, 1 person)" in result.stdout


def test_an_identifier_with_a_plain_name_is_found_by_what_it_fixes(cli, tmp_path):
    rng = random.Random(1)
    people = [
        (rng.randrange(10**6), rng.choice("FM"), rng.randrange(1940, 2000)) for _ in range(80)
    ]
    ends = ["sent to ward", "sent to home"]
    rows = [(*p, rng.choice(ends), rng.choice(["yes", "no"])) for p in people for _ in range(4)]
    write(tmp_path / "t.csv", "x17,sex,born,end,hiv", rows)
    assert "--person x17" in cli("audit", "t.csv", *HIV, status=2).stderr


def test_a_postcode_that_fixes_its_town_and_county_is_no_person(cli, tmp_path):
    rng = random.Random(1)
    codes = [rng.randrange(100) for _ in range(500)]
    rows = [(f"Z{n}", f"T{n // 5}", f"C{n // 25}", rng.choice(["yes", "no"])) for n in codes]
    write(tmp_path / "t.csv", "zip,town,county,hiv", rows)
    cli("audit", "t.csv", *HIV, status=1)


@pytest.mark.parametrize(
    ("header", "values", "other_values", "stops"),
    [
        ("dx1,dx2", ["042", "250", "401"], ["042", "486"], True),
        ("main,other", ["HIV", "flu", "asthma"], ["hiv", "flu", "gout"], True),
        ("diag_1,diag_2", ["42", "250", "401", "786"], ["42", "428", "599", "276"], True),
        ("hiv,smoker", ["yes", "no"], ["yes", "no"], False),
        ("flag1,flag2", ["1", "0"], ["1", "0"], False),
        ("diag,tests", ["42", "250", "401", "V08"], list(map(str, range(1, 90))), False),
        ("race,surname", ["White", "Black"], ["White", "Li", "Roy", "Kim", "Diaz"], False),
    ],
)
def test_the_target_code_in_a_second_column(cli, tmp_path, header, values, other_values, stops):
    write(tmp_path / "t.csv", header, [(a, b) for a in values for b in other_values])
    target, other = header.split(",")
    policy = ("--target", f"{target}={values[0]}", "--max-confidence", "1", "--k", "1")
    result = cli("audit", "t.csv", *policy, status=2 if stops else 0)
    if stops:
        assert f"--target {other}={other_values[0]}" in result.stderr
        cli("audit", "t.csv", *policy, "--target", f"{other}={other_values[0]}")
        cli("audit", "t.csv", *policy, "--unrelated", other)


@pytest.mark.parametrize(("weight", "status"), [(1, 0), (30, 2)])
def test_a_shared_code_is_judged_by_weight_as_by_repeated_rows(cli, tmp_path, weight, status):
    # `white` is a stray word among the notes, unless its weight makes it the usual one.
    rows = [("white", "note 0", 1), ("asian", "white", weight)]
    rows += [("asian", f"note {number}", 1) for number in range(1, 20)]
    write(tmp_path / "weighted.csv", "race,remark,n", rows)
    write(tmp_path / "plain.csv", "race,remark", [row[:2] for row in rows for _ in range(row[2])])
    policy = ("--target", "race=white", "--max-confidence", "1", "--k", "1")
    for table in (("plain.csv",), ("weighted.csv", "--weight", "n", "--weight-is", "count")):
        result = cli("audit", *table, *policy, status=status)
        assert ("--target remark=white" in result.stderr) == (status == 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--target", "hiv=positive", "--max-confidence", "0.2"), "occurs nowhere"),
        (("--target", "hiv=yes"), "--max-confidence"),
        (("--max-confidence", "0.2"), "--target"),
        ((*HIV, "--person", "hiv"), "named in both"),
        ((*HIV, "--baskets-by", "age,drug"), "--max-length"),
    ],
)
def test_an_incomplete_policy_gets_no_verdict(cli, examples, arguments, message):
    result = cli("audit", examples / "clinic.csv", *arguments, status=2)
    assert message in result.stderr
    assert not result.stdout


def test_the_data_cannot_steer_a_terminal_or_a_spreadsheet(cli, tmp_path):
    write(tmp_path / "t.csv", "=cmd,hiv", [("\x1b[2J", "yes")] + [("b", "no")] * 9)
    for shape in ("text", "json"):
        assert "\x1b" not in cli("audit", "t.csv", *HIV, "--format", shape, status=1).stdout
    cli("audit", "t.csv", *HIV, "-o", "leaks.csv", status=1)
    assert (tmp_path / "leaks.csv").read_text().splitlines()[1].lstrip('"').startswith("'=cmd")


def test_a_release_of_serial_days_fits_the_taxonomy_of_its_source(cli, tmp_path):
    days = [45000] * 5 + list(range(45100, 45110))
    write(tmp_path / "t.csv", "date,d", [(day, "yes" if day == 45100 else "no") for day in days])
    (tmp_path / "days.csv").write_text(cli("taxonomy", "t.csv", "date").stdout)
    policy = ("--target", "d=yes", "--max-confidence", "0.5", "--taxonomy", "date=days.csv")
    cli("hide", "t.csv", *policy, "-o", "r.csv")
    assert "45000,no" in (tmp_path / "r.csv").read_text()
    assert cli("audit", "r.csv", *policy).stdout.startswith("SAFE")


@pytest.mark.parametrize("exemption", ["--min-support=2", "--max-length=1"])
def test_two_spellings_are_refused_under_exemptions_too(cli, lines, exemption):
    lines("t.csv", "x,hiv", ("1,no", 9), "1.0,yes")
    result = cli("audit", "t.csv", "--target=hiv=yes", "--max-confidence=0.5", exemption, status=2)
    assert "two spellings" in result.stderr


def test_a_column_that_gives_a_secret_away_comes_before_its_own_cells(cli, examples):
    policy = f"--policy={examples}/stays-policy.toml"
    text = cli("audit", examples / "stays.csv", policy, status=1).stdout
    assert text.index("IF diag_2 = 136.3") < text.index("IF diag_2 = (a secret)")
