"""Every form of one table gives the same rules."""

import datetime
import decimal
import gzip
import re
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from pyarrow import feather

EVERY_VALUE = "--all --max-length 1 --min-support 1 --min-confidence 0 --nominal all --format csv"
HEADER = ["name", "sum", "day", "code", "d"]
ROWS = [
    ["Zoë", 1234.5, datetime.date(2024, 3, 25), "042", "yes"],
    ["NA", 1, datetime.date(1999, 1, 2), "42", "no"],
    ["a, b", None, None, "042", "no"],
]
CLEAN = (
    'name,sum,day,code,d\nZoë,1234.5,2024-03-25,042,yes\nNA,1,1999-01-02,42,no\n"a, b",,,042,no\n'
)


@pytest.fixture
def rules(cli):
    def run(path, *options, **more):
        return cli("rules", path, "--target", "d", *EVERY_VALUE.split(), *options, **more).stdout

    return run


@pytest.fixture
def clean(rules):
    listed = rules("-", input=CLEAN)
    for condition in ["name=NA", "sum=1234.5", "sum=?", "day=2024-03-25", "code=042", "code=42"]:
        assert f"\n{condition},d=" in listed
    return listed


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def edit_worksheet(path, edit):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, edit(xml) if "sheet1" in name else xml)


def test_a_european_export(rules, clean, tmp_path):
    text = (
        "Bericht;;;;\r\n;;;;\r\nname ;sum;day;code;d\r\nZoë;1.234,50;25.03.2024;042;yes\r\n"
        "NA;1,0;2.1.1999;42;no\r\n;;;;\r\na, b;N/A;?;042;no \r\n"
    )
    (tmp_path / "t.csv").write_bytes(gzip.compress(text.encode("cp1252")))
    assert rules("t.csv", "--encoding", "windows-1252") == clean
    (tmp_path / "t.txt").write_bytes(text.replace(";", "\t").encode("utf-16"))
    assert rules("t.txt", "--encoding", "utf-16") == clean


@pytest.mark.parametrize("mac", [False, True])
def test_a_chosen_sheet_in_either_date_system(rules, clean, tmp_path, mac):
    book = workbook([["Report"], [], HEADER, *ROWS])
    if mac:
        book.epoch = CALENDAR_MAC_1904
    book.active["D4"] = 42
    book.active["D4"].number_format = "000"
    other = book.create_sheet("Other", 0)
    other.append(["x", "d"])
    other.append([1, 2])
    book.save(tmp_path / "t.xlsx")
    assert rules("t.xlsx", "--sheet", "sheet") == rules("t.xlsx", "--sheet", "2") == clean
    assert "x=1,d=2" in rules("t.xlsx")


def test_formula_results_and_inline_strings(cli, rules, clean, tmp_path):
    book = workbook([HEADER, *ROWS])
    book.active["B3"] = "=3-2"
    book.save(tmp_path / "t.xlsx")
    message = cli("rules", "t.xlsx", "--target", "d", status=2).stderr
    assert "t.xlsx, row 3: a formula has no saved result" in message

    def calculate(xml):
        inline = '<c r="A2" t="inlineStr"><is><r><t>Zo</t></r><r><t>ë</t></r></is></c>'
        xml = re.sub('<c r="A2".*?</c>', inline, xml)
        return re.sub('<c r="B3".*?</c>', '<c r="B3"><f>3-2</f><v>1</v></c>', xml)

    edit_worksheet(tmp_path / "t.xlsx", calculate)
    assert rules("t.xlsx") == clean


def test_the_decimal_mark_is_only_for_a_workbooks_text(rules, tmp_path):
    workbook([["true", "typed", "d"], [1.234, "1.234", "x"]]).save(tmp_path / "t.xlsx")
    listed = rules("t.xlsx", "--decimal", "comma")
    assert "true=1.234," in listed
    assert "typed=1234," in listed


def test_a_workbook_longer_than_one_piece(rules, tmp_path):
    rows = [["x", "d"]] + [[f"value {row}", row % 3] for row in range(4000)]
    workbook(rows).save(tmp_path / "t.xlsx")
    assert rules("t.xlsx") == rules("-", input="".join(f"{x},{d}\n" for x, d in rows))


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (21341234, "00000\\-0000", "02134-1234"),
        (2134, "[<=99999]00000;00000\\-0000", "02134"),
        (21341234, "[<=99999]00000;00000\\-0000", "02134-1234"),
        (5551234567, "\\(###\\)\\ ###\\-####", "(555) 123-4567"),
        (42.1, "000.00", "042.10"),
        (42.125, "000.00", "042.125"),
        (2134, "00000;@", "02134"),
        (7, '"P"000', "P007"),
        (1234.5, "#,##0", "1234.5"),
        (0.07, "0%", "7%"),
        (0.125, "0.0%", "12.5%"),
        (1.5, "[h]:mm", "129600"),
        (0.25, "[h]:mm:ss", "21600"),
        (0.1 + 0.2, "General", "0.3"),
    ],
)
def test_a_number_is_what_its_format_shows(rules, tmp_path, number, number_format, shown):
    book = workbook([["x", "d"], [number, "a"]])
    book.active["A2"].number_format = number_format
    book.save(tmp_path / "t.xlsx")
    # openpyxl writes only 16 digits.
    edit_worksheet(tmp_path / "t.xlsx", lambda xml: xml.replace("<v>0.3</v>", f"<v>{number}</v>"))
    assert rules("t.xlsx") == rules("-", input=f"x,d\n{shown},a\n")


