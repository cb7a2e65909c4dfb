"""Tell roughcut's two stories, each step a command that you could type. Files go to build/demo/."""

import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "build" / "demo"
POLICY = "--target hiv=yes --max-confidence 0.2 --taxonomies examples/clinic-taxonomies"


def say(text: str) -> None:
    lines = textwrap.fill(text, 96, initial_indent="# ", subsequent_indent="# ")
    print(f"\n\x1b[1m{lines}\x1b[0m" if sys.stdout.isatty() else f"\n{lines}", flush=True)


def run(arguments: str, status: int = 0) -> None:
    print(f"$ roughcut {arguments}", flush=True)
    command = [str(ROOT / "build" / "bin" / "roughcut"), *shlex.split(arguments)]
    if subprocess.run(command, cwd=FOLDER).returncode != status:
        sys.exit(f"that should have ended with status {status}")


def analysts_story() -> None:
    say(
        "For analysts. This table contradicts itself, so few rules are certain. These usually hold:"
    )
    table = "examples/noisy.csv --target d --weight n"
    run(f"defaults {table} --blocks --report rules.html")
    say("A model made of them answers even when a value is new (b = 2) or missing.")
    run(f"learn {table} --style validity --min-confidence 0.55 -o model.json --report model.html")
    run("predict model.json examples/new-rows.csv --explain --format text")


def stewards_story() -> None:
    say("For stewards. These 1,000 patients are synthetic: none is real. What gives away HIV?")
    run(f"audit examples/clinic.csv {POLICY} --top 4 --report audit.html", status=1)
    say("Generalize until nothing does, and lose as little as possible.")
    run(f"hide examples/clinic.csv {POLICY} -o release.csv --report release.html")
    say("Anyone can check the file that was written.")
    run("audit release.csv --target hiv=yes --max-confidence 0.2")


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(ROOT / "examples", FOLDER / "examples")
    analysts_story()
    stewards_story()
    say("The release, the model and the HTML reports are in build/demo/.")
