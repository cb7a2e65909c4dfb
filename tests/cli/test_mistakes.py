"""Mistakes that would pass a policy and still leak stop audit, hide, apply and the SQL check."""

import csv
import random
import sqlite3
from contextlib import closing

import pytest

LOOSE = ("--max-confidence", "0.9", "--k", "1")
WORDS = ["flu", "gout", "asthma"]
CODES = ["E11", "I10", "J45"]
ICD9 = ["250", "401", "428", "V58"]
NUMBERS = ["251", "401", "428", "786"]
NOTES = ["seen today", "aged 42, no complaints", "paid $1,042"]


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])


@pytest.fixture
def objections(cli, tmp_path):
    """What the plan's check finds in a file's rows, in SQLite."""

    def check(name):
        with (tmp_path / name).open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        options = ["--dialect", "sqlite", "--table", "t", "--query", "check"]
        query = cli("export", "plan.json", "--to", "sql", *options).stdout
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(f"CREATE TABLE t ({', '.join(header)})")
            database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(header))})", rows)
            return [row[0] for row in database.execute(query)]

    return check


@pytest.fixture
def batches(cli, tmp_path, objections):
    """A clean batch and its plan, and a second batch with one more value in one column."""

    def make(column, values, other, other_values, stray, where, options=(), target=None):
        rows = [[a, b] for a in values for b in other_values] * 2
        write(tmp_path / "first.csv", f"{column},{other}", rows)
        new = [stray, other_values[0]] if where == column else [values[1], stray]
        write(tmp_path / "next.csv", f"{column},{other}", rows + [new] * 3)
        policy = ("--target", target or f"{column}={values[0]}", *LOOSE, *options)
        cli("hide", "first.csv", *policy, "--global", "--plan", "plan.json")
        assert objections("first.csv") == []
        return policy

    return make


OWN_COLUMN = [
    (["B20", *CODES], ["B20.1", "b201", "E11;B20", "B20 (HIV disease)"]),
    (["042", *ICD9], ["042.1", "0421", "401|42"]),
    (["250", "042", "401"], ["250.01", "25001"]),
    (["HIV", *WORDS], ["HIV positive", "HIV+", "flu; hiv", "HIV/AIDS", "H.I.V.", "HIV-1"]),
    (["yes", "no"], ["Yes, confirmed"]),
    (["Hépatite", *WORDS], ["Hepatite"]),
]


@pytest.mark.parametrize(("values", "stray"), [(v, s) for v, strays in OWN_COLUMN for s in strays])
def test_a_narrower_or_listed_secret_stops(cli, batches, objections, values, stray):
    policy = batches("dx", values, "ward", ["a", "b"], stray, "dx")
    assert stray in cli("audit", "next.csv", *policy, status=2).stderr
    cli("apply", "plan.json", "next.csv", "-o", "out.csv", status=2)
    assert "column 'dx'" in str(objections("next.csv"))
    cli("audit", "next.csv", *policy, "--target", f"dx={stray}")


OTHER_COLUMN = [
    (
        "dx",
        ["HIV", *WORDS],
        ["none", "mumps"],
        ["HIV", "mumps, hiv", "hasHIV", "\uff28\uff29\uff36"],
    ),
    ("dx", ["HIV", *WORDS], NOTES, ["no fever. Known HIV-positive since May", "h.i.v. clinic"]),
    ("dx", ["hépatite", *WORDS], NOTES, ["suivi pour HÉPATITE", "Hepatite"]),
    ("dx", ["艾滋病", *WORDS], NOTES, ["患有艾滋病多年"]),
    ("dx", ["TB", *WORDS], NOTES, ["treated for TB in May"]),
    ("HIVResult", ["Positive", "Negative"], NOTES, ["hiv clinic"]),
    ("hiv", ["yes", "no"], NOTES, ["HIV positive, on treatment"]),
    ("dx", ["B20.1", *CODES], ["K21", "N18"], ["B201", "B20.12", "K21 B20.1", "B 20.1", "B20,1"]),
    ("dx", ["042", *ICD9], NUMBERS, ["42", "42.0", "401;42"]),
    ("dx", ["042", *ICD9], ["311", "599", "786"], ["42"]),
    ("dx", ["042", *ICD9], ["0", ""], ["42"]),
    ("dx", ["42", *ICD9], NOTES, ["history of 042", "ICD-9 42"]),
]


