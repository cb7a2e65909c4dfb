"""Run the examples in the README and the docs.

In a `console` block, each `$ ` line is run and must print what follows it, where a line `...`
stands for any lines. A page's `python` blocks run as one script.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def pattern(expected):
    lines = expected.splitlines()
    return "".join(r"(.*\n)*" if line == "..." else re.escape(line) + " *\n" for line in lines)


def pages_with(*languages):
    pages = [page for page in PAGES if any(blocks(page, language) for language in languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("console", "python")
def test_examples_do_what_the_page_says(page, program, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "examples")
    environment = {
        **os.environ,
        "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    options = {"cwd": tmp_path, "env": environment, "capture_output": True, "encoding": "utf-8"}

    for block in blocks(page, "console"):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, expected = re.split(r"(?<!\\)\n", step, maxsplit=1)
            result = subprocess.run(command, shell=True, **options)
            assert result.returncode in (0, 1), f"{command}\n{result.stderr}"
            assert re.fullmatch(pattern(expected), result.stdout), f"{command}\n{result.stdout}"
    if script := "\n".join(blocks(page, "python")):
        result = subprocess.run([sys.executable, "-c", script], **options)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_command_reference_is_current(program):
    command = [sys.executable, ROOT / "tools" / "command_reference.py", program]
    current = subprocess.check_output(command, encoding="utf-8")
    assert (ROOT / "docs" / "commands.md").read_text() == current, "run `make reference`"