def test_formulas_that_were_never_computed(cli, tmp_path):
    workbook([["x", "d"], [1, "=A2>1"], [2, "=A3>1"]]).save(tmp_path / "t.xlsx")
    edit_worksheet(tmp_path / "t.xlsx", lambda xml: re.sub("<v ?/>|<v></v>", "<v>0</v>", xml))
    assert "never computed" in cli("rules", "t.xlsx", "--target", "d", status=2).stderr


def test_typed_numbers_have_no_notation(rules, tmp_path):
    doses = pa.array([decimal.Decimal("1.250"), None], pa.decimal128(6, 3))
    pq.write_table(pa.table({"x": doses, "d": ["a", "b"]}), tmp_path / "t.parquet")
    workbook([["x", "d"], [1.25, "a"], ["NA", "b"]]).save(tmp_path / "t.xlsx")
    (tmp_path / "t.jsonl").write_text('{"x":1.250,"d":"a"}\n{"d":"b"}')
    attributes = "@relation r\n@attribute x real\n@attribute d string\n"
    (tmp_path / "t.arff").write_text(attributes + "@data\n1.250,a\n?,b\n")
    for name in ("t.parquet", "t.xlsx", "t.jsonl", "t.arff"):
        assert "\nx=1.25,d=a," in rules(name, "--decimal", "comma"), name


@pytest.mark.parametrize("name", ["qty", "value"])
def test_a_row_of_quantity_0_is_no_purchase(cli, tmp_path, name):
    rows = "".join(f"{order},tea,2\n{order},milk,{order % 2}\n" for order in range(10))
    (tmp_path / "t.csv").write_text(f"order,item,{name}\n" + rows)
    command = ("rules", "t.csv", "--baskets-by", "order,item", "--target", "milk")
    command += ("--min-confidence", "0")
    assert "milk in 50.0% of 10 baskets" in cli(*command).stdout
    assert "milk in 100" in cli(*command, "--ignore", name).stdout


def test_int96_reaches_the_year_9999(rules, tmp_path):
    table = pa.table({"x": [datetime.datetime(9999, 12, 31)], "d": ["a"]})
    pq.write_table(table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True)
    assert "\nx=9999-12-31,d=a," in rules("t.parquet")


def test_nested_columns_are_their_json_text(cli, rules, tmp_path):
    table = pa.table({"tags": [["p", "q"], None], "at": [{"n": 1}, None], "d": ["a", "b"]})
    pq.write_table(table, tmp_path / "t.parquet", row_group_size=1)
    as_text = 'tags,at,d\n"[""p"",""q""]","{""n"":1}",a\n,,b\n'
    assert rules("t.parquet") == rules("-", input=as_text)
    assert rules("t.parquet", "--ignore", "tags,at") == rules("-", input="d\na\nb\n")
    assert "IF p THEN q" in cli("rules", "t.parquet", "--baskets", "--target", "q").stdout


def test_feather_and_a_folder_of_parts(cli, rules, clean, tmp_path):
    table = pa.table(list(zip(*ROWS, strict=True)), names=HEADER)
    feather.write_feather(table, tmp_path / "t.feather")
    assert rules("t.feather") == clean
    pq.write_to_dataset(table, tmp_path / "parts", partition_cols=["name", "sum"])
    (tmp_path / "parts" / "_SUCCESS").touch()
    assert sorted(rules("parts").splitlines()) == sorted(clean.splitlines())
    refused = cli("rules", "parts", "--target", "d", "-o", "parts/rules.csv", status=2)
    assert "part of the input folder" in refused.stderr
    (tmp_path / "parts" / "_delta_log").mkdir()
    assert "Delta" in cli("rules", "parts", "--target", "d", status=2).stderr


def test_parquet(rules, clean, tmp_path):
    table = pa.table(list(zip(*ROWS, strict=True)), names=HEADER)
    pq.write_table(table, tmp_path / "t.parquet", row_group_size=2)
    assert rules("t.parquet") == clean


