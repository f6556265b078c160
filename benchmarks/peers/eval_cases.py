"""An eval runner's own cost: a whole process that puts cases to an instant mock and checks each reply."""

import json
import re
import socket
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import install
from processes import HERE, PROGRAMS, Timed, empty_folder, middle, run, tedder
from tables import Verdict, figure, show

BAR = 3
AT_ONCE = 64
CASES, PROMPTFOO_CASES = Path("cases.jsonl"), Path("promptfoo.json")
LEAN_PROMPTFOO = ("--no-write", "--no-cache", "--no-table", "--no-progress-bar", "--no-share")
LEAN_INSPECT = ("--no-log-realtime", "--no-log-samples", "--no-score-display")

Outcome = tuple[Timed, float]
"""With the share of cases that passed."""


def prepare(_: Namespace) -> None:
    install.promptfoo()
    install.python("inspect")


def measure(options: Namespace) -> list[Verdict]:
    count = 50 if options.quick else 1000
    runners: dict[str, tuple[Callable[[str], Outcome], int]] = {
        "Tedder, which stores every case": (_tedder, 5),
        "promptfoo, storing nothing": (partial(_promptfoo, flags=LEAN_PROMPTFOO), 3),
        "promptfoo, defaults": (_promptfoo, 1),
        "Inspect, storing no case": (partial(_inspect, flags=LEAN_INSPECT), 1),
        "Inspect, defaults": (_inspect, 1),
    }
    seconds: dict[str, float] = {}

    def rows(url: str) -> Iterator[list[object]]:
        for name, (runner, rounds) in runners.items():
            outcomes = [runner(url) for _ in range(1 if options.quick else rounds)]
            if any(share != 1 for _, share in outcomes):
                sys.exit(f"{outcomes[0][0].output[-2000:]}\nNot every case passed with {name}.")
            seconds[name] = middle(timed for timed, _ in outcomes).seconds
            yield [name, figure(seconds[name]), figure(seconds[name] / next(iter(seconds.values())))]

    work = f"{count:,} eval cases, whole process"
    with _mock() as url:
        _write_cases(2, url)
        for warm_up in (_tedder, _promptfoo, _inspect):
            warm_up(url)
        _write_cases(count, url)
        show(work, ["", "Seconds", "Times Tedder's"], rows(url))
    (_, ours), *theirs = seconds.items()
    name, best = min(theirs, key=lambda pair: pair[1])
    ratio, peer = best / ours, f"{name}: {figure(best)} s"
    return [Verdict(work, f"{figure(ours)} s", peer, f"{ratio:.1f} times as fast", f"{BAR} times", ratio >= BAR)]


@contextmanager
def _mock() -> Iterator[str]:
    """The one in benchmarks/evals.py, which answers with the digits of the question."""
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        command = [sys.executable, str(HERE.parent / "evals.py"), str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
            finally:
                server.terminate()


def _write_cases(count: int, url: str) -> None:
    cases = [{"question": f"What number is in A{n}?", "expected": str(n)} for n in range(count)]
    CASES.write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    provider = {"id": "openai:chat:mock", "config": {"apiBaseUrl": url, "apiKey": "none"}}
    tests = [
        {"vars": {"question": case["question"]}, "assert": [{"type": "contains", "value": case["expected"]}]}
        for case in cases
    ]
    PROMPTFOO_CASES.write_text(json.dumps({"prompts": ["{{question}}"], "providers": [provider], "tests": tests}))


def _tedder(url: str) -> Outcome:
    flags = ("--target", "openai:mock", "--base-url", url, "--check", "contains", "--concurrency", AT_ONCE, "--json")
    done = tedder(empty_folder(), "eval", "run", CASES, *flags)
    return done, json.loads(done.output)["passed"] / len(CASES.read_text().splitlines())


def _promptfoo(_: str, flags: tuple[str, ...] = ()) -> Outcome:
    command = [*install.promptfoo(), "eval", "-c", PROMPTFOO_CASES, "-j", AT_ONCE, *flags]
    done = run(command, HOME=empty_folder(), NODE_COMPILE_CACHE=Path("node").resolve())
    passed = re.search(r"([\d,]+) passed", done.output)
    return done, int(passed[1].replace(",", "") if passed else 0) / len(CASES.read_text().splitlines())


def _inspect(url: str, flags: tuple[str, ...] = ()) -> Outcome:
    home, task = empty_folder(), Path("with_inspect.py")
    task.write_bytes((PROGRAMS / task).read_bytes())  # It takes only a relative path.
    program = install.python("inspect").with_name("inspect")
    model = ("--model", "openai-api/mock/mock", "--model-base-url", url, "--max-connections", AT_ONCE)
    command = [program, "eval", task, *model, "--display", "none", "--log-dir", home / "logs", *flags]
    done = run(command, HOME=home, MOCK_API_KEY="none", CASES=CASES.resolve())
    return done, _accuracy(program, next((home / "logs").glob("*.eval")))


def _accuracy(inspect: Path, log: Path) -> float:
    results = json.loads(run([inspect, "log", "dump", "--header-only", log]).output).get("results")
    return results["scores"][0]["metrics"]["accuracy"]["value"] if results else 0
