"""An audit sees all that a file holds, and calls nothing safe that it did not check."""

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import roughcut
from openpyxl.comments import Comment

POLICY = ["--target", "hiv=yes", "--max-confidence", "0.2"]
SAFE_ROWS = [[ward, "yes" if row == 0 else "no"] for ward in "AB" for row in range(10)]


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["ward", "hiv"], *SAFE_ROWS]:
        book.active.append(row)
    book.create_sheet("Empty")
    return book


@pytest.fixture
def audit(cli, tmp_path, book):
    def run(*options, status):
        book.save(tmp_path / "t.xlsx")
        return cli("audit", "t.xlsx", *POLICY, *options, status=status)

    return run


def test_other_sheets(audit, book):
    audit(status=0)
    other = book.create_sheet("Names")
    other["A1"] = "Ann has it"
    assert "the sheet 'Names'" in audit(status=2).stderr
    audit("--sheet", "1", status=0)
    other.sheet_state = "veryHidden"
    assert "the hidden sheet 'Names'" in audit("--sheet", "1", status=2).stderr


def test_a_comment_is_not_checked_and_not_released(cli, audit, book):
    book.active["B2"].comment = Comment("This is Ann", "")
    result = audit(status=2)
    assert "comments" in result.stderr
    assert not result.stdout
    assert "comments; hand on only" in cli("hide", "t.xlsx", *POLICY, "-o", "r.xlsx").stderr
    cli("audit", "r.xlsx", *POLICY)


def test_a_merged_cell_fills_its_range(audit, book):
    book.active.insert_rows(1)
    book.active["A1"] = "Ward list"
    book.active.merge_cells("A1:B1")
    assert "the lines above the header" in audit(status=2).stderr
    audit("--header-row", "2", status=0)
    book.active.merge_cells("B3:B12")
    assert "10 of 10" in audit(status=1).stdout


def test_hidden_rows_and_columns_wait_for_the_user(cli, audit, book, tmp_path):
    for row in range(1, 22):
        book.active.cell(row, 3, "site" if row == 1 else "north")
        book.active.row_dimensions[row].hidden = row > 11
    book.active.column_dimensions["C"].hidden = True
    assert "10 hidden rows and 1 hidden column; say whether" in audit(status=2).stderr
    assert "not called safe" in audit("--hidden", "exclude", status=2).stderr
    audit("--hidden", "include", status=0)

    hide = ("hide", "t.xlsx", *POLICY, "-o", "r.csv")
    cli(*hide, status=2)
    cli(*hide, "--hidden", "exclude", "--global", "--plan", "p.json")
    assert pd.read_csv(tmp_path / "r.csv").shape == (10, 2)
    assert "--hidden" in cli("apply", "p.json", "t.xlsx", "-o", "a.csv", status=2).stderr
    assert len(roughcut.read(tmp_path / "t.xlsx", hidden="exclude")) == 10
    with pytest.raises(roughcut.InputError, match="hidden"):
        roughcut.hide(tmp_path / "t.xlsx", "hiv=yes", max_confidence=0.2)


@pytest.mark.parametrize(
    ("index", "safe"),
    [
        (pd.RangeIndex(20), True),
        (pd.Index([row * row // 4 + row for row in range(20)]), True),
        (pd.Index([f"Person {row}" for row in range(20)]), False),
        (pd.Index([7_000_000 + row * row for row in range(20)]), False),
        (pd.RangeIndex(1, 21, name="patient"), False),
        (pd.MultiIndex.from_arrays([range(20), [f"bed {row}" for row in range(20)]]), False),
    ],
)
def test_an_audit_sees_the_index(cli, tmp_path, index, safe):
    frame = pd.DataFrame(SAFE_ROWS, columns=["ward", "hiv"], index=index)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_feather(tmp_path / "t.feather")
    for data in (frame, tmp_path / "t.parquet", tmp_path / "t.feather"):
        assert roughcut.audit(data, "hiv=yes", max_confidence=0.2).safe == safe
    cli("audit", "t.parquet", *POLICY, status=0 if safe else 1)
    assert roughcut.hide(frame, "hiv=yes", max_confidence=0.2).columns == ["ward", "hiv"]


def test_nanoseconds_are_not_checked():
    frame = pd.DataFrame(SAFE_ROWS, columns=["ward", "hiv"])
    with pytest.raises(roughcut.InputError, match="nanoseconds in column 'at'"):
        roughcut.audit(
            frame.assign(at=pd.to_datetime([10**18 + row for row in range(20)])),
            "hiv=yes",
            max_confidence=0.2,
        )


def test_an_index_that_repeats_may_name_people():
    index = pd.Index([f"P{row // 10}" for row in range(20)], name="patient")
    frame = pd.DataFrame(SAFE_ROWS, columns=["ward", "hiv"], index=index)
    with pytest.raises(roughcut.InputError, match="'patient' repeat"):
        roughcut.hide(frame, "hiv=yes", max_confidence=0.2)


def test_columns_beside_baskets_are_not_checked(cli, tmp_path):
    rows = "".join(f"{order},{item},Name {order}\n" for order in range(9) for item in "ab")
    (tmp_path / "t.csv").write_text("order,item,buyer\n" + rows + "0,insulin,Name 0\n")
    audit = ("audit", "t.csv", "--baskets-by", "order,item", "--target", "insulin", "--k", "1")
    assert "'buyer'" in cli(*audit, "--max-confidence", "0.5", status=2).stderr
    cli(*audit, "--max-confidence", "0.5", "--ignore", "buyer")


@pytest.mark.parametrize("place", [0, 3])
def test_notes_among_baskets_are_not_called_safe(cli, lines, place):
    lines("b.txt", ("milk,bread", place), "# 2 pencil,hiv test", ("milk,bread", 5))
    assert "notes" in cli("audit", "b.txt", "--baskets", "--max-length=2", status=2).stderr


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (pa.array([float("nan")] + [None] * 5), "two kinds of blank"),
        (pa.array([""] + [None] * 5), "two kinds of blank"),
        (pa.DictionaryArray.from_arrays([0] * 6, ["*", "Ann Smith"]), "categories that no row has"),
    ],
)
@pytest.mark.parametrize("name", ["t.parquet", "t.feather"])
def test_what_a_typed_file_holds_beside_its_cells(cli, tmp_path, name, cells, cause):
    table = pa.table({"x": cells, "g": ["a"] * 6})
    writer = pyarrow.parquet.ParquetWriter if name == "t.parquet" else pa.ipc.new_file
    with writer(tmp_path / name, table.schema) as file:
        file.write_table(table)
    assert cause in cli("audit", name, status=2).stderr
    cli("hide", name, "-o", f"r{name}")
    cli("audit", f"r{name}")


@pytest.mark.parametrize("last", ["x % Ann Smith", "% Ann Smith"])
def test_comments_in_arff_are_not_called_safe(cli, lines, last):
    lines("t.arff", "@relation t", "@attribute a {x}", "@data", ("x", 5), last)
    assert "comments" in cli("audit", "t.arff", status=2).stderr
