"""Run a command beside a new PostgreSQL with pgvector: python .ci/with_postgres.py COMMAND...

They are installed from conda-forge with micromamba, mamba or conda, unless POSTGRES_BIN names their programs' folder.
The command finds the server in POSTGRES_TEST_URL, and the programs in POSTGRES_BIN.
"""

import os
import subprocess
import sys
from pathlib import Path

import conda_forge
import platformdirs

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from postgres_server import Postgres, is_root


def install() -> str:
    # PostgreSQL will not run as root, and no other user can read root's cache.
    place = Path("/var/cache/tedder-tests") if is_root() else platformdirs.user_cache_path("tedder-tests", False)
    place /= "postgres"
    if not (place / "bin/initdb").exists():
        conda_forge.create(place, ["postgresql", "pgvector"], "This needs PostgreSQL with pgvector. Set POSTGRES_BIN")
    return str(place / "bin")


def main(command: list[str]) -> int:
    os.environ["POSTGRES_BIN"] = os.environ.get("POSTGRES_BIN") or install()
    with Postgres() as server:
        return subprocess.call(command, env=os.environ | {"POSTGRES_TEST_URL": server.url})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
