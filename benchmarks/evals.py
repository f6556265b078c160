"""The eval runner's own cost: 1,000 cases against an instant mock, beside bare aiohttp. Linux and macOS.

python benchmarks/evals.py
"""

import asyncio
import compileall
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from run import peak_megabytes, report

CASES = 1000
AT_ONCE = 64
ROUNDS = 7
BARE = f"""
import asyncio, json, sys, aiohttp

async def main():
    cases, passed = map(json.loads, open(sys.argv[1])), []
    async def work():
        for case in cases:
            body = {{"model": "mock", "messages": [{{"role": "user", "content": case["question"]}}]}}
            async with session.post(sys.argv[2] + "/chat/completions", json=body) as response:
                passed.append(case["expected"] in (await response.json())["choices"][0]["message"]["content"])
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(work() for _ in range({AT_ONCE})))
    print(json.dumps({{"passed": sum(passed)}}))

asyncio.run(main())
"""


def serve(listener: socket.socket) -> None:
    from aiohttp import web

    async def answer(request: web.Request) -> web.Response:
        asked = (await request.json())["messages"][-1]["content"]
        message = {"role": "assistant", "content": f"It is {''.join(filter(str.isdigit, asked))}."}
        usage = {"prompt_tokens": 12, "completion_tokens": 12, "total_tokens": 24}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        return web.json_response({"model": "mock", "choices": choices, "usage": usage})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", answer)
    web.run_app(app, sock=listener, print=None, access_log=None, loop=asyncio.new_event_loop())


def measure(*arguments: object) -> tuple[float, float, float]:
    """The CPU seconds, wall seconds and peak megabytes of one process, which starts from an empty home."""
    with tempfile.TemporaryDirectory() as home:
        start, environment = time.perf_counter(), os.environ | {"TEDDER_HOME": home}
        command = [sys.executable, *map(str, arguments)]
        child = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    if json.loads(output)["passed"] != CASES:
        sys.exit(f"Not every case passed: {output}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak_megabytes(usage)


def main() -> None:
    compileall.compile_dir(find_spec("tedder").submodule_search_locations[0], quiet=1)  # As an install does.
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener, tempfile.TemporaryDirectory() as folder:
        url, suite = f"http://127.0.0.1:{listener.getsockname()[1]}/v1", Path(folder, "suite.jsonl")
        cases = ({"question": f"What number is in A{n}?", "expected": str(n)} for n in range(CASES))
        suite.write_text("".join(f"{json.dumps(case)}\n" for case in cases))
        server = subprocess.Popen([sys.executable, __file__, str(listener.fileno())], pass_fds=[listener.fileno()])
        ours = ["-m", "tedder", "eval", "run", suite, "--base-url", url, "--concurrency", AT_ONCE, "--json"]
        runs = {
            "bare": ["-c", BARE, suite, url],
            "contains": [*ours, "--target", "openai:mock", "--check", "contains"],
            "the local judge, and a priced model under a cap": [
                *ours,
                "--target",
                "openai:gpt-4o-mini",
                "--max-cost",
                5,
            ],
        }
        try:
            rounds = [{name: measure(*arguments) for name, arguments in runs.items()} for _ in range(ROUNDS)]
        finally:
            server.terminate()
    medians = {name: list(map(statistics.median, zip(*(each[name] for each in rounds), strict=True))) for name in runs}
    bare = medians.pop("bare")
    for name, figures in medians.items():
        # The peer only looks for the expected text, so that is the run to hold to a limit.
        limits = (round(3 * bare[0], 2), round(3 * bare[1], 2), 150) if name == "contains" else [None] * 3
        for unit, own, theirs, limit in zip(("CPU s", "s", "MB"), figures, bare, limits, strict=True):
            report(f"{CASES:,} cases with {name}", own, unit, "bare aiohttp", theirs, limit)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1]))) if sys.argv[1:] else main()
