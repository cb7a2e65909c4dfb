"""Tables in files. A companion program reads and writes them, with the command line's own code."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path

from roughcut import _core
from roughcut._call import Call
from roughcut._options import Settings, as_path
from roughcut._types import FilePath

ERRORS = {2: _core.InputError, 3: _core.LimitError}


def _companion() -> Path:
    """pip puts it under the prefix that holds this package, however deep the package lies."""
    for prefix in Path(__file__).parents:
        if (program := prefix / "libexec" / "roughcut" / "roughcut-files").is_file():
            return program
    raise FileNotFoundError("libexec/roughcut/roughcut-files is missing; install roughcut again")


def _run(arguments: Iterable[FilePath], sheet: bytes, call: Call) -> bytes:
    # `subprocess.run` moves a few kilobytes at a time, which takes longer than parsing the file.
    pipe = subprocess.PIPE
    with subprocess.Popen([_companion(), *arguments], stdin=pipe, stdout=pipe, stderr=pipe) as done:
        assert done.stdin and done.stdout and done.stderr
        try:
            with suppress(BrokenPipeError), done.stdin:
                done.stdin.write(sheet)
            answer = done.stdout.read()
            told = done.stderr.read().decode(errors="replace").rstrip("\0").split("\0")
        except BaseException:
            done.kill()
            raise
    if done.returncode in ERRORS:
        raise ERRORS[done.returncode](told[-1])
    if done.returncode != 0:
        raise OSError(f"roughcut-files ended with status {done.returncode}: {told[-1]}")
    call.own_notices += filter(None, told)
    return answer


def read_file(path: FilePath, options: Settings, call: Call) -> _core.Dataset:
    settings = chain.from_iterable(options + call.settings("job"))
    return _core.Dataset.unpack(_run(["read", as_path(path), *settings], b"", call))


def write_file(data: _core.Dataset, path: FilePath, inputs: Iterable[Path], call: Call) -> None:
    _run(["write", as_path(path), *inputs], data.pack(), call)
