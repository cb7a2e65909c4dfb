"""The backend that pip calls. It installs the compiler and libraries inside the source tree, as
`make` does, and has scikit-build-core do the rest from there."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from make_env import read_list

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".env"

# Left out of an environment that is made only to build a wheel: they are most of the download.
FOR_CHECKS_ONLY = {
    *("clang", "clang-tools", "ruff", "mypy", "gtest", "gmock", "pytest"),
    *("scikit-learn", "pandas", "polars", "pyarrow", "openpyxl"),
}


def variables() -> dict[str, str]:
    """The process's environment, without what pip set to isolate another Python."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return {
        "CCACHE_DIR": str(ROOT / ".cache" / "ccache"),
        **kept,
        "CCACHE_BASEDIR": str(ROOT),
        "CCACHE_NOHASHDIR": "true",
        "PATH": f"{ENVIRONMENT / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
    }


def provide(environment_file: Path, prefix: Path) -> None:
    """Install what a build needs of an environment, unless `make` has installed all of it."""
    if (prefix / "installed").exists():
        return
    channels = read_list(environment_file, "channels")
    packages = read_list(environment_file, "dependencies")
    needed = [entry for entry in packages if re.split("[=<> ]", entry)[0] not in FOR_CHECKS_ONLY]
    with tempfile.NamedTemporaryFile("w", suffix=".yml", encoding="utf-8") as shorter:
        for key, entries in (("channels", channels), ("dependencies", needed)):
            print(f"{key}:", *entries, sep="\n  - ", file=shorter, flush=True)
        command = [sys.executable, str(ROOT / "tools" / "make_env.py"), shorter.name, str(prefix)]
        subprocess.run(command, env=variables(), check=True)


def delegate(hook: str, directory: str) -> str:
    provide(ROOT / "environment.yml", ENVIRONMENT)
    call = f"import sys, scikit_build_core.build as backend; backend.{hook}(sys.argv[1])"
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(ENVIRONMENT / "bin" / "python"), "-I", "-c", call, scratch]
        subprocess.run(command, cwd=ROOT, env=variables(), check=True)
        (built,) = Path(scratch).iterdir()
        shutil.move(built, Path(directory, built.name))
    return built.name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    provide(ROOT / "environments" / "python311.yml", ROOT / ".env-python311")
    return delegate("build_wheel", wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    return delegate("build_sdist", sdist_directory)
