"""Measure the loss, time and memory of local releases, beside ARX's recorded figures.

Usage: releases.py [public] [encounters] [long] [wide], to run only those parts.
"""

from __future__ import annotations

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


@dataclass
class Goal:
    seconds: float
    loss: float | None = None
    gigabytes: float | None = None

    def __str__(self) -> str:
        loss = f"{self.loss:.3f} in " if self.loss else ""
        memory = f", {self.gigabytes:g} GB" if self.gigabytes else ""
        return f"{loss}{self.seconds:g} s{memory}"


def measure(name: str, arguments: list[str], goal: Goal, peer: str = "") -> None:
    """Run `hide` as a user would, from reading the file to writing the audited release."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(PROGRAMS / "roughcut"), "hide", *arguments]
        command += ["--format", "json", "-o", f"{folder}/release.csv"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            summary = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{name}: hide failed")
    loss = json.loads(summary)["loss"]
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


def policy(bound: float, *targets: str) -> list[str]:
    return [f"--max-confidence={bound}", *(f"--target={target}" for target in targets)]


def public() -> None:
    for table, target, bound, goal, peer in [
        ("adult/adult", "salary-class=>50K", 0.5, Goal(1.5, 0.082), "0.232 in 11 s"),
        ("adult/adult", "marital-status=Divorced", 0.5, Goal(1.5, 0.042), "0.0854 in 5.2 s"),
        ("hospital/patients", "hiv=yes", 0.05, Goal(6, 0.120), "0.139 in 57 s"),
    ]:
        path = DATA / f"{table}.csv"
        arguments = [str(path), f"--taxonomies={path.parent}/taxonomies", *policy(bound, target)]
        measure(f"{path.stem}, {target}, {bound}", arguments, goal, peer)


def encounters() -> None:
    targets = [f"diag_{place}={code}" for place in (1, 2, 3) for code in ("V08", "42")]
    arguments = [str(DATA / "hospital/encounters.csv.gz"), "--person=patient_nbr"]
    measure("encounters, by person", arguments + policy(0.05, *targets), Goal(30, gigabytes=1))


def generated(rows: int, columns: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/table.csv"
        # In a process of its own, since a child's peak memory starts from its parent's.
        script = Path(__file__).with_name("release_table.py")
        subprocess.check_call([sys.executable, script, str(rows), str(columns), path])
        name = f"generated, {rows:,} x {columns}"
        measure(name, [path, *policy(0.3, "t=1")], Goal(60, gigabytes=2))


PARTS: dict[str, Callable[[], None]] = {
    "public": public,
    "encounters": encounters,
    "long": lambda: generated(1_000_000, 10),
    "wide": lambda: generated(100_000, 350),
}

if __name__ == "__main__":
    print("| Task, k = 5 | Loss | Seconds | GB | ARX (unsafe) | Target |")
    print("|---|--:|--:|--:|---|---|")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
