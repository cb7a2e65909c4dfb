import json
from pathlib import Path

import pytest

FROZEN_PLAN = Path(__file__).parent / "plan-version-1.json"


def write(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")


def released(path):
    return {tuple(line.split(",")) for line in path.read_text().splitlines()[1:]}


@pytest.fixture
def plan(cli, tmp_path):
    """Ages become intervals and drugs their classes, for the target node HIV."""
    rows = [
        (20 + n % 40, ["abacavir", "aciclovir", "statin", "statin"][n % 4], "flu")
        for n in range(160)
    ]
    rows += [(25, "abacavir", "042")] * 3 + [(45, "ezetimibe", "flu")]
    write(tmp_path / "old.csv", "age,drug,dx", rows)
    (tmp_path / "drug.csv").write_text(
        "abacavir;antiviral\naciclovir;antiviral\ntenofovir;antiviral\nstatin;lipid\nezetimibe;lipid\n"
    )
    (tmp_path / "dx.csv").write_text("042;HIV\nV08;HIV\nflu\n")
    taxonomies = ("--taxonomy", "drug=drug.csv", "--taxonomy", "dx=dx.csv")
    policy = ("--target", "dx=HIV", "--max-confidence", "0.2")
    cli("hide", "old.csv", *taxonomies, *policy, "--global", "--plan", "p.json", "-o", "old-r.csv")
    return tmp_path / "p.json"


def test_a_plan_repeats_its_release_and_holds_no_counts(cli, plan, tmp_path):
    cli("apply", plan, "old.csv", "-o", "r.csv")
    assert (tmp_path / "r.csv").read_bytes() == (tmp_path / "old-r.csv").read_bytes()

    def numbers(value, key=None):
        if isinstance(value, dict):
            return {found for name, part in value.items() for found in numbers(part, name)}
        if isinstance(value, list):
            return {found for part in value for found in numbers(part, key)}
        return {key} if type(value) in (int, float) else set()

    assert numbers(json.loads(plan.read_text())) <= {"version", "k", "from", "below", "digits"}


def test_unseen_values_rise_as_far_as_is_true_and_new_columns_stay_out(cli, plan, tmp_path):
    rows = [("Ann", 21.5, "tenofovir", "flu")] * 4 + [("Bo", 21.5, "tenofovir", "V08")]
    write(tmp_path / "new.csv", "name,age,drug,dx", rows + [("Cy", 120, "aspirin", "flu")] * 5)
    result = json.loads(cli("apply", plan, "new.csv", "-o", "r.csv", "--format", "json").stdout)
    label = min(age for age, _, _ in released(tmp_path / "old-r.csv"))
    assert label.startswith("20 to ")
    assert released(tmp_path / "r.csv") == {
        (label, "antiviral", "flu"),
        (label, "antiviral", "V08"),
        ("*", "*", "flu"),
    }
    assert result["unseen"] == {"age": 5, "drug": 5}
    assert result["omitted_columns"] == ["name"]


@pytest.mark.parametrize(
    ("dx", "status", "message"),
    [
        ("V08", 1, "implies dx = HIV"),
        ("v08 ", 1, "would not be safe"),
        ("B20", 2, "occurs nowhere"),
    ],
)
def test_nothing_is_written_unless_it_is_shown_safe(cli, plan, tmp_path, dx, status, message):
    write(tmp_path / "new.csv", "age,drug,dx", [(21, "statin", dx)] * 5)
    (tmp_path / "r.csv").write_text("as before")
    assert message in cli("apply", plan, "new.csv", "-o", "r.csv", status=status).stderr
    assert (tmp_path / "r.csv").read_text() == "as before"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 3', '"version": 4', "newer"),
        ('"k":5', '"k":5,"l":2', "the key 'l'"),
        ('"roughcut plan"', '"roughcut model"', "plan"),
        ('"known"', '"kept"', "damaged"),
        ('"0.2"', '"2"', "max_confidence"),
    ],
)
def test_a_damaged_plan_is_refused(cli, plan, old, new, message):
    assert old in plan.read_text()
    plan.write_text(plan.read_text().replace(old, new))
    assert message in cli("apply", plan, "old.csv", "-o", "r.csv", status=2).stderr


def test_a_plan_of_version_1_still_opens(cli, tmp_path):
    rows = [(f"P{n}", 34, "02139", "n/k", 9, "no" if n else "yes", 1) for n in range(5)]
    rows += [(f"Q{n}", 7, "90210", "east", 8, "no", 2) for n in range(5)]
    write(tmp_path / "t.csv", "mrn,age,zip,ward,cost,hiv,n", rows)
    cli("apply", FROZEN_PLAN, "t.csv", "-o", "r.csv")
    assert released(tmp_path / "r.csv") == {
        ("30 to 39", "021*", "n/k", "9", "no", "4"),
        ("30 to 39", "021*", "n/k", "9", "yes", "1"),
        ("7", "*", "wing", "8", "no", "10"),
    }


