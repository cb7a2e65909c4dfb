"""One call into the engine: its limits, its progress and its notices."""

from __future__ import annotations

import logging
import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from roughcut import _core
from roughcut._options import Settings, as_path, settings

logger = logging.getLogger("roughcut")

QUIET_SECONDS = 1.0


class ProgressLine:
    """One line on standard error, which appears only once the work has proved long."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown = ""

    def __call__(self, stage: str, share_done: float | None) -> None:
        seconds = time.monotonic() - self._start
        if seconds >= QUIET_SECONDS:
            share = "" if share_done is None else f" {share_done:.0%}"
            self._show(f"{stage}{share} ({seconds:.0f} s)")

    def clear(self) -> None:
        self._show("")

    def _show(self, line: str) -> None:
        if line != self._shown:
            padded = line.ljust(len(self._shown))
            print(f"\r{padded}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._shown = line


def _someone_watches() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Call:
    """Holds a function's arguments. Leaving it as a context logs the notices."""

    def __init__(self, arguments: Mapping[str, Any] | None = None) -> None:
        self.arguments = dict(arguments or {})
        self.own_notices: list[str] = []
        self._line = line = ProgressLine()
        progress = self.arguments.get("progress")

        def watch(stage: str, share_done: float) -> None:
            known = share_done if share_done >= 0 else None
            if callable(progress):
                progress(stage, known)
            elif progress or (progress is None and _someone_watches()):
                line(stage, known)

        self.job = _core.Call(self.settings("job"), watch)

    def settings(self, struct: str) -> Settings:
        return settings(struct, self.arguments)

    @property
    def files(self) -> tuple[Path, ...]:
        """The policy and the rules that it reads, which no output may replace."""
        named = (self.arguments.get(name) for name in ("policy", "from_", "rules"))
        return tuple(
            as_path(one).absolute()
            for one in named
            if isinstance(one, str | os.PathLike) and os.path.isfile(os.path.expanduser(one))
        )

    @property
    def notices(self) -> list[str]:
        return self.own_notices + self.job.notices

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._line.clear()
        for notice in self.notices:
            logger.warning("%s", notice)
