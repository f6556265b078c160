"""Programs for the tests, from conda-forge."""

import shutil
import subprocess
import sys
from pathlib import Path


def create(place: Path, packages: list[str], otherwise: str) -> None:
    """Install them in a new folder. ``otherwise`` says what to do where there is no installer."""
    installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if installer is None:
        sys.exit(f"{otherwise}, or install micromamba so that this script can.")
    subprocess.run([installer, "create", "-qy", "-p", place, "-c", "conda-forge", *packages], check=True)