def test_a_plan_of_version_2_still_opens(cli, tmp_path):
    rows = [(34, "401", "428", "no", 3, n) for n in (1, 2, 3)] + [(35, "428", "401", "yes", 4, 6)]
    rows += [(91, "296.2", "401", "", 5, 7), (7, "401", "401", "no", 2, 8)]
    rows = [(f"P{at}", *row) for at, row in enumerate(rows)]
    write(tmp_path / "t.csv", "mrn,age,dx1,dx2,drugs,pay,w", rows)
    cli("apply", FROZEN_PLAN.with_name("plan-version-2.json"), "t.csv", "-o", "r.csv")
    assert released(tmp_path / "r.csv") == {
        ("30 to 39", "*", "*", "no", "3", "3"),
        ("30 to 39", "*", "*", "yes", "4", "3"),
        ("*", "296.2", "*", "", "5", "7.5"),
        ("*", "*", "*", "no", "2", "7.5"),
    }


def test_a_plan_for_baskets_drops_unseen_items(cli, tmp_path):
    (tmp_path / "old.txt").write_text("insulin,syringe,tea\ntea\ntea\n")
    (tmp_path / "new.txt").write_text("tea,kite,insulin\ntea\nsyringe\n")
    policy = ("--baskets", "--target", "insulin", "--max-confidence", "0.5", "--k", "1")
    cli("hide", "old.txt", *policy, "--plan", "p.json")
    cli("apply", "p.json", "new.txt", "-o", "r.csv")
    assert (tmp_path / "r.csv").read_text().split()[-2:] == ["insulin,tea", "tea"]
    assert json.loads(cli("audit", "r.csv", *policy, "--format", "json").stdout)["rows"] == 3


def test_a_plan_for_one_row_a_person_refuses_people_who_repeat_by_weight(cli, tmp_path):
    for name, weight in (("old.csv", 1), ("new.csv", 5)):
        rows = [(f"P{n}", "no" if n else "yes", weight) for n in range(9)]
        write(tmp_path / name, "patient_id,hiv,n", rows)
    policy = (
        "--target",
        "hiv=yes",
        "--max-confidence",
        "0.2",
        "--weight",
        "n",
        "--weight-is=count",
    )
    cli("hide", "old.csv", *policy, "--global", "--plan", "p.json")
    cli("apply", "p.json", "old.csv", "-o", "r.csv")
    refused = cli("apply", "p.json", "new.csv", "-o", "r.csv", status=2)
    assert "--person patient_id" in refused.stderr


def test_a_plan_for_one_row_a_person_refuses_repeated_people(cli, tmp_path):
    write(
        tmp_path / "old.csv", "patient_id,hiv", [(f"P{n}", "no" if n else "yes") for n in range(9)]
    )
    write(
        tmp_path / "new.csv",
        "patient_id,hiv",
        [(f"P{n % 3}", "no" if n else "yes") for n in range(9)],
    )
    cli(
        "hide",
        "old.csv",
        "--target",
        "hiv=yes",
        "--max-confidence",
        "0.2",
        "--global",
        "--plan",
        "p.json",
    )
    assert (
        "--person patient_id" in cli("apply", "p.json", "new.csv", "-o", "r.csv", status=2).stderr
    )


@pytest.mark.parametrize("twin", ["1.10", "1.1000", "01.1"])
def test_codes_that_are_equal_as_numbers_are_audited_as_they_are_written(cli, tmp_path, twin):
    write(tmp_path / "old.csv", "x,d", [(x, d) for x in ("1.1", twin, "a") for d in "ynnn"])
    write(tmp_path / "new.csv", "x,d", [("1.1", "y")] * 3 + [(twin, "n")] * 5)
    policy = ("--target", "d=y", "--max-confidence", "0.5", "--k", "2", "--nominal", "x")
    cli("hide", "old.csv", *policy, "--global", "--plan", "p.json")
    cli("apply", "p.json", "new.csv", "-o", "r.csv", status=1)
    assert not (tmp_path / "r.csv").exists()


def test_one_number_in_two_spellings_does_not_tell_rows_apart(cli, tmp_path):
    write(tmp_path / "old.csv", "x,d", [(x, d) for x in ("1", "V08") for d in "ynnn"])
    write(tmp_path / "new.csv", "x,d", [("1", "y")] * 3 + [("1.0", "n")] * 5)
    policy = ("--target", "d=y", "--max-confidence", "0.5", "--k", "2")
    cli("hide", "old.csv", *policy, "--global", "--plan", "p.json")
    plan = json.loads((tmp_path / "p.json").read_text())
    assert "V08" in json.dumps(plan)
    (tmp_path / "p.json").write_text(json.dumps(plan).replace("V08", "1.0"))
    cli("apply", "p.json", "new.csv", "-o", "r.csv", status=1)


