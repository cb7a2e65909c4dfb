import csv
import json
import random

import pytest


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def test_prints_a_line_for_each_value(cli, tmp_path):
    write(tmp_path / "t.csv", ["age", "y"], [[31, 1], [34, 0], [62, 0], ["NA", 0]])
    assert cli("taxonomy", "t.csv", "Age").stdout == (
        "31;30 to 34;0 to 99;*\n34;30 to 34;0 to 99;*\n62;0 to 99;*\n?;*\n"
    )
    lines = json.loads(cli("taxonomy", "t.csv", "age", "--format", "json").stdout)
    assert lines[2] == ["62", "0 to 99", "*"]
    assert "'age'" in cli("taxonomy", "t.csv", "agee", status=2).stderr


def test_values_stay_text(cli, tmp_path):
    write(tmp_path / "t.csv", ["x", "y"], [["=1+1", 0], ["\x1b[2Jwiped", 1]])
    assert cli("taxonomy", "t.csv", "x").stdout == "\\x1b[2Jwiped;*\n'=1+1;*\n"


@pytest.mark.parametrize(
    "values",
    [
        [n / 4 for n in range(-20, 20)],
        [f"{day}/{month}/2023" for day in (3, 17, 28) for month in range(1, 13)],
        [f"0{code}" for code in range(2130, 2170)],
        ["=A1", "a;b", "a,=b", 'say "no"', "'twas", "two\nlines", "x|y", "", "-", "*"],
    ],
)
def test_the_file_gives_the_same_release_as_no_file(cli, tmp_path, values):
    chance = random.Random(1)
    rows = [[chance.choice(values), chance.randrange(9), int(n % 5 == 0)] for n in range(300)]
    write(tmp_path / "t.csv", ["x", "z", "y"], rows)
    cli("taxonomy", "t.csv", "x", "-o", "x.csv")
    hide = ["hide", "t.csv", "--target", "y=1", "--max-confidence", "0.4"]
    cli(*hide, "-o", "built.csv")
    cli(*hide, "-o", "given.csv", "--taxonomy", "x=x.csv")
    assert (tmp_path / "built.csv").read_text() == (tmp_path / "given.csv").read_text()


def test_a_taxonomy_is_written_in_the_tables_encoding(cli, tmp_path):
    (tmp_path / "t.csv").write_text("town\n" + "Zürich\nBern\n" * 5, encoding="cp1252")
    encoding = "--encoding=windows-1252"
    cli("taxonomy", "t.csv", "town", encoding, "-o", "town.csv")
    cli("audit", "t.csv", encoding, "--taxonomy=town=town.csv")


def test_a_parent_called_na_takes_in_no_missing_cell(cli, lines, tmp_path):
    lines("t.csv", "country,y", *((f"{code},a", 3) for code in [840, 124, 276, 250]), (",a", 5))
    lines("c.csv", "840;NA;*", "124;NA;*", "276;EU;*", "250;EU;*")
    cli("hide", "t.csv", "--taxonomy=country=c.csv", "--global", "-o", "r.csv")
    assert (tmp_path / "r.csv").read_text().count("NA,") == 6
