"""The CPU time of recalling candidates among 100,000 memories, beside bm25s with an exact vector search.

python benchmarks/memory.py [MEMORIES]

The messages go through the real import. Their vectors are random, since the time does not depend on what
they hold and embedding them would take minutes; each question is embedded by the real model.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import random
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import bm25s
import numpy as np

from tedder import Tedder

PEOPLE = "Ada Bob Chen Dana Emil Farah Gus Hana".split()
VERBS = "reviewed shipped mended postponed priced tested ordered returned signed painted measured cancelled".split()
THINGS = """invoice oven van contract roster website poster freezer menu audit budget delivery printer lease mixer
    awning payroll permit label recipe""".split()
REASONS = [
    "because the supplier was late again",
    "after a long call with the customer",
    "and it went better than we feared",
    "so the team can stop worrying about it",
    "though the price had gone up",
]
CANDIDATES = 24


def sentence(chance: random.Random) -> str:
    what = f"the {chance.choice(THINGS)} for order {chance.randrange(20_000)}"
    return f"Yesterday I {chance.choice(VERBS)} {what} with {chance.choice(PEOPLE)}, {chance.choice(REASONS)}."


def milliseconds(work: Callable[[str], object], questions: list[str]) -> list[float]:
    taken = []
    for question in questions:
        start = time.process_time()
        work(question)
        taken.append(1000 * (time.process_time() - start))
    return sorted(taken)


def main(count: int) -> None:
    chance = random.Random(1)
    said = [
        {"id": n, "user": chance.choice(PEOPLE), "time": 1_700_000_000 + 300 * n, "text": sentence(chance)}
        for n in range(count)
    ]
    forms = ["Who {} the {} for order 1234?", "Why was it that Ada {} the {} in March 2024?", "Which customer {} a {}?"]
    questions = [chance.choice(forms).format(chance.choice(VERBS), chance.choice(THINGS)) for _ in range(50)]
    with Tedder(tempfile.mkdtemp(), user="Ada", channel="general", embed_on_add=0) as tedder:
        book, start = tedder.memory, time.perf_counter()
        report = book.hear(said)
        print(f"Imported {report.memories:,} memories in {time.perf_counter() - start:.0f} s")
        embedder, stored = book.models.embedder(), book.list()
        assert embedder is not None
        vectors = np.random.default_rng(1).integers(-127, 128, (len(stored), len(embedder.embed(["a"])[0])), np.int8)
        book.store.memory_changes.set_vectors(
            embedder.name, list(zip(stored, map(np.ndarray.tobytes, vectors), strict=True))
        )
        embedder.similar_words("warm", 0.5, 1)

        def recall(question: str) -> None:
            assert len(book.recall.candidates(book.scope, question, CANDIDATES)) == CANDIDATES

        (first,), ours = milliseconds(recall, questions[:1]), milliseconds(recall, questions)
        book.remember("The new freezer is in the cellar")
        (after_adding,) = milliseconds(recall, questions[:1])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

        index, floats = bm25s.BM25(), vectors.astype(np.float32)
        index.index(bm25s.tokenize([each.text for each in stored], show_progress=False), show_progress=False)

        def peer(question: str) -> None:
            index.retrieve(bm25s.tokenize(question, show_progress=False), k=CANDIDATES, show_progress=False)
            np.argpartition(-(floats @ embedder.embed([question])[0]), CANDIDATES)

        theirs = statistics.median(milliseconds(peer, questions))
    median = statistics.median(ours)
    print(f"Candidate recall: median {median:.0f} ms of CPU, slowest {ours[-1]:.0f} ms (bar 100)")
    print(f"That is {median / theirs:.1f} times bm25s with an exact search of float vectors ({theirs:.0f} ms)")
    print(
        f"The first, which loads the index: {first:.0f} ms. After a new memory: {after_adding:.0f} ms. Peak {peak} MB"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
