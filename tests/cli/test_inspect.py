"""`inspect`, and the roles that the other commands take from it."""

import csv
import io
import json
import random

import pytest
import tomllib


@pytest.fixture
def claims(tmp_path):
    """The serial number follows the target, three rows repeat one, and the rows are shuffled."""
    chance = random.Random(1)
    rows = [
        f"{min(row, 296)},{chance.choice('ab')},{row * 7.25},{row % 12 + 1},{int(row < 100)}"
        for row in range(300)
    ]
    chance.shuffle(rows)
    path = tmp_path / "claims.csv"
    path.write_text("\n".join(["x,side,amount,type_id,fraud", *rows]) + "\n")
    return path


def test_all_formats_give_the_roles(cli, claims):
    roles = ["identifier", "category", "measure", "code", "category"]
    columns = json.loads(cli("inspect", claims, "--format", "json").stdout)["columns"]
    assert [column["role"] for column in columns] == roles
    assert columns[2]["examples"] == ["0", "2167.75"]
    lines = csv.DictReader(io.StringIO(cli("inspect", claims, "--format", "csv").stdout))
    assert [line["role"] for line in lines] == roles
    assert "297 values in 300 rows" in cli("inspect", claims).stdout


@pytest.mark.parametrize("command", ["rules", "defaults", "reducts", "findings"])
def test_an_identifier_is_left_out_unless_overruled(cli, claims, command):
    options = [claims, "--target", "fraud", "--ignore", "amount"]
    assert "column 'x' looks like an identifier" in cli(command, *options).stderr
    assert "identifier" not in cli(command, *options, "--role", "x=measure").stderr


def test_a_range_is_a_target(cli, claims):
    result = cli("rules", claims, "--target", "amount<725", "--format", "csv", "--top", "1")
    assert result.stdout.splitlines()[1].startswith("fraud=1,amount<725,100,100,")


def test_notices_about_many_columns_are_one_line(cli, tmp_path):
    path = tmp_path / "wide.csv"
    rows = [[f"c{column}" for column in range(40)], *([word] * 40 for word in ("Yes", "yes"))]
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    (line,) = cli("inspect", path).stderr.splitlines()
    assert line.endswith("and 34 more)")


def test_a_drafted_policy_lacks_only_the_secret(cli, tmp_path):
    chance = random.Random(1)
    lines = ['visit_id;"patient ""id""";age;note;survey_weight;hiv']
    for row in range(300):
        person = row // 2
        age = 20 + person % 40 if person % 9 else "n.a."
        hiv = "yes" if person % 25 == 0 else "no"
        weight = chance.randint(10, 99)
        lines.append(f"{row};P{person};{age};seen on day {row} again;{weight},5;{hiv}")
    data, policy, release = (tmp_path / name for name in ("d.csv", "p.toml", "r.csv"))
    data.write_text("\n".join(lines) + "\n")
    cli("inspect", data, "--missing", "n.a.", "-o", policy)
    draft = tomllib.loads(policy.read_text())
    assert (draft["person"], draft["weight"]) == ('patient "id"', "survey_weight")
    assert (draft["ignore"], draft["missing"]) == (["visit_id", "note"], "n.a.")

    assert "secret" in cli("hide", data, "--policy", policy, "-o", release, status=2).stderr
    filled = policy.read_text().replace("columns = []", 'columns = ["hiv"]')
    policy.write_text(filled.replace("# values", "values"))
    cli("hide", data, "--policy", policy, "-o", release)
    assert release.read_text().splitlines()[0] == "age;survey_weight;hiv"


def test_a_draft_replaces_no_finished_policy(cli, examples, tmp_path):
    for _ in range(2):
        cli("inspect", examples / "stays.csv", "-o", "p.toml")
    finished = (examples / "stays-policy.toml").read_text()
    (tmp_path / "p.toml").write_text(finished)
    cli("inspect", examples / "stays.csv", "-o", "p.toml", status=2)
    assert (tmp_path / "p.toml").read_text() == finished


def test_a_word_inside_a_name_decides_no_role(cli, lines):
    rows = [(f"{0.25 * row},2024010{row},1000{row},2023010{row},{row}0", 5) for row in (1, 2, 7)]
    lines(
        "t.csv", "word_freq_email,paid_date,shipping_to_zip,date_paid,ship_distance_to_zip", *rows
    )
    found = json.loads(cli("inspect", "t.csv", "--format=json").stdout)["columns"]
    assert [column["role"] for column in found] == ["measure", "date", "code", "date", "measure"]
