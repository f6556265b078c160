"""Install Tedder from a built wheel and from a git URL, and use it outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: object, cwd: Path) -> str:
    environment = {**os.environ, "TEDDER_HOME": str(cwd / "home")}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def check(label: str, requirement: object, scratch: Path) -> None:
    folder = scratch / label
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    shutil.copytree(ROOT / "examples", folder / "files")
    run(programs / "pip", "install", requirement, cwd=folder)
    answer = json.loads(run(programs / "tedder", "ask", "How much is the rent?", "files", "--json", cwd=folder))
    if "2,350" not in answer["answer"] or answer["notes"]:
        sys.exit(f"Installed from {label}, Tedder answered: {answer}")
    print(f"Installed from {label}: {answer['answer']}")


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    run(sys.executable, "-m", "build", "--outdir", scratch / "dist", ROOT, cwd=scratch)
    check("wheel", next((scratch / "dist").glob("*.whl")), scratch)
    check("git", f"git+{ROOT.as_uri()}", scratch)
