"""The server with fifty clients, and its default settings.

    python benchmarks/server.py             They ask while a large file is indexed; /health is timed idle and meanwhile.
    python benchmarks/server.py throughput  Answers a second, against one process that asks the same in a loop.

The clients and the prober are processes of their own, on the same cores as the server.
"""

import asyncio
import http.client
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import psutil

from tedder import Tedder

CLIENTS, SECONDS, ROWS = 50, 60, 500_000
PROBE_SECONDS = 0.02
EXAMPLES = Path(__file__).parent.parent / "examples"
QUESTIONS = {
    "How much is the rent?": "2,350",
    "Who services the deck oven?": "Hollin",
    "How many deliveries went to Fenwick School?": "30",
    "What is 12% of 80?": "9.6",
}
VARIED = QUESTIONS | {
    "Who repairs the roof?": "landlord",
    "How many days of paid leave do members get?": "28",
    "What is the budget for the new van?": "31,000",
    "What is the sourdough starter called?": "Bertha",
    "What will a sack of flour cost from May?": "21.40",
    "When was Tomas ill?": "2026-03-03",
    "Where does the leader of the solar project live?": "Wexcombe",
    "Which markets do we sell at?": "Quayside",
    "What is the name of the bakery's cat?": "could not find",
    "What is the phone number of Thorn Mill?": "960114",
    "What is the phone number of Cobb Farm?": "960528",
}
"""With the other questions of evals/bakery.yaml."""
ROUNDS, EACH, BAR = 3, 2, 1.7
"""In each round, each client asks so many."""


def probe(port: int, seconds: float) -> list[float]:
    connection, taken, end = http.client.HTTPConnection("127.0.0.1", port), [], time.monotonic() + seconds
    while time.monotonic() < end:
        start = time.perf_counter()
        connection.request("GET", "/health")
        assert connection.getresponse().read() == b'{"status":"ok"}'
        taken.append(1000 * (time.perf_counter() - start))
        time.sleep(PROBE_SECONDS)
    return taken


def p99(values: list[float]) -> float:
    return statistics.quantiles(values, n=100)[-1]


class Client:
    def __init__(self, session: aiohttp.ClientSession, token: str) -> None:
        self._session, self._headers = session, {"Authorization": f"Bearer {token}"}

    async def call(self, path: str, **content: object) -> dict:
        async with self._session.request(
            "POST" if content else "GET", f"/v1{path}", headers=self._headers, **content
        ) as reply:
            assert reply.status == 200, await reply.text()
            return await reply.json()

    async def ask(self, questions: list[str]) -> int:
        """Returns how many of the answers were right."""
        responses = [(each, await self.call("/responses", json={"input": each})) for each in questions]
        return sum(VARIED[each] in response["output"][-1]["content"][0]["text"] for each, response in responses)

    async def ask_until(self, end: float, seed: int) -> list[float]:
        """Each answer must be right, and each must be stored."""
        chance, taken, names = random.Random(seed), [], []
        while not taken or time.monotonic() < end:
            question, start = chance.choice(list(QUESTIONS)), time.monotonic()
            response = await self.call("/responses", json={"input": question})
            assert QUESTIONS[question] in response["output"][-1]["content"][0]["text"], response
            taken.append(time.monotonic() - start)
            names.append(response["id"])
        for name in names:
            assert (await self.call(f"/responses/{name}"))["status"] == "completed"
        return taken

    async def upload(self, path: Path) -> str:
        start, form = time.monotonic(), aiohttp.FormData({"purpose": "assistants"})
        form.add_field("file", path.open("rb"), filename=path.name)
        file = await self.call("/files", data=form)
        store = await self.call("/vector_stores", json={"file_ids": [file["id"]]})
        while (await self.call(f"/vector_stores/{store['id']}"))["status"] == "in_progress":
            await asyncio.sleep(0.5)
        tools, seconds = [{"type": "file_search", "vector_store_ids": [store["id"]]}], time.monotonic() - start
        counted = await self.call("/responses", json={"input": "How many rows are there?", "tools": tools})
        assert counted["tedder"]["value"] == ROWS, counted
        return f"{file['bytes'] / 1e6:.0f} MB were indexed after {seconds:.0f} s, and all {ROWS:,} rows counted"


def session_with(port: int) -> aiohttp.ClientSession:
    timeout = aiohttp.ClientTimeout(total=900)
    return aiohttp.ClientSession(f"http://127.0.0.1:{port}", connector=aiohttp.TCPConnector(limit=0), timeout=timeout)


