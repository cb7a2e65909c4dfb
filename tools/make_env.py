"""Install the packages of an environment file into a folder, with no conda tool present.

Usage: python3 tools/make_env.py environment.yml .env
"""

from __future__ import annotations

import asyncio
import importlib
import importlib.util
import subprocess
import sys
from pathlib import Path

INSTALLER = "py-rattler==0.30.0"


def read_list(environment_file: Path, key: str) -> list[str]:
    """Read one top-level list. No YAML library exists yet at this point of the set-up."""
    section = ""
    entries = []
    for line in environment_file.read_text(encoding="utf-8").splitlines():
        text = line.partition("#")[0].strip()
        if text.endswith(":"):
            section = text[:-1]
        elif text.startswith("- ") and section == key:
            entries.append(text[2:])
    return entries


def fetch_installer(folder: Path) -> None:
    """Put the conda project's installer library in `folder`, and on the import path."""
    if not (folder / "rattler").is_dir():
        python = sys.executable
        if importlib.util.find_spec("pip") is None:
            subprocess.run([python, "-m", "venv", str(folder / "venv")], check=True)
            python = str(folder / "venv" / "bin" / "python")
        install = [python, "-m", "pip", "install", "--quiet", "--target", str(folder), INSTALLER]
        subprocess.run(install, check=True)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


async def install(environment_file: Path, prefix: Path, cache: Path) -> None:
    rattler = importlib.import_module("rattler")
    records = await rattler.solve(
        read_list(environment_file, "channels"),
        read_list(environment_file, "dependencies"),
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=cache / "packages", show_progress=sys.stderr.isatty()
    )


def make_env(environment_file: Path, prefix: Path) -> None:
    cache = prefix.parent / ".cache"
    fetch_installer(cache / f"installer-{sys.implementation.cache_tag}")
    asyncio.run(install(environment_file, prefix, cache))


if __name__ == "__main__":
    make_env(Path(sys.argv[1]), Path(sys.argv[2]).absolute())
