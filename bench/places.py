"""Where the benchmarks find the programs and the public data."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build" / "bin"
DATA = Path(os.environ.get("ROUGHCUT_DATA", ROOT.parent / "shared" / "data")).resolve()
