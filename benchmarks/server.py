"""Fifty clients ask for a minute while a large file is uploaded and indexed; /health is timed idle and meanwhile.

python benchmarks/server.py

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
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import aiohttp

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


async def load(port: int, tokens: list[str], large: Path, pool: ProcessPoolExecutor) -> None:
    loop, timeout = asyncio.get_running_loop(), aiohttp.ClientTimeout(total=900)
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{port}", connector=aiohttp.TCPConnector(limit=0), timeout=timeout
    ) as session:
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


def main(folder: Path) -> None:
    chance, large = random.Random(1), folder / "orders.csv"
    words = "rye wheat spelt oat seeded sliced round large small plain".split()
    rows = (
        f"{n},Customer {chance.randrange(5000)},{' '.join(chance.sample(words, 4))} loaf,{chance.randrange(900)}\n"
        for n in range(ROWS)
    )
    large.write_text("order,customer,item,price\n" + "".join(rows))
    with Tedder(folder / "home") as tedder:
        tedder.add(EXAMPLES)
        tokens = [tedder.tokens.create(f"user{n}").token or "" for n in range(CLIENTS + 1)]
    command = [sys.executable, "-m", "tedder", "serve", "--port", "0", "--home", str(folder / "home"), "--json"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as server,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        try:
            assert server.stdout
            asyncio.run(load(int(json.loads(server.stdout.readline())["url"].rpartition(":")[2]), tokens, large, pool))
        finally:
            server.terminate()
    errors = [line for line in (folder / "log").read_text().splitlines() if json.loads(line)["level"] != "info"]
    print(f"Errors in the log: {len(errors)}. Exit status: {server.returncode}", *errors[:3], sep="\n")


if __name__ == "__main__":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
