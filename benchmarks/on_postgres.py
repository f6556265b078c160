"""Run a tedder command with a PostgreSQL database of its own for each TEDDER_HOME, for scoring scripts.

python .ci/with_postgres.py SCRIPT, where SCRIPT calls: python benchmarks/on_postgres.py ARGUMENTS...
"""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from postgres_server import database_of

os.environ["TEDDER_DATABASE_URL"] = database_of(os.environ["POSTGRES_TEST_URL"], Path(os.environ["TEDDER_HOME"]))
os.execv(sys.executable, [sys.executable, "-m", "tedder", *sys.argv[1:]])
