"""These tests need the engines of environments/engines.yml: run `make test-engines`."""

import os
import sys
from pathlib import Path

if os.environ.get("ROUGHCUT_ENGINES"):
    sys.path.insert(0, str(Path(__file__).parent))
    from databases import database, spark  # noqa: F401
else:
    collect_ignore_glob = ["*.py"]
