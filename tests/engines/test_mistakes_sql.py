"""The check's search for mistakes, in each database. tests/cli/test_mistakes.py has more."""

import pyarrow
import pyarrow.parquet
import pytest
from databases import TABLE

STRAYS = {
    "dx": ["42", "042\t", "042.1", "401;042"],
    "note": ["history of 042", "Crohn\N{RIGHT SINGLE QUOTATION MARK}s", "suivi pour HÉPATITE"],
}


@pytest.mark.parametrize(
    "targets", [["dx=042", "dx=Crohn's", "dx=hépatite"], ["dx"]], ids=["values", "each value"]
)
def test_the_check_objects_to_strays_and_repeated_people(database, cli, tmp_path, targets):
    rows = [
        {"dx": dx, "note": note}
        for dx in ["042", "Crohn's", "hépatite", "250", "401", "V58"]
        for note in ["seen today", "aged 42"] * 2
    ]
    rows = [{"patient_id": f"p{number}", **row} for number, row in enumerate(rows)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "rows.parquet")
    policy = [f"--target={target}" for target in targets] + ["--max-confidence=0.9", "--keep=note"]
    cli("hide", "rows.parquet", *policy, "--global", "--plan", "plan.json")
    options = ["--dialect", database.dialect, "--table", TABLE, "--query", "check"]
    query = cli("export", "plan.json", "--to", "sql", *options).stdout

    def problems(*more):
        database.load(pyarrow.Table.from_pylist([*rows, *more]))
        return " ".join(row["problem"] for row in database.query(query))

    assert problems() == ""
    # Spark is slow to plan, and each value of a column has no narrower ones.
    tried = 1 if database.dialect == "spark" or targets == ["dx"] else None
    for name, cells in STRAYS.items():
        for cell in cells[:tried]:
            new = {"patient_id": "new", "dx": "250", "note": "seen today", name: cell}
            assert f"column '{name}'" in problems(new), cell
    assert "repeats in column 'patient_id'" in problems(rows[-1])


def test_the_check_objects_to_another_writing(database, cli, tmp_path):
    if database.dialect == "spark":
        pytest.skip("Spark is slow to plan a check")
    rows = [{"zip": code, "rate": "90%", "part": "0.5"} for code in ["02134", "21301"] * 5]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "rows.parquet")
    cli("hide", "rows.parquet", "--finest=zip=3", "--global", "--plan", "plan.json")
    options = ["--dialect", database.dialect, "--table", TABLE, "--query", "check"]
    query = cli("export", "plan.json", "--to", "sql", *options).stdout

    def problems(**cells):
        database.load(pyarrow.Table.from_pylist([row | cells for row in rows]))
        return " ".join(row["problem"] for row in database.query(query))

    assert problems() == ""
    assert "leading zeros" in problems(zip="2134")
    assert "made for percentages" in problems(rate="0.9")
    assert "made for shares" in problems(part="50%")
