"""Counting over a generated diary, beside a bare full-text index of it. Linux and macOS.

python benchmarks/records.py [ENTRIES]

Runs ENTRIES (50,000 by default) and then ten times as many, each in a new process and an empty home.
"""

import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from run import cpu_seconds, process, report

CLOTHS = ["linen", "tweed", "velvet", "denim", "corduroy", "flannel", "silk", "canvas", "satin", "muslin"]
GARMENTS = ["waistcoat", "apron", "jacket", "skirt", "cloak", "shirt", "bonnet", "overcoat"]
CLIENTS = ["Ines Duarte", "Tom Okafor", "Priya Nair", "Lars Holm", "Mei Tanaka", "Omar Aziz", "Ruth Adler"]
PHRASINGS = [
    "{day}: I sewed a {cloth} {garment} for {client}. It took {hours} hours, and I charged ${price}.",
    "{day}: {client} collected a {cloth} {garment} today and paid ${price}. The work took {hours} hours.",
    "{day}: After {hours} hours at the bench, the {cloth} {garment} for {client} is done. I charged ${price}.",
]
ENTRIES_A_DAY = 10
FIRST = ("velvet", "jacket")
TRIES = 3


def diary(entries: int) -> tuple[list[str], Counter[tuple[str, str]]]:
    """The paragraphs, and how many there are of each cloth and garment."""
    chance = random.Random(entries)
    paragraphs, counts = [], Counter[tuple[str, str]]()
    for n in range(entries):
        cloth, garment, client = map(chance.choice, (CLOTHS, GARMENTS, CLIENTS))
        day = date(1880, 1, 1) + timedelta(n // ENTRIES_A_DAY)
        numbers = {"hours": chance.randint(2, 40), "price": chance.randint(15, 900)}
        phrasing = chance.choice(PHRASINGS)
        paragraphs.append(phrasing.format(day=day, cloth=cloth, garment=garment, client=client, **numbers))
        counts[cloth, garment] += 1
    return paragraphs, counts


def question(cloth: str, garment: str) -> str:
    return f"How many {cloth} {garment}s are there?"


def bare_index(paragraphs: list[str]) -> None:
    database = sqlite3.connect(":memory:")
    database.execute("create virtual table t using fts5(x, tokenize=porter)")
    database.executemany("insert into t values (?)", zip(paragraphs))
    database.commit()
    database.close()


def first_count(file: Path, expected: int) -> tuple[float, float, float]:
    """The seconds, CPU seconds and peak megabytes of one command, from an empty home."""
    from tedder import Tedder

    home = Path(tempfile.mkdtemp(dir=file.parent))
    start = time.perf_counter()
    cost = process("-m", "tedder", "ask", question(*FIRST), file, "--home", home)
    seconds = time.perf_counter() - start
    with Tedder(home) as tedder:
        if (found := len(tedder.rows())) != expected:
            sys.exit(f"Counted {found}, not {expected}")
    return seconds, *cost


def warm_counts(file: Path, counts: Counter[tuple[str, str]]) -> list[float]:
    """Each question is new."""
    from tedder import Tedder

    with Tedder(file.with_name("warm"), embed_on_add=0) as tedder:
        tedder.add(file)
        tedder.ask(question(*FIRST))
        seconds = []
        for pair in sorted(counts)[::4]:
            seconds.append(cpu_seconds(tedder.ask, question(*pair)))
            if len(tedder.rows()) != counts[pair]:
                sys.exit(f"Wrong answer to {question(*pair)!r}")
    return seconds


def main() -> None:
    if not all(map(str.isdecimal, sys.argv[1:])) or len(sys.argv) > 2:
        sys.exit(__doc__)
    entries = int(sys.argv[1]) if sys.argv[1:] else 50_000
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "workshop.txt")
        paragraphs, counts = diary(entries)
        file.write_text("\n\n".join(paragraphs), encoding="utf-8")
        bare = min(cpu_seconds(bare_index, paragraphs) for _ in range(TRIES))
        first, work, _ = min(first_count(file, counts[FIRST]) for _ in range(TRIES))
        report(f"Empty home to first count, {entries:,} entries", first, "s", "bare FTS5 index", bare, 20 * bare)
        report("The same, on all cores together", work, "CPU s", "bare FTS5 index", bare)

        warm = warm_counts(file, counts)
        scan = cpu_seconds(sum, (" ".join(FIRST) in paragraph for paragraph in paragraphs))
        for label, summary in (("median", statistics.median), ("slowest", max)):
            report(f"Warm count, {label}", 1000 * summary(warm), "CPU ms", "a loop over the text", 1000 * scan, 50)

        paragraphs, counts = diary(10 * entries)
        size = file.write_text("\n\n".join(paragraphs), encoding="utf-8")
        seconds, _, peak = first_count(file, counts[FIRST])
        report(f"First count, {10 * entries:,} entries", seconds, "s", f"{entries:,} entries", first, 12 * first)
        report("Its peak memory", peak, "MB", "the file", size / 1e6, 2000)


if __name__ == "__main__":
    main()
