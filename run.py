"""Set up Tedder in `.venv` beside this file, then run it. Needs only Python 3.11 or later.

python run.py ask "How much is the rent?" examples    any tedder command
python run.py --test [PYTEST OPTIONS]                 the tests
"""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Does nothing if this extra was installed from the same pyproject.toml."""
    stamp = VENV / f"installed{extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Tedder into {VENV} (once, a minute or two) ...", file=sys.stderr, flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--editable", f".{extra}"]
    if failure := run_pip(command):
        sys.exit(f"{failure[-4000:]}\nThe install failed. Check the network, or delete {VENV}.")
    compileall.compile_dir(ROOT / "src", quiet=2)  # pip does so only for what it copies.
    stamp.write_text(wanted)


def run_pip(command: list[str]) -> str | None:
    """Says how far pip is, since it takes a minute or two. Returns its output if it fails."""
    lines, found = [], 0
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as pip:
        for line in pip.stdout or ():
            lines.append(line)
            if line.startswith("Collecting "):
                found += 1
                if found % 10 == 1:
                    print(f"  fetching package {found}", file=sys.stderr, flush=True)
            elif line.startswith("Installing collected packages"):
                print(f"  unpacking {line.count(',') + 1} packages, the last step", file=sys.stderr, flush=True)
    return "".join(lines) or "pip stopped." if pip.returncode else None


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tedder needs Python 3.11 or later. Run this script with a newer Python.")
    if arguments[:1] == ["--test"]:
        install("[dev]")
        return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "2", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PYTHON), "-m", "tedder", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
