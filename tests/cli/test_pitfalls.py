"""Cases that rule miners and anonymizers have been known to get wrong."""

import csv
import io
import json

import openpyxl
import pytest


@pytest.fixture
def rules(cli):
    def run(text, options):
        listed = cli("rules", "-", *options.split(), "--format", "csv", input=text).stdout
        found = csv.DictReader(io.StringIO(listed))
        return {rule["conditions"]: (int(rule["count"]), int(rule["covered"])) for rule in found}

    return run


def test_thresholds_that_land_exactly_on_a_count(rules):
    # In floating point, 0.28 * 25 is a little more than 7.
    text = "a,d\n" + "x,yes\n" * 7 + "x,no\n" * 18
    assert rules(text, "--target d=yes --min-support 0.28 --min-confidence 0.28") == {"": (7, 25)}
    assert rules(text, "--target d=yes --min-support 0.28 --min-confidence 0.281") == {}


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("tea,milk,tea\nmilk,tea,milk\njam\n", "--baskets"),
        ("tea,,milk,\nmilk,tea,,\njam,,,\n", "--baskets"),
        ("id,it\n1,tea\n2,milk\n1,tea\n3,jam\n1,milk\n2,tea\n2,\n", "--baskets-by id,it"),
    ],
)
def test_repeated_items_and_padding(rules, text, form):
    found = rules(text, f"{form} --target milk --all --min-support 1 --min-confidence 0")
    assert found == {"": (2, 3), "tea": (2, 2)}


def test_no_rules_is_an_empty_result(rules):
    assert rules("a,d\n1,x\n1,y\n", "--target d --min-support 1 --min-confidence 1") == {}


def test_long_negative_decimals(rules):
    text = "a,d\n-0.12345678901234567890123,x\n-0.12345678901234568,x\n-12345678901.25,y\n"
    found = rules(text, "--target d --nominal a --min-support 1 --min-confidence 1")
    assert found == {"a=-0.12345678901234568": (2, 2), "a=-12345678901.25": (1, 1)}


def test_weights_that_sum_above_32_bits(rules):
    text = "a,d,n\nx,yes,4294967297\nx,yes,4294967296\nx,no,1\ny,no,4294967296\n"
    found = rules(text, "--target d=yes --weight n --min-support 1")
    assert found == {"a=x": (2**33 + 1, 2**33 + 2)}


def test_350000_items_in_a_matrix_of_more_than_31_bits(rules):
    # Even as bits, 20,000 baskets by 350,000 items would take 875 MB.
    text = "".join(
        ",".join(f"i{(basket * 18 + place) % 350_000}" for place in range(18))
        + (",tea,milk\n" if basket % 4 == 0 else "\n")
        for basket in range(20_000)
    )
    found = rules(text, "--baskets --target milk --min-support 3 --max-memory 600M")
    assert found == {"tea": (5000, 5000)}


@pytest.mark.parametrize("target", ["Diagnosis=hiv", "diagnosis"])
def test_spellings_of_a_target_do_not_slip_past_the_bound(cli, target):
    cells = ["HIV", "hiv", "HIV ", "H IV", "flu", "cold"]
    text = "a, diagnosis\n" + "".join(f"x,{cell}\n" for cell in cells)
    cli("audit", "-", "--target", target, "--max-confidence", "0.5", input=text, status=1)


def test_a_target_that_occurs_nowhere_is_never_safe(cli):
    text = "a,d\n" + "x,flu\n" * 5
    result = cli("audit", "-", "--target", "d=HIV", "--max-confidence", "0.5", input=text, status=2)
    assert "HIV" in result.stderr
    assert result.stdout == ""


@pytest.fixture
def source(tmp_path):
    """Common values, which stay, beside rare ones, which are generalized; some are empty."""
    common = ["1,50;25.03.2024;042", "1,5;2024-03-25;042", "NA;;", "?;;"] * 5
    rare = [f"{n},25;{n}.1.2020;{'V08' if n % 2 else ''}" for n in range(2, 22)]
    rows = [f"{row};{'yes' if n % 5 == 0 else 'no'}\r\n" for n, row in enumerate(common + rare)]
    (tmp_path / "t.csv").write_bytes(("dose;day;code;d\r\n" + "".join(rows)).encode())
    return ["--target", "d=yes", "--max-confidence", "0.4"]


@pytest.mark.parametrize("mode", [[], ["--global"]])
def test_a_release_audits_the_same_in_every_format(cli, source, mode):
    for name in ["r.csv", "r.tsv.gz", "r.parquet", "r.xlsx", "r.jsonl", "r.arff"]:
        hidden = cli("hide", "t.csv", *source, *mode, "-o", name, "--format", "json")
        promised = json.loads(hidden.stdout)["after"]
        audit = json.loads(cli("audit", name, *source, "--format", "json").stdout)
        assert promised["groups"] > 1
        assert {key: audit[key] for key in promised} == promised


def test_a_release_keeps_its_dialect_and_spells_each_value_one_way(cli, source, tmp_path):
    cli("hide", "t.csv", *source, "--keep", "dose,day", "-o", "r.csv")
    lines = (tmp_path / "r.csv").read_bytes().decode().split("\r\n")
    assert len(lines) == 42
    kept = [line.split(";")[:2] for line in lines]
    assert kept.count(["1,5", "2024-03-25"]) == kept.count(["?", ""]) == 10
    assert ["3,25", "3.1.2020"] in kept


def test_text_never_runs(cli, tmp_path):
    formula, control = "=HYPERLINK(1)", "\x1b[2Jx"
    text = "=a,d\n" + f"{formula},yes\n{formula},no\n{control},yes\n{control},no\n" * 5
    (tmp_path / "t.csv").write_text(text)
    listing = ["rules", "t.csv", "--target", "d", "--all", "--min-confidence", "0"]
    assert "\\x1b[2Jx" in cli(*listing).stdout
    assert "\x1b" not in cli("rules", "t.csv", "--target", "=a=none", status=2).stderr
    cli(*listing, "-o", "rules.csv")
    assert f"\n'=a={formula}," in (tmp_path / "rules.csv").read_text()

    cli("hide", "t.csv", "--target", "d=yes", "--max-confidence", "0.5", "-o", "r.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "r.xlsx").active for cell in row]
    assert formula in [cell.value for cell in cells]
    assert {cell.data_type for cell in cells} == {"s"}
