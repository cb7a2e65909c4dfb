"""A file of rules means the same to the command that wrote it and to the one that reads it."""

import csv
import io
import json

import pytest


def column(result, name):
    return [row[name] for row in csv.DictReader(io.StringIO(result.stdout))]


@pytest.fixture
def three_labels(lines):
    lines("t.csv", "x,d", ("p,a", 20), ("q,b", 20), ("r,c", 20))
    lines("new.csv", "x", "p", "q", "r")
    lines("d.csv", "a;ab", "b;ab", "c;cc")


def test_a_range_on_bands(cli, lines):
    bands = {low: f"[{low}-{low + 10})" for low in range(20, 90, 10)}
    lines("t.csv", "age,d", *((f"{band},{low >= 60}", 6) for low, band in bands.items()))
    lines("r.rules", "IF age >= 60 THEN d = true", "OTHERWISE d = false")
    cli("learn", "t.csv", "--from=r.rules", "-o", "m.json")
    assert column(cli("predict", "m.json", "t.csv"), "prediction") == ["False"] * 24 + ["True"] * 18


def test_a_year_holds_for_new_dates(cli, lines):
    days = [f"{year}-0{month}-15,{year - 2023}" for year in (2023, 2024) for month in range(1, 9)]
    lines("t.csv", "t,d", *days)
    lines("r.rules", "IF t >= 2024 THEN d = 1", "OTHERWISE d = 0")
    lines("new.csv", "t", "2023-12-31", "2024-01-01", "2031-05-05")
    cli("learn", "t.csv", "--from=r.rules", "-o", "m.json")
    assert column(cli("predict", "m.json", "new.csv"), "prediction") == ["0", "1", "1"]


@pytest.mark.parametrize(
    ("other", "status"),
    [("y < 31", 0), ("y <= 30", 0), ("y >= 11", 2), ("y <= 31", 2), ("11 <= y < 21", 2)],
)
def test_a_range_concluded_is_one_side_of_the_target(cli, lines, other, status):
    lines("t.csv", "g,y", *(f"{'pqrs'[y // 10]},{y + 1}" for y in range(40)))
    lines("r.rules", "IF g = s THEN y >= 31", f"IF g = q THEN {other}")
    result = cli("learn", "t.csv", "--from=r.rules", "--target=y>=31", status=status)
    assert ("is neither" in result.stderr) == (status == 2)


@pytest.mark.usefixtures("three_labels")
def test_the_rest_of_the_values_is_counted(cli):
    cli("learn", "t.csv", "--target=d=a", "-o", "m.rules")
    checked = cli("check", "m.rules", "t.csv", "--format=csv")
    assert "0" not in column(checked, "count")
    assert not checked.stderr


@pytest.mark.usefixtures("three_labels")
@pytest.mark.parametrize("style", ["compact", "vote", "points"])
@pytest.mark.parametrize(("target", "taxonomy"), [("a", []), ("ab", ["--taxonomy=d=d.csv"])])
def test_a_models_rules_keep_their_target(cli, style, target, taxonomy):
    cli("learn", "t.csv", f"--target=d={target}", *taxonomy, f"--style={style}", "-o", "m.rules")
    cli("learn", "t.csv", "--from=m.rules", "-o", "m.json")
    expected = [target if label in target else f"not {target}" for label in "abc"]
    assert column(cli("predict", "m.json", "new.csv"), "prediction") == expected


@pytest.mark.usefixtures("three_labels")
def test_findings_about_a_node_become_a_model(cli):
    cli("findings", "t.csv", "--target=d=ab", "--taxonomy=d=d.csv", "-o", "f.rules")
    cli("learn", "t.csv", "--from=f.rules", "-o", "m.json")
    assert column(cli("predict", "m.json", "new.csv"), "prediction") == ["ab", "ab", "not ab"]