def test_a_kept_code_keeps_its_last_zero(cli, tmp_path):
    write(tmp_path / "t.csv", "x,k,d", [("a", k, d) for k in ("2.1", "2.10") for d in "ynnn"])
    policy = ("--target", "d=y", "--max-confidence", "0.5", "--nominal", "k", "--keep", "k")
    cli("hide", "t.csv", *policy, "--global", "--plan", "p.json")
    cli("apply", "p.json", "t.csv", "-o", "r.csv")
    assert {k for _, k, _ in released(tmp_path / "r.csv")} == {"2.1", "2.10"}


def test_a_target_with_one_more_zero_does_not_slip_past_the_bound(cli, tmp_path):
    write(
        tmp_path / "old.csv", "g,dx", [(g, dx) for g in "ab" for dx in ("250.1", "unknown", "38")]
    )
    rows = [("a", "250.10")] * 6 + [("b", "250.1")] + [("b", "38")] * 9 + [("b", "unknown")]
    write(tmp_path / "new.csv", "g,dx", rows)
    policy = ("--target", "dx=250.1", "--max-confidence", "0.5", "--k", "2")
    cli("hide", "old.csv", *policy, "--global", "--plan", "p.json")
    cli("apply", "p.json", "new.csv", "-o", "r.csv", status=1)
    assert "--target dx=250.10" in cli("audit", "new.csv", *policy, status=2).stderr


def test_basket_items_are_audited_as_they_are_written(cli, tmp_path):
    (tmp_path / "old.txt").write_text("1,hiv\n1.0,hiv\n" + "1\n1.0\n" * 3 + "1.5\n" * 2)
    (tmp_path / "new.txt").write_text("1,hiv\n" * 3 + "1.0\n" * 5 + "7.5\n" * 2)
    policy = (
        "--baskets",
        "--target",
        "hiv",
        "--max-confidence",
        "0.5",
        "--k",
        "2",
        "--max-length",
        "1",
    )
    cli("hide", "old.txt", *policy, "--global", "--plan", "p.json")
    refused = cli("apply", "p.json", "new.txt", "-o", "r.csv", status=1)
    assert "3 of 3" in refused.stderr


def test_basket_items_stay_codes_in_rows_where_they_look_like_numbers(cli, tmp_path):
    (tmp_path / "old.txt").write_text("1.10,9.25\n" + "1.10\n" * 3 + "1.1,9.25\n" + "1.2\n" * 3)
    (tmp_path / "new.txt").write_text("1.10,9.25\n" + "1.10\n" * 3)
    (tmp_path / "items.csv").write_text("1.1;old\n1.2;old\n1.10;new\n9.25;rare\n")
    policy = (
        "--baskets",
        "--target",
        "9.25",
        "--max-confidence",
        "0.5",
        "--k",
        "2",
        "--max-length",
        "1",
    )
    cli("hide", "old.txt", *policy, "--taxonomy", "items.csv", "--global", "--plan", "p.json")
    cli("apply", "p.json", "new.txt", "-o", "r.csv", "--keep-order")
    assert (tmp_path / "r.csv").read_text() == (tmp_path / "new.txt").read_text()


BOUND_ON_HIV = ["--target=hiv=yes", "--max-confidence=0.5", "--global", "--plan=p.json"]


def test_a_kept_column_that_turns_into_an_identifier_stops_a_batch(cli, lines):
    for name, ref in [("first.csv", "none"), ("later.csv", "user{}@example.org")]:
        rows = [f"a,{ref.format(row)},{'no' if row % 4 else 'yes'}" for row in range(40)]
        lines(name, "x,ref,hiv", *rows)
    cli("hide", "first.csv", *BOUND_ON_HIV, "--keep=ref")
    assert "identifier" in cli("apply", "p.json", "later.csv", "-o", "r.csv", status=2).stderr
    cli("hide", "later.csv", *BOUND_ON_HIV, "--keep=ref", "--role=ref=category")
    cli("apply", "p.json", "later.csv", "-o", "r.csv")


def test_a_plan_remembers_that_a_column_is_no_persons(cli, lines):
    rows = [f"{row % 20},a,{'no' if row % 4 else 'yes'}" for row in range(60)]
    lines("t.csv", "patient_id,x,hiv", *rows)
    cli("hide", "t.csv", *BOUND_ON_HIV, "--ignore=patient_id", "--role=patient_id=code")
    cli("apply", "p.json", "t.csv", "-o", "r.csv")


def test_a_plan_remembers_that_two_spellings_are_two_values(cli, lines, tmp_path):
    lines("t.csv", "x,dx", ("a,042", 5), ("a,42", 5), ("a,V45", 10))
    options = ["--target=dx", "--max-confidence=0.5", "--unrelated=dx", "--global"]
    cli("hide", "t.csv", *options, "--plan=p.json", "-o", "first.csv")
    cli("apply", "p.json", "t.csv", "-o", "again.csv")
    assert (tmp_path / "again.csv").read_text() == (tmp_path / "first.csv").read_text()
