"""Index a diary and time each question once: time_ranking.py DIARY QUESTIONS.json ENGINE"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engines import ENGINES

TOP = 10
Best = Callable[[str], str]
"""From a question to the text of the first of the ``TOP`` best entries."""


@contextmanager
def by_tedder(file: Path, entries: list[str], is_whole_call: bool) -> Iterator[Best]:
    from tedder import Tedder
    from tedder.search.lexical import LexicalIndex, best_numbers
    from tedder.search.question import understand
    from tedder.search.searcher import HEADING_WORTH
    from tedder.store.source import Selection
    from tedder.store.store import Store

    def rank(question: str) -> str:
        """The lexical steps of a ``Search``. Its passages are the entries, in order."""
        index = LexicalIndex(snapshot)
        words = understand(question, index, None).weighted_terms()
        return entries[best_numbers(index.scores(words) + HEADING_WORTH * index.heading_scores(words), TOP)[0]]

    with Tedder(tempfile.mkdtemp(dir=Path.cwd()), embedder="none", reranker="none") as tedder:
        tedder.add(file)
        if is_whole_call:
            yield lambda question: tedder.search(question, TOP)[0].text
        else:
            with Store(tedder.settings.home).snapshot(tedder.scope, Selection()) as snapshot:
                yield rank


@contextmanager
def by_peer(engine: str, entries: list[str]) -> Iterator[Best]:
    search = ENGINES[engine](entries, TOP)
    yield lambda question: entries[search(question)[0]]


def main(file: Path, asked: dict[str, str], engine: str) -> None:
    entries = file.read_text().strip().split("\n\n")
    start = time.perf_counter()
    with by_peer(engine, entries) if engine in ENGINES else by_tedder(file, entries, engine == "search") as best:
        best("Which asteroid was observed?")  # numba compiles here.
        indexing, times, right = time.perf_counter() - start, [], 0
        for question, day in asked.items():
            start = time.perf_counter()
            text = best(question)
            times.append(1000 * (time.perf_counter() - start))
            right += text.startswith(day)
    print(json.dumps({"indexing": indexing, "median": statistics.median(times), "slowest": max(times), "right": right}))


main(Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_bytes()), sys.argv[3])
