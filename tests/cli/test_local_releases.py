"""What only a local release does: codes, means, people whose rows part, and blind groups."""

import csv
import json
import random
import statistics
from collections import Counter, defaultdict
from datetime import date, timedelta

import pytest

SECRET = ("--target", "s=y", "--max-confidence", "0.3")
JOINED = ("--keep-order", "--format", "json", "-o", "r.csv")


def write(path, rows, delimiter=","):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def read(path, delimiter=","):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def secret(chance, rate):
    return "y" if chance.random() < rate else "n"


def test_common_codes_are_released_and_rare_ones_rise(cli, tmp_path):
    chance = random.Random(1)
    codes = ["470", "775", "795"] * 100 + [str(code) for code in chance.sample(range(10, 460), 200)]
    write(tmp_path / "t.csv", [{"DRG": code, "s": secret(chance, 0.08)} for code in codes])
    cli("hide", "t.csv", *SECRET, *JOINED)
    released = [row["DRG"] for row in read(tmp_path / "r.csv")]
    assert sum(code == shown for code, shown in zip(codes[:300], released, strict=False)) >= 280
    assert not set(codes[300:]) & set(released)


@pytest.mark.parametrize("in_every_row", [False, True])
def test_a_persons_rows_part(cli, tmp_path, in_every_row):
    chance = random.Random(2)
    rows = [
        {
            "patient": f"P{person:03}",
            "dept": chance.choice(["cardio", "eye", "ortho", "skin"]),
            "s": "y" if person % 10 == 0 and (in_every_row or visit == 0) else "n",
        }
        for person in range(100)
        for visit in range(8)
    ]
    rows[11]["dept"] = "burns"
    write(tmp_path / "t.csv", rows)
    cli("hide", "t.csv", *SECRET, "--person", "patient", *JOINED)
    assert 0 < Counter(row["dept"] for row in read(tmp_path / "r.csv"))["*"] < 0.05 * len(rows)


def measurements(count):
    chance = random.Random(3)
    return [
        {
            "sex": chance.choice("FM"),
            "dose": "" if chance.random() < 0.1 else f"{chance.gauss(20, 4):.1f}".replace(".", ","),
            "day": str(date(2020, 1, 1) + timedelta(days=chance.randrange(900))),
            "s": secret(chance, 0.05),
        }
        for _ in range(count)
    ]


def test_means_are_the_groups_own_and_cost_the_variance_that_they_lose(cli, tmp_path):
    source = measurements(600)
    write(tmp_path / "t.csv", source, ";")
    summary = json.loads(cli("hide", "t.csv", *SECRET, "--numbers", "means", *JOINED).stdout)
    released = read(tmp_path / "r.csv", ";")
    groups = defaultdict(list)
    for before, after in zip(source, released, strict=True):
        groups[after["sex"], after["dose"], after["day"]].append(before)

    def number(text):
        return float(text.replace(",", "."))

    def day(text):
        return date.fromisoformat(text).toordinal()

    lost = 0
    for (_, dose, mean_day), rows in groups.items():
        assert len(rows) >= 5
        assert "." not in dose
        doses = [number(row["dose"]) for row in rows if row["dose"]]
        if 2 * len(doses) < len(rows):
            assert dose == ""
        else:
            assert number(dose) == pytest.approx(statistics.mean(doses), abs=0.001)
        days = [day(row["day"]) for row in rows]
        assert day(mean_day) == pytest.approx(statistics.mean(days), abs=0.5)
        lost += sum((each - day(mean_day)) ** 2 for each in days)
    share = lost / len(source) / statistics.pvariance([day(row["day"]) for row in source])
    losses = {column["name"]: column["loss"] for column in summary["columns"]}
    assert losses["day"] == pytest.approx(share)
    assert share < 0.04


def test_an_outlier_does_not_blur_the_other_means(cli, tmp_path):
    chance = random.Random(4)
    incomes = [chance.randrange(1000, 9000) for _ in range(99)] + [10**7]
    write(tmp_path / "t.csv", [{"income": income, "s": "n"} for income in incomes])
    cli("hide", "t.csv", "--keep", "s", "--role", "income=measure", "--numbers", "means", *JOINED)
    groups = defaultdict(list)
    for income, row in zip(incomes, read(tmp_path / "r.csv"), strict=True):
        groups[float(row["income"])].append(income)
    assert len(groups) > 10
    for mean, own in groups.items():
        assert mean == pytest.approx(statistics.mean(own), rel=1e-5)


def test_means_leave_codes_and_columns_with_a_finest_level_as_ranges(cli, tmp_path):
    source = measurements(200)
    write(tmp_path / "t.csv", source, ";")
    options = ("--numbers", "means", "--finest", "day=year", "--nominal", "dose")
    cli("hide", "t.csv", *SECRET, *options, *JOINED)
    for before, after in zip(source, read(tmp_path / "r.csv", ";"), strict=True):
        assert not after["day"][5:7].isdigit() or after["day"][5:9].isdigit()
        assert after["dose"] == before["dose"] or after["dose"].endswith("*")


def test_means_need_groups(cli, tmp_path):
    write(tmp_path / "t.csv", measurements(50), ";")
    done = cli("hide", "t.csv", *SECRET, "--numbers", "means", "--global", "-o", "r.csv", status=2)
    assert "--numbers means" in done.stderr


def test_the_summary_counts_the_rows_that_were_diluted_in_view(cli, tmp_path):
    rows = [{"ward": ward, "s": "n"} for ward in "bcdef" for _ in range(60)]
    rows[0]["s"] = "y"
    write(tmp_path / "t.csv", rows)
    assert "The groups are blind:" in cli("hide", "t.csv", *SECRET, "-o", "r.csv").stdout
    write(tmp_path / "t.csv", rows + [{"ward": "a", "s": "y"}] * 20)
    assert "but for 20 rows" in cli("hide", "t.csv", *SECRET, "-o", "r.csv").stdout


@pytest.mark.parametrize("secrets", [16, 21, 27])
def test_replaying_a_release_does_not_find_an_odd_rows_secret(cli, lines, tmp_path, secrets):
    def release(odd, others):
        lines("t.csv", "sex,hiv", f"X,{odd}", ("M,yes", others), ("M,no", 200 - others))
        cli("hide", "t.csv", "--target=hiv=yes", "--max-confidence=0.2", "-o", "r.csv")
        return (tmp_path / "r.csv").read_text()

    assert release("yes", secrets - 1) == release("no", secrets)


def test_means_of_quoted_numbers_are_numbers(cli, lines, tmp_path):
    lines("t.jsonl", *(json.dumps({"age": str(age)}) for age in range(20, 25)))
    cli("hide", "t.jsonl", "--numbers=means", "-o", "r.jsonl")
    assert (tmp_path / "r.jsonl").read_text() == '{"age":22}\n' * 5


def test_an_odd_row_borrows_from_a_class_whose_secrets_lie_scattered(cli, lines, tmp_path):
    lines("t.csv", "sex,hiv", "X,no", *(f"M,{'no' if row % 11 else 'yes'}" for row in range(400)))
    cli("hide", "t.csv", "--target=hiv=yes", "--max-confidence=0.4", "-o", "r.csv")
    assert (tmp_path / "r.csv").read_text().count("*") <= 20