@pytest.mark.parametrize("command", ["rules", "findings"])
def test_no_node_stands_for_an_item_that_must_not_be_used(cli, lines, tmp_path, command):
    lines("b.txt", ("beer,chips", 30), ("wine,nuts", 30), ("soap,rag", 60))
    lines("items.csv", "beer;drink", "wine;drink", "chips;*", "nuts;*", "soap;*", "rag;*")
    options = ["--baskets", "--taxonomy=items.csv", "--target=nuts", "--must-not-use=beer"]
    cli(command, "b.txt", *options, "-o", "b.rules")
    text = (tmp_path / "b.rules").read_text()
    assert "IF wine THEN nuts" in text
    assert "IF drink" not in text


@pytest.mark.parametrize(
    ("target", "status"), [("y=1.0", 0), ("y=0..1", 0), ("y=3", 2), ("y=3..4", 2)]
)
def test_a_model_is_tested_only_on_its_own_target(cli, lines, target, status):
    lines("t.csv", "x,y", *((f"{x},{y}", 10) for y, x in enumerate("pqrs", 1)))
    cli("learn", "t.csv", "--target=y=1", "-o", "m.json")
    cli("evaluate", "m.json", "t.csv", f"--target={target}", status=status)


@pytest.mark.usefixtures("three_labels")
def test_a_scorecard_has_one_number_of_rules(cli):
    learned = cli("learn", "t.csv", "--target=d=a", "--style=points", "--format=json", "-o", "m")
    tested = cli("evaluate", "m", "t.csv", "--format=json")
    assert json.loads(learned.stdout)["rules"] == json.loads(tested.stdout)["rules"] == 2


@pytest.mark.parametrize("style", ["points", "vote"])
def test_a_score_keeps_its_event(cli, examples, style):
    table = examples / "customers.csv"
    cli("learn", table, "--target=churn=no", f"--style={style}", "--max-rules=5", "-o", "m.rules")
    assert "of churn = no" in " ".join(cli("learn", table, "--from=m.rules").stdout.split())


def test_rules_on_intervals_say_how_their_column_was_written(cli, lines):
    lines("t.csv", "x,y", *(f"{row}%,{row >= 40}" for row in range(100)))
    lines("shares.csv", "x", 0.95, 0.8)
    cli("rules", "t.csv", "--target=y", "-o", "r.rules")
    assert "in percent" in cli("check", "r.rules", "shares.csv", "--rows", status=2).stderr


def test_a_value_with_a_nodes_name_stays_a_value(cli, lines):
    lines("x.csv", "a;hi", "b;hi", "hi;*", "e;*")
    lines("t.csv", "x,y", ("a,yes", 20), ("b,yes", 20), ("hi,no", 20), ("e,no", 20))
    lines(
        "r.rules", "IF x = hi (exactly) THEN y = no", "IF x = hi THEN y = yes", "OTHERWISE y = no"
    )
    cli("learn", "t.csv", "--taxonomy=x=x.csv", "--from=r.rules", "-o", "again.rules")
    cli("learn", "t.csv", "--from=again.rules", "-o", "m.json")
    assert column(cli("predict", "m.json", "t.csv"), "prediction") == ["yes"] * 40 + ["no"] * 40


def test_spellings_that_training_merged_are_one_label_in_a_test(cli, lines):
    lines("t.csv", "g,x", ("a,1", 10), ("a,1.0", 10), ("b,2", 10), ("b,4+", 10))
    cli("learn", "t.csv", "--target=x=1", "-o", "m.json")
    assert json.loads(cli("evaluate", "m.json", "t.csv", "--format=json").stdout)["accuracy"] == 1


def test_one_rows_quotes_change_no_other_rows_answer(cli, lines):
    lines("t.csv", "x,y", ("it\u2019s,yes", 20), ("other,no", 30))
    lines("new.csv", "x", "it\u2019s", "it's")
    cli("learn", "t.csv", "--target=y", "-o", "m.json")
    assert column(cli("predict", "m.json", "new.csv"), "prediction") == ["yes", "yes"]


@pytest.mark.parametrize(("target", "status"), [("y>=$50", 0), ("y>=80", 2)])
def test_a_range_is_the_models_own_by_its_bounds(cli, lines, target, status):
    lines("t.csv", "x,y", ("p,$3", 10), ("q,$93", 10))
    cli("learn", "t.csv", "--target=y>=50", "-o", "m.json")
    cli("evaluate", "m.json", "t.csv", f"--target={target}", status=status)