@pytest.mark.parametrize(
    ("values", "kind", "labels"),
    [
        ([0.1, 1e-7], pa.float32(), ["0.1", "1e-07"]),
        ([2**53, 2**53 + 1], pa.int64(), ["9007199254740992", "9007199254740993"]),
        ([2**64 - 1, None], pa.uint64(), ["18446744073709551615", "?"]),
        ([decimal.Decimal("-0.050"), 12], pa.decimal128(9, 3), ["-0.05", "12"]),
        ([decimal.Decimal("-1.5"), 0], pa.decimal256(50, 2), ["-1.5", "0"]),
        ([-1, 86_400_000], pa.timestamp("ms", "UTC"), ["1969-12-31T23:59:59.999", "1970-01-02"]),
        ([3_600_000, None], pa.time32("ms"), ["01:00:00", "?"]),
        ([True, None], pa.bool_(), ["true", "?"]),
        (["x", None], pa.dictionary(pa.int8(), pa.string()), ["x", "?"]),
        (["more than twelve bytes", "x"], pa.string_view(), ["more than twelve bytes", "x"]),
        ([b"\xff\x00", b"ab"], pa.binary(2), ["0xff00", "0x6162"]),
        ([None, None], pa.null(), ["?", "?"]),
    ],
)
def test_parquet_types(rules, tmp_path, values, kind, labels):
    pq.write_table(pa.table({"x": pa.array(values, kind), "d": ["a", "b"]}), tmp_path / "t.parquet")
    listed = rules("t.parquet")
    assert f"\nx={labels[0]},d=a," in listed
    assert f"\nx={labels[1]},d=b," in listed


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,d\n1,x\n2\n3,y\n", [], "t.csv, line 3: the row has 1 cell"),
        ("a,d\n\n03/04/2024,x\n", [], "t.csv, line 3: '03/04/2024' in column 'a' could be"),
        ("a,d,n\n1,x,0.5\n", ["--weight", "n"], "t.csv, line 2: the weight '0.5' is fractional"),
        ("age,d\n1,x\n", ["--ignore", "aeg"], "did you mean 'age'?"),
        ("a,d\n", [], "t.csv is empty"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(cli, tmp_path, text, options, message):
    (tmp_path / "t.csv").write_text(text)
    result = cli("rules", "t.csv", "--target", "d", "-o", "out.csv", *options, status=2)
    assert message in result.stderr
    assert not (tmp_path / "out.csv").exists()


def test_a_header_that_comes_again_in_a_sheet_is_no_row(cli, tmp_path):
    rows = [[number, "ab"[number % 2]] for number in range(10)]
    for name, middle in [("plain.xlsx", []), ("joined.xlsx", [["x", "d"]])]:
        book = openpyxl.Workbook()
        for row in [["x", "d"], *rows, *middle, *rows]:
            book.active.append(row)
        book.save(tmp_path / name)
    options = ("--target", "d", *EVERY_VALUE.split())
    joined = cli("rules", "joined.xlsx", *options)
    assert joined.stdout == cli("rules", "plain.xlsx", *options).stdout
    assert "the header comes again" in joined.stderr


def test_a_stray_full_stop_is_told_of(cli, tmp_path):
    (tmp_path / "data.csv").write_text("plan,d\n" + "monthly,a\nyearly,b\n" * 5 + "monthly.,a\n")
    assert "both 'monthly' and 'monthly.'" in cli("rules", "data.csv", "--target", "d").stderr


def test_a_repeated_header_changes_no_numbers(cli, lines):
    block = ["a\tb", "1.234\t1,5", "2.500\t2,5", "3.100\t3,5", "4.100\t1,5", "1.200\t1,5"]
    lines("t.tsv", *block, *block)
    assert "1200 to 4100" in cli("inspect", "t.tsv").stdout


@pytest.mark.parametrize(
    ("name", "entries", "options"),
    [
        ("t.csv", ["n", ("12345678901234567.0", 5), ("12345678901234568.0", 5)], []),
        ("t.csv", ["milk", ("2", 5), ("2%", 5), ("whole", 5)], []),
        ("t.jsonl", [('{"zip":"10001","flag":"true","n":1}', 5)], []),
        ("t.txt", ["a b c", ('x "" z', 5)], ["--delimiter=space"]),
    ],
)
def test_a_safe_table_is_released_as_it_came(cli, lines, tmp_path, name, entries, options):
    lines(name, *entries)
    cli("hide", name, *options, "-o", f"r{name}")
    assert (tmp_path / f"r{name}").read_text() == (tmp_path / name).read_text()


@pytest.mark.parametrize("unit", "DMQY")
def test_periods_are_read_as_they_print(cli, tmp_path, unit):
    periods = pd.period_range("1969-11", periods=5, freq=unit)
    pd.DataFrame({"x": periods}).to_parquet(tmp_path / "t.parquet")
    cli("hide", "t.parquet", "--k=2", "--keep=x", "-o", "r.csv")
    assert (tmp_path / "r.csv").read_text().split()[1:] == [str(one) for one in periods]
