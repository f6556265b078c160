"""Run and time a process, with telemetry off and no way out of the machine."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
TEDDER = (sys.executable, "-m", "tedder")
QUIET = {
    "ANONYMIZED_TELEMETRY": "False",
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
}
# No key or setting of the user's reaches a peer or sways Tedder, and every program may cache its bytecode.
INHERITED = ("PATH", "HOME", "LANG", "USER", "LOGNAME", "TMPDIR", "XDG_CACHE_HOME", "TEDDER_CACHE")

Command = Sequence[object]


@dataclass(frozen=True, order=True)
class Timed:
    """All in wall seconds."""

    seconds: float
    to_first_line: float
    output: str


def sealed(command: Command) -> list[str]:
    """The command in a network namespace that has only loopback, since promptfoo reports even when told not to."""
    if not (shutil.which("unshare") and shutil.which("ip")):
        sys.exit("The peers run in a network namespace, which needs Linux with unshare (util-linux) and ip (iproute2).")
    start = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if (tried := subprocess.run([*start, "true"], capture_output=True, text=True)).returncode:
        sys.exit(f"{tried.stderr}The peers run in a network namespace. Allow user namespaces, or run this as root.")
    return [*start, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *map(str, command)]


def run(command: Command, statuses: Sequence[int] = (0,), **variables: object) -> Timed:
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | QUIET
    environment |= {name: str(value) for name, value in variables.items()}
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        with subprocess.Popen(
            list(map(str, command)),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as child:
            assert child.stdout
            output = child.stdout.readline()
            first = time.perf_counter()
            output += child.stdout.read()
        end = time.perf_counter()
        if child.returncode not in statuses:
            errors.seek(0)
            sys.exit(f"{output[-1500:]}{errors.read()[-3000:]}\nThis failed: {' '.join(map(str, command))}")
    return Timed(end - start, first - start, output)


def tedder(home: Path, *arguments: object) -> Timed:
    """Status 1 is "not found", which is an answer too."""
    return run([*TEDDER, *arguments], (0, 1), TEDDER_HOME=home)


def empty_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=Path.cwd()))


def middle(runs: Iterable[Timed]) -> Timed:
    ordered = sorted(runs)
    return ordered[len(ordered) // 2]
