"""Time `hide --global` and `audit` as whole processes.

Usage: cuts.py [optima] [audits] [others], to run only those parts.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from typing import Any

from places import DATA, PROGRAMS

TARGET_SECONDS_FOR_A_CUT = 0.5
TARGET_SECONDS_FOR_AN_AUDIT = 2.0

ADULT = [f"{DATA}/adult/adult.csv", f"--taxonomies={DATA}/adult/taxonomies"]
PATIENTS = [
    f"{DATA}/hospital/patients.csv",
    f"--taxonomies={DATA}/hospital/taxonomies",
    "--target=hiv=yes",
    "--max-confidence=0.05",
]
ENCOUNTERS = [
    f"{DATA}/hospital/encounters.csv.gz",
    *(f"--target=diag_{n}={code}" for n in (1, 2, 3) for code in ("42", "V08")),
    "--max-confidence=0.05",
    "--person=patient_nbr",
]
GROCERIES = [
    f"{DATA}/groceries/baskets.csv",
    "--baskets-by=basket,item",
    f"--taxonomy={DATA}/groceries/taxonomy.csv",
    "--target=whole milk",
    "--max-confidence=0.6",
    "--max-length=2",
]

# Adult's target, bound, k and support, with the least loss that a separate program proved.
OPTIMA = [
    ("salary-class=>50K", 0.5, 5, 1, 0.660842),
    ("marital-status=Divorced", 0.5, 5, 1, 0.625),
    ("salary-class=>50K", 0.7, 1, 300, 0.180407),
    ("salary-class=>50K", 0.8, 1, 30, 0.168526),
]


def run(arguments: list[str], repeats: int) -> tuple[dict[str, Any], float]:
    """The summary, and the least of the wall times."""
    command = [str(PROGRAMS / "roughcut"), *arguments, "--format=json"]
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(repeats):
            start = time.perf_counter()
            result = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, check=False
            )
            seconds.append(time.perf_counter() - start)
    if not result.stdout:
        raise SystemExit(result.stderr)
    return json.loads(result.stdout), min(seconds)


def verdict(seconds: float, target: float) -> str:
    return f"{target} s {'met' if seconds < target else 'MISSED'}"


def optima() -> None:
    print("| Adult, target | Bound | k | Support | Loss | Known optimum | Seconds | Target |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for target, bound, k, support, known in OPTIMA:
        policy = [f"--target={target}", f"--max-confidence={bound}", f"--k={k}"]
        policy.append(f"--min-support={support}")
        summary, seconds = run(["hide", *ADULT, *policy, "--global", "-o", "r.csv"], 3)
        if not summary["optimal"] or abs(summary["loss"] - known) > 5e-7:
            raise SystemExit(f"{target}: a loss of {summary['loss']}, where {known} was expected")
        print(
            f"| {target} | {bound} | {k} | {support} | {summary['loss']:.6f} | {known:.6f} "
            f"| {seconds:.2f} | {verdict(seconds, TARGET_SECONDS_FOR_A_CUT)} |",
            flush=True,
        )


def audits() -> None:
    print("| Audit | Rows | Known columns | Leaks listed | Seconds | Target |")
    print("|---|--:|--:|--:|--:|---|")
    adult = [*ADULT, "--target=salary-class=>50K", "--max-confidence=0.5"]
    for name, task in {"Adult": adult, "Patients": PATIENTS, "Encounters": ENCOUNTERS}.items():
        summary, seconds = run(["audit", *task], 2)
        print(
            f"| {name} | {summary['rows']:,} | {len(summary['policy']['known_columns'])} "
            f"| {len(summary['leaks'])} | {seconds:.2f} "
            f"| {verdict(seconds, TARGET_SECONDS_FOR_AN_AUDIT)} |",
            flush=True,
        )


def others() -> None:
    print("| Global rule set, limit 20 s | Loss | Lower bound | Proven | Seconds |")
    print("|---|--:|--:|---|--:|")
    tasks = {"Patients": PATIENTS, "Groceries": GROCERIES, "Encounters": ENCOUNTERS}
    for name, task in tasks.items():
        summary, seconds = run(["hide", *task, "--global", "--time-limit=20", "-o", "r.csv"], 1)
        print(
            f"| {name} | {summary['loss']:.4f} | {summary['lower_bound']:.4f} "
            f"| {'yes' if summary['optimal'] else 'no'} | {seconds:.2f} |",
            flush=True,
        )


def main() -> None:
    parts = {"optima": optima, "audits": audits, "others": others}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
