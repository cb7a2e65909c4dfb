"""A later batch may write a column in another way. Its secrets are found, or `apply` stops."""

from pathlib import Path

import pytest

FROZEN_PLAN = Path(__file__).with_name("plan-version-3.json")


@pytest.mark.parametrize(
    ("secret", "first", "later", "status", "cause"),
    [
        ("seen=2024-01..2024-06", "2024-02-05 2023-01-01", "20240205 20230101", 1, "implies"),
        ("seen=2024-01..2024-06", "2024-02-05 2023-01-01", "45327 44927", 1, "implies"),
        ("born<1935", "1930-02-05 1980-01-01", "1930 1980", 2, "a date"),
        ("zip=021*", "02134 10001", "2139 10001", 2, "02139"),
        ("zip=02100..02199", "02134 10001", "2139 10001", 2, "02139"),
        ("rate>=61%", "90% 10%", "0.9 0.1", 2, "made for percentages"),
        ("rate<=0.2", "0.1 0.9", "10% 90%", 2, "made for shares"),
        ("load>=20000", "25000 300", "\u2265100000 300", 1, "implies"),
        ("load>=20000", "25000 300", "25000copies 300", 2, "plain number"),
    ],
)
def test_a_secret_in_another_writing(cli, lines, secret, first, later, status, cause):
    header = "g," + secret.replace("<", "=").replace(">", "=").partition("=")[0]
    yes, no = first.split()
    lines("t.csv", header, *((f"{g},{cell}", n) for g in "ab" for cell, n in [(yes, 2), (no, 8)]))
    cli("hide", "t.csv", f"--target={secret}", "--max-confidence=0.5", "--global", "--plan=p.json")
    yes, no = later.split()
    lines("later.csv", header, (f"a,{yes}", 6), (f"b,{no}", 14))
    assert cause in cli("apply", "p.json", "later.csv", "-o", "r.csv", status=status).stderr


def test_a_plan_of_version_3_still_opens(cli, lines, tmp_path):
    def apply(code, rate, status=0):
        lines(
            "t.csv", "zip,rate,ref", *(f"{code},{rate},user{row}@example.org" for row in range(10))
        )
        return cli("apply", FROZEN_PLAN, "t.csv", "-o", "r.csv", status=status).stderr

    apply("02135", "95%")
    assert (tmp_path / "r.csv").read_text().splitlines()[1] == "021*,90 to 99,user0@example.org"
    assert "restore the zeros" in apply("2135", "95%", status=2)
    assert "made for percentages" in apply("02135", "0.95", status=2)