@pytest.mark.parametrize(
    ("column", "values", "others", "stray"),
    [(c, v, o, s) for c, v, o, strays in OTHER_COLUMN for s in strays],
)
def test_the_secret_in_a_kept_column_stops(cli, batches, objections, column, values, others, stray):
    policy = batches(column, values, "x", others, stray, "x", ("--keep", "x"))
    assert "--ignore x" in cli("audit", "next.csv", *policy, status=2).stderr
    cli("apply", "plan.json", "next.csv", "-o", "out.csv", status=2)
    assert "column 'x'" in str(objections("next.csv"))
    cli("audit", "next.csv", *policy, "--unrelated", "x")


@pytest.mark.parametrize("target", ["dx=HIV", "dx"])
def test_the_secret_in_a_known_column_stops(cli, batches, objections, tmp_path, target):
    policy = batches("dx", ["HIV", *WORDS], "x", ["none", "mumps"], "HIV+", "x", target=target)
    cli("hide", "next.csv", *policy, "-o", "out.csv", status=2)
    cli("apply", "plan.json", "next.csv", "-o", "out.csv", status=2)
    assert "column 'x'" in str(objections("next.csv"))
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("target", "values", "others", "stray"),
    [
        ("dx=290..319", ["296.2", "042", *ICD9], ICD9, "311"),
        ("dx=F10..F19", ["F10.2", *CODES], NOTES, "referred for F17.2"),
        ("dx=B20*", ["B20.1", *CODES], CODES, "E11;B20.4"),
    ],
)
def test_a_range_is_found_by_codes_that_its_own_column_lacks(
    cli, batches, objections, target, values, others, stray
):
    policy = batches("dx", values, "x", others, stray, "x", ("--keep", "x"), target)
    assert stray in cli("audit", "next.csv", *policy, status=2).stderr
    cli("apply", "plan.json", "next.csv", "-o", "out.csv", status=2)
    assert "column 'x'" in str(objections("next.csv"))


