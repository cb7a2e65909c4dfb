"""Measure the loss, time and memory of local releases, beside ARX's recorded figures.

Usage: releases.py [public] [encounters] [survey] [long] [longest] [wide], to run only those parts.
Only `longest`, of ten million rows, is not run by default.
"""

from __future__ import annotations

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from places import DATA, PROGRAMS

# Seconds on the machine of docs/benchmarks.md, from the ratio that is recorded there.
ARX_ON_PATIENTS = 26


@dataclass
class Goal:
    seconds: float
    loss: float | None = None
    gigabytes: float | None = None

    def __str__(self) -> str:
        loss = f"{self.loss:.3f} in " if self.loss else ""
        memory = f", {self.gigabytes:g} GB" if self.gigabytes else ""
        return f"{loss}{self.seconds:g} s{memory}"


def measure(name: str, arguments: list[str], goal: Goal, peer: str = "") -> float:
    """Run `hide` as a user would, from reading the file to writing the audited release."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(PROGRAMS / "roughcut"), "hide", *arguments]
        command += ["-o", f"{folder}/release.csv"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            summary = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{name}: hide failed")
    loss = float(summary.partition(b"Loss (spread): ")[2][:6])
    gigabytes = usage.ru_maxrss / 2**20
    limits = {
        "loss": (loss, goal.loss),
        "time": (seconds, goal.seconds),
        "memory": (gigabytes, goal.gigabytes),
    }
    missed = [what for what, (value, most) in limits.items() if most and value > most]
    verdict = f"MISSED {' and '.join(missed)}" if missed else "met"
    print(
        f"| {name} | {loss:.4f} | {seconds:.2f} | {gigabytes:.2f} | {peer} | {goal}: {verdict} |",
        flush=True,
    )
    return loss


def policy(bound: float, *targets: str) -> list[str]:
    return [f"--max-confidence={bound}", *(f"--target={target}" for target in targets)]


def public() -> None:
    for table, target, bound, goal, peer in [
        ("adult/adult", "salary-class=>50K", 0.5, Goal(5, 0.092), "0.234 in 11 s"),
        ("adult/adult", "marital-status=Divorced", 0.5, Goal(2.5, 0.044), "0.088 in 5.2 s"),
        ("hospital/patients", "hiv=yes", 0.05, Goal(2, 0.124), "0.139 in 57 s"),
    ]:
        path = DATA / f"{table}.csv"
        arguments = [str(path), f"--taxonomies={path.parent}/taxonomies", *policy(bound, target)]
        measure(f"{path.stem}, {target}, {bound}", arguments, goal, peer)


def secret(columns: list[str], values: list[str], bound: float) -> str:
    fields = f"columns={json.dumps(columns)}, values={json.dumps(values)}, max-confidence={bound}"
    return f"--secret={{{fields}}}"


def encounters() -> None:
    path = DATA / "hospital/encounters.csv.gz"
    diagnoses = ["diag_1", "diag_2", "diag_3"]
    hiv = [secret(diagnoses, ["42", "V08"], 0.05), "--keep=readmitted"]
    others = [
        secret(diagnoses, ["290", "293..302", "306..319"], 0.3),
        secret(diagnoses, ["291..292", "303..305"], 0.3),
    ]
    by_person = [str(path), "--person=patient_nbr", "--ignore=encounter_id", *hiv]
    with tempfile.TemporaryDirectory() as folder, gzip.open(path, "rt") as lines:
        # Without its two identifiers, each row is a person of its own.
        rows = Path(folder, "rows.csv")
        rows.write_text("".join(line.split(",", 2)[2] for line in lines))
        by_row = measure("encounters, each row a person, HIV", [str(rows), *hiv], Goal(8))
    measure("encounters, by person, HIV", by_person, Goal(8, 1.15 * by_row))
    measure("encounters, by person, three secrets", by_person + others, Goal(8))


def survey() -> None:
    arguments = [str(DATA / "survey/nhanes.csv.gz"), "--ignore=ID"]
    arguments += ["--weight=WTINT2YR", "--weight-is=sampling", secret(["HardDrugs"], ["Yes"], 0.4)]
    arguments += [secret(["SameSex"], ["Yes"], 0.25), secret(["Poverty"], ["<1"], 0.6)]
    measure("survey, three secrets", arguments, Goal(2))


def generated(rows: int, columns: int, goal: Goal) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/table.csv"
        # In a process of its own, since a child's peak memory starts from its parent's.
        script = Path(__file__).with_name("release_table.py")
        subprocess.check_call([sys.executable, script, str(rows), str(columns), path])
        name = f"generated, {rows:,} x {columns}"
        measure(name, [path, *policy(0.3, "t=1")], goal)


PARTS: dict[str, Callable[[], None]] = {
    "public": public,
    "encounters": encounters,
    "survey": survey,
    "long": lambda: generated(1_000_000, 8, Goal(ARX_ON_PATIENTS / 5)),
    "longest": lambda: generated(10_000_000, 8, Goal(12 * ARX_ON_PATIENTS / 5, gigabytes=4)),
    "wide": lambda: generated(100_000, 350, Goal(60, gigabytes=2)),
}

if __name__ == "__main__":
    print("| Task, k = 5 | Loss | Seconds | GB | ARX (unsafe) | Target |")
    print("|---|--:|--:|--:|---|---|")
    for part in sys.argv[1:] or [name for name in PARTS if name != "longest"]:
        PARTS[part]()
