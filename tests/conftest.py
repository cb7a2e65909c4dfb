import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROGRAM = Path(os.environ.get("ROUGHCUT_PROGRAM", ROOT / "build" / "bin" / "roughcut"))


@pytest.fixture
def program():
    return PROGRAM


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def public_data():
    """The folder of public tables, which are not part of the project."""
    folder = Path(os.environ.get("ROUGHCUT_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set ROUGHCUT_DATA to the folder of public tables")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the program in a scratch folder, and check its exit status."""

    def run(*arguments, status=0, **options):
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def lines(tmp_path):
    """Write a file in the scratch folder; `(line, n)` stands for n equal lines."""

    def put(name, *entries):
        counted = (entry if isinstance(entry, tuple) else (entry, 1) for entry in entries)
        (tmp_path / name).write_text("".join(f"{line}\n" * times for line, times in counted))

    return put
