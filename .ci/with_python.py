"""Run tests on another Python: python .ci/with_python.py oldest|newest [PYTEST OPTIONS]

It is installed from conda-forge with micromamba, mamba or conda. The oldest is the first that pyproject.toml accepts.
"""

import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import conda_forge
import platformdirs

ROOT = Path(__file__).resolve().parent.parent
ACCEPTED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
# The newest is the last for which onnxruntime has a wheel.
VERSIONS = {"oldest": ACCEPTED.removeprefix(">=") + ".0", "newest": "3.14"}
PACKAGES = {"oldest": [".[dev]"], "newest": [".[discord,otlp,postgres]", "hypothesis", "pytest"]}


def install(which: str) -> Path:
    version = VERSIONS[which]
    place = platformdirs.user_cache_path("tedder-tests", appauthor=False) / f"python-{version}"
    python = place / "bin/python"
    if not python.exists():
        conda_forge.create(place, [f"python={version}", "pip"], f"This needs Python {version}. Put it in {place}")
    series = sysconfig.get_python_version()
    borrowing = place / f"lib/python{series}/site-packages/borrowed.pth"
    if borrowing.parent.is_dir():  # One series takes the same packages, which saves minutes.
        borrowing.write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    else:
        subprocess.run([python, "-m", "pip", "install", "-q", "--editable", *PACKAGES[which]], cwd=ROOT, check=True)
    return python


def main(which: str, *options: str) -> int:
    python = install(which)
    subprocess.run([python, "--version"], check=True)
    return subprocess.call([python, "-m", "pytest", *options], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] and sys.argv[1] in VERSIONS else __doc__)