def test_a_copy_of_a_secret_amount_stops(cli, tmp_path, objections):
    incomes = range(90_000, 110_000, 777)
    write(tmp_path / "first.csv", "income,pay_amount", [(n, n // 12) for n in incomes])
    write(tmp_path / "next.csv", "income,pay_amount", [(n, n) for n in incomes])
    policy = ("--target", "income>=100000", "--keep", "pay_amount", *LOOSE)
    cli("hide", "first.csv", *policy, "--global", "--plan", "plan.json")
    assert objections("first.csv") == []
    assert "column 'pay_amount'" in cli("audit", "next.csv", *policy, status=2).stderr
    assert "column 'pay_amount'" in str(objections("next.csv"))


@pytest.mark.parametrize("spell", ["{}".format, "H{:04}".format], ids=["numbers", "codes"])
def test_a_household_with_a_plain_name_cannot_be_kept(cli, tmp_path, spell):
    write(
        tmp_path / "t.csv", "x,hiv", [(spell(n // 3), "no" if n % 7 else "yes") for n in range(330)]
    )
    result = cli("audit", "t.csv", "--target", "hiv=yes", "--keep", "x", *LOOSE, status=2)
    assert "as a household has" in result.stderr


@pytest.mark.parametrize("ignored", [[], ["--ignore", "acct"]], ids=["known", "ignored"])
def test_one_person_with_many_rows_stops_under_any_name(cli, tmp_path, ignored):
    rows = [(f"A{1000 + n}", 25 + n % 3 * 5, "FM"[n % 2], "no") for n in range(60)]
    stays = [("A7777", 91, "M", hiv) for hiv in ["yes"] + ["no"] * 4]
    policy = ("--target", "hiv=yes", *LOOSE, *ignored)
    write(tmp_path / "t.csv", "acct,age,sex,hiv", rows + stays)
    assert "--person acct" in cli("hide", "t.csv", *policy, "-o", "r.csv", status=2).stderr
    # A stand-in for an unknown account describes nobody.
    others = [("A9999", 25 + n, "FM"[n % 2], stay[3]) for n, stay in enumerate(stays)]
    write(tmp_path / "t.csv", "acct,age,sex,hiv", rows + others)
    cli("hide", "t.csv", *policy, "-o", "r.csv")


def test_a_new_code_in_a_range_is_no_stray(cli, batches, objections):
    batches("dx", ["296.2", "042", *ICD9], "x", ["a", "b"], "296.3", "dx", target="dx=290..319")
    cli("apply", "plan.json", "next.csv", "-o", "out.csv")
    assert objections("next.csv") == []


def test_a_plan_remembers_what_is_unrelated(cli, batches, objections):
    batches("dx", ["HIV", *WORDS], "x", ["HIV unit", "b"], "HIV", "x", ("--unrelated", "x"))
    cli("apply", "plan.json", "next.csv", "-o", "out.csv")
    assert objections("next.csv") == []


@pytest.mark.parametrize(
    ("values", "others", "harmless", "where"),
    [
        (["42", *ICD9], ["a", "b"], "4280", "dx"),
        (["42", *ICD9], ["a", "b"], "250.42", "dx"),
        (["HIV", *WORDS], ["a", "b"], "HIV negative", "dx"),
        (["married", "single"], ["a", "b"], "never-married", "dx"),
        ([">=65 years", "child"], ["a", "b"], "<65 years", "dx"),
        (["AB+", "O+"], ["a", "b"], "AB-", "dx"),
        (["042", *ICD9], [str(n) for n in range(1, 40)], "42", "x"),
        (["042", *ICD9], ["25", "30", "35", "91"], "42", "x"),
        (["042", *ICD9], ["04101", "10001", "60601"], "04210", "x"),
        (["042", *ICD9], [f"{n:03}" for n in range(30, 42)], "042", "x"),
        (["B20", *CODES], [f"B{n}" for n in range(10, 20)], "B20", "x"),
        (["HIV", *WORDS], NOTES, "hives; see the archive; no HIV", "x"),
        (["yes", "no"], ["no", "unknown"], "yes", "x"),
    ],
)
def test_what_only_resembles_the_secret_runs(
    cli, batches, objections, values, others, harmless, where
):
    policy = batches("dx", values, "x", others, harmless, where, ("--keep", "x"))
    assert cli("audit", "next.csv", *policy).stdout.startswith("SAFE")
    cli("apply", "plan.json", "next.csv", "-o", "out.csv")
    assert objections("next.csv") == []


@pytest.mark.parametrize(
    ("target", "spelling"),
    [
        ("yes", "Y"),
        ("positive", "+"),
        ("042", "42"),
        ("42", "042"),
        ("HIV", "HIV\t"),
        ("Crohn's", "Crohn\u2019s"),
        ("Ü", "ü"),
    ],
)
@pytest.mark.parametrize("whole", [False, True])
def test_the_check_objects_to_a_spelling_that_apply_counts(
    cli, tmp_path, objections, target, spelling, whole
):
    first = [(ward, dx) for ward in "ab" for dx in (target, "V1", "V2", "V3")]
    write(tmp_path / "first.csv", "ward,dx", first)
    write(tmp_path / "next.csv", "ward,dx", first + [("b", spelling)] * 3)
    policy = ("--target", "dx" if whole else f"dx={target}", "--max-confidence", "0.5", "--k", "1")
    cli("hide", "first.csv", *policy, "--global", "--plan", "plan.json")
    assert objections("first.csv") == []
    assert objections("next.csv") != []


def test_a_code_that_is_the_target_in_only_one_of_its_columns(cli, tmp_path):
    write(tmp_path / "t.csv", "dx1,dx2", [(a, b) for a in ["B20", *CODES] for b in ["B20", *CODES]])
    result = cli("audit", "t.csv", "--target", "dx1=B20", "--target", "dx2=E11", *LOOSE, status=2)
    assert "--target dx1=E11 --target dx2=B20" in result.stderr


def test_a_list_among_values_that_are_each_a_secret(cli, tmp_path):
    write(tmp_path / "t.csv", "g,dx", [("a", dx) for dx in ["HIV", "flu", "flu; HIV"]])
    assert "'flu; HIV'" in cli("audit", "t.csv", "--target", "dx", *LOOSE, status=2).stderr


@pytest.mark.parametrize(
    ("target", "item"), [("B20", "B20.1"), ("insulin", "insulin pen"), ("HIV", "HIV/AIDS")]
)
def test_the_secret_among_basket_items(cli, tmp_path, target, item):
    (tmp_path / "first.csv").write_text(f"{target},a\n" + "a,b\n" * 9)
    (tmp_path / "next.csv").write_text(f"{target},a\n" + "a,b\n" * 9 + f"c,{item}\n" * 5)
    policy = ("--baskets", "--target", target, *LOOSE)
    cli("hide", "first.csv", *policy, "--plan", "plan.json")
    assert item in cli("audit", "next.csv", *policy, status=2).stderr
    cli("apply", "plan.json", "next.csv", "--baskets", "-o", "out.csv", status=2)


def visits(path, name, each):
    rng = random.Random(1)
    people = [(700_000 + 37 * n, rng.choice("FM"), rng.randrange(20, 80)) for n in range(60)]
    rows = [
        [*person, rng.choice("ab"), rng.choice(["yes", "no"])]
        for person in people
        for _ in range(each)
    ]
    rows[0][3] = "*"
    write(path, f"{name},sex,age,ward,hiv", rows)


@pytest.mark.parametrize("name", ["patient_id", "file_no"])
@pytest.mark.parametrize("ignored", [False, True])
def test_a_person_who_repeats_stops_though_ignored(cli, tmp_path, objections, name, ignored):
    visits(tmp_path / "first.csv", name, 1)
    visits(tmp_path / "next.csv", name, 4)
    policy = ("--target", "hiv=yes", *LOOSE, *(["--ignore", name] if ignored else []))
    cli("hide", "first.csv", *policy, "--global", "--plan", "plan.json")
    assert objections("first.csv") == []
    assert f"--person {name}" in cli("hide", "next.csv", *policy, "-o", "r.csv", status=2).stderr
    cli("apply", "plan.json", "next.csv", "-o", "r.csv", status=2)
    assert f"a person's identifier repeats in column '{name}'" in objections("next.csv")
    cli("hide", "next.csv", *policy, "--unrelated", name, "-o", "r.csv")


@pytest.mark.parametrize(("name", "each"), [("mrn", 1), ("ref", 1), ("x", 4), ("household_id", 3)])
def test_an_identifier_cannot_be_kept(cli, tmp_path, name, each):
    visits(tmp_path / "t.csv", name, each)
    policy = ("--target", "hiv=yes", *LOOSE, "--keep", name)
    assert "--keep would release" in cli("hide", "t.csv", *policy, "-o", "r.csv", status=2).stderr


def test_ordinary_commands_run_on_the_public_tables(cli, public_data):
    tables = [*public_data.glob("tables/*.csv"), public_data / "hospital" / "patients.csv"]
    for table in sorted(tables):
        with table.open(encoding="utf-8") as file:
            target = next(csv.reader(file))[-1]
        cli("audit", table, "--target", target, "--max-confidence", "1", "--k", "1")


def test_a_point_does_not_hide_a_persons_identifier(cli, lines):
    lines("t.csv", "mrn,ward", *((f"{1000 + person}.5,a", 3) for person in range(20)))
    assert "--person mrn" in cli("audit", "t.csv", "--ignore=mrn", status=2).stderr
