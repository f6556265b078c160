"""A search by words alone, in a process that has its index ready. Tedder's whole call also stores its trace."""

import json
import statistics
import sys
from argparse import Namespace
from pathlib import Path

import install
from diary import questions
from processes import PROGRAMS, run
from tables import Verdict, figure, show

from tedder.evals.experiments.diary import Diary

BAR = 15
ROUNDS = 3
OURS, WHOLE_CALL = "Tedder's ranking", "Tedder's whole `search`, with no models"
PEERS = ("tantivy", "bm25s", "bm25s with numba")


def prepare(_: Namespace) -> None:
    install.python("lexical")


def measure(options: Namespace) -> list[Verdict]:
    diary, file, lines = Diary(2000 if options.quick else 50_000, seed=0), Path("diary.md"), Path("questions.json")
    file.write_text(diary.text("inline"))
    asked = questions(diary, 1)
    for _ in range(4):  # Each call draws 30 other asteroids.
        asked |= questions(diary, 2)
    lines.write_text(json.dumps(asked))

    def timed(name: str) -> dict[str, float]:
        python = install.python("lexical") if name in PEERS else sys.executable
        engine = {OURS: "ranking", WHOLE_CALL: "search"}.get(name, name)
        command = [python, PROGRAMS / "time_ranking.py", file, lines, engine]
        rounds = [json.loads(run(command).output) for _ in range(1 if options.quick or "numba" in name else ROUNDS)]
        return {key: statistics.median(each[key] for each in rounds) for key in rounds[0]}

    results = {name: timed(name) for name in (WHOLE_CALL, OURS, *PEERS)}
    best = min(PEERS, key=lambda name: results[name]["median"])
    fastest = results[best]["median"]
    work = f"A whole `search` with no models, {diary.entries:,} entries"
    header = ["", "Median ms", "Times the fastest", "Slowest ms", f"Right entry first, of {len(asked)}", "Indexing s"]
    rows = (
        [name, *map(figure, (it["median"], it["median"] / fastest, it["slowest"])), it["right"], figure(it["indexing"])]
        for name, it in results.items()
    )
    show(work, header, rows)
    ours, peer = results[WHOLE_CALL]["median"], f"{best}: {figure(fastest)} ms"
    ratio = ours / fastest
    return [
        Verdict(work, f"{figure(ours)} ms", peer, f"{ratio:.1f} times as long", f"Within {BAR} times", ratio <= BAR)
    ]