async def load(port: int, tokens: list[str], large: Path, pool: ProcessPoolExecutor) -> None:
    loop = asyncio.get_running_loop()
    async with session_with(port) as session:
        uploader, *clients = (Client(session, token) for token in tokens)
        for seed in range(8):  # The models load.
            await clients[0].ask_until(0, seed)
        idle = await loop.run_in_executor(pool, probe, port, 10)
        end = time.monotonic() + SECONDS
        asking = asyncio.gather(*(client.ask_until(end, seed) for seed, client in enumerate(clients)))
        busy, indexed, asked = await asyncio.gather(
            loop.run_in_executor(pool, probe, port, SECONDS), uploader.upload(large), asking
        )
    answers, usual = [each for client in asked for each in client], statistics.median(idle)
    print(f"{len(answers):,} answers to {CLIENTS} clients, right and stored; median {statistics.median(answers):.1f} s")
    print(indexed)
    print(f"/health idle: median {usual:.2f} ms, p99 {p99(idle):.2f} ms")
    print(f"/health busy: median {statistics.median(busy):.2f} ms, p99 {p99(busy):.2f} ms, slowest {max(busy):.0f} ms")
    print(f"Busy p99 over the idle median: {p99(busy) / usual:.1f}; over the idle p99: {p99(busy) / p99(idle):.1f}")


def filled(home: Path) -> list[str]:
    """Returns a token for each client, and one more."""
    with Tedder(home) as tedder:
        tedder.add(EXAMPLES)
        return [tedder.tokens.create(f"user{n}").token or "" for n in range(CLIENTS + 1)]


@contextmanager
def serving(home: Path) -> Iterator[tuple[int, int]]:
    """Its port and its process's id."""
    command, log = [sys.executable, "-m", "tedder", "serve", "--port", "0", "--home", home, "--json"], home / "log"
    with log.open("w") as stream, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stream) as server:
        try:
            assert server.stdout
            yield int(json.loads(server.stdout.readline())["url"].rpartition(":")[2]), server.pid
        finally:
            server.terminate()
    errors = [line for line in log.read_text().splitlines() if json.loads(line)["level"] != "info"]
    print(f"Errors in the log: {len(errors)}. Exit status: {server.returncode}", *errors[:3], sep="\n")


def under_load(folder: Path) -> None:
    chance, large = random.Random(1), folder / "orders.csv"
    words = "rye wheat spelt oat seeded sliced round large small plain".split()
    rows = (
        f"{n},Customer {chance.randrange(5000)},{' '.join(chance.sample(words, 4))} loaf,{chance.randrange(900)}\n"
        for n in range(ROWS)
    )
    large.write_text("order,customer,item,price\n" + "".join(rows))
    tokens = filled(folder / "home")
    with serving(folder / "home") as (port, _), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        asyncio.run(load(port, tokens, large, pool))


def processor_seconds(pid: int) -> float:
    """Of a process and its children."""
    parent = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in (parent, *parent.children()))


def throughput(folder: Path) -> None:
    """Each side has a home of its own and the same users, who ask the same. Neither keeps answers for later."""
    tokens, chance = filled(folder / "served"), random.Random(0)
    filled(folder / "looped")

    async def by_server(asked: list[list[str]]) -> int:
        async with session_with(port) as session:
            return sum(await asyncio.gather(*(Client(session, tokens[n]).ask(own) for n, own in enumerate(asked))))

    def by_loop(asked: list[list[str]]) -> int:
        turns = ((n, own[turn]) for turn in range(EACH) for n, own in enumerate(asked))
        return sum(VARIED[each] in tedder.as_user(f"user{n}").ask(each).answer for n, each in turns)

    with serving(folder / "served") as (port, pid), Tedder(folder / "looped") as tedder:
        sides = {
            "Loop": (by_loop, time.process_time),
            "Server": (lambda asked: asyncio.run(by_server(asked)), lambda: processor_seconds(pid)),
        }
        rounds: dict[str, list[tuple[float, float, int]]] = {name: [] for name in sides}
        for _ in range(1 + ROUNDS):  # The models load in the first.
            asked = [chance.sample(list(VARIED), EACH) for _ in range(CLIENTS)]
            for name, (ask, used) in sides.items():
                before, start = used(), time.perf_counter()
                right = ask(asked)
                rounds[name].append((time.perf_counter() - start, used() - before, right))
    count, rates, busy = ROUNDS * CLIENTS * EACH, {}, {}
    for name, own in rounds.items():
        seconds, used, right = map(sum, zip(*own[1:], strict=True))
        rates[name], busy[name] = count / seconds, used / seconds
        cost = f"{1000 * used / count:.0f} ms of processor time each, {busy[name]:.2f} cores busy"
        print(f"{name}: {rates[name]:.1f} answers a second, {cost}, {right} of {count} right")
    print(f"Server over loop: {rates['Server'] / rates['Loop']:.2f} on {os.cpu_count()} cores; the bar is {BAR} on two")
    print(f"With every core busy, and no work but the loop's, it would be {(os.cpu_count() or 1) / busy['Loop']:.2f}")


if __name__ == "__main__":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        (throughput if sys.argv[1:] == ["throughput"] else under_load)(Path(scratch))
