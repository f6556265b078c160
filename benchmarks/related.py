"""Warm questions over three related tables, beside SQLite running each answer's SQL. Linux and macOS.

python benchmarks/related.py [ROWS [FOLDER]]

The largest table has ROWS rows (1,000,000 by default). With a FOLDER, the files and the home are kept for the next run.
"""

import math
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from run import cpu_seconds, report
from tedder import Tedder

COUNTRIES = ["Norway", "Portugal", "Kenya", "Chile", "Japan", "Canada", "Poland", "Vietnam"]
CATEGORIES = ["Tea", "Coffee", "Spices", "Grains", "Oils", "Sweets"]
CUSTOMERS, PRODUCTS = 20_000, 500
COLUMNS = {
    "customers": "customer_id INTEGER PRIMARY KEY, name TEXT, country TEXT",
    "products": "product_id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL",
    "orders": "order_id INTEGER PRIMARY KEY, customer_id INTEGER, product_id INTEGER, quantity INTEGER, date TEXT",
}
FIRST = "What is the total quantity of Oils ordered by customers in Japan?"
QUESTIONS = [
    "What is the total quantity of Tea ordered by customers in Norway?",
    "How many orders of Coffee were placed by customers in Kenya in 2023?",
    "What is the total of price times quantity per country?",
    "What is the total quantity per country and category?",
    "Which country ordered the highest total quantity of Spices?",
    "What is the average quantity of Grains per country?",
    "How many customers never ordered Sweets?",
]
LIMIT = 0.5

Tables = dict[str, list[tuple[object, ...]]]


def generated(rows: int) -> Tables:
    chance = random.Random(rows)
    days = [str(date(2021, 1, 1) + timedelta(n)) for n in range(1460)]

    def name() -> str:
        return "".join(chance.choice("bdgklmprvz") + chance.choice("aou") for _ in range(5)).capitalize()

    def order(n: int) -> tuple[object, ...]:
        return n, chance.randint(1, CUSTOMERS), chance.randint(1, PRODUCTS), chance.randint(1, 12), chance.choice(days)

    return {
        "customers": [(n + 1, f"{name()} {name()}", chance.choice(COUNTRIES)) for n in range(CUSTOMERS)],
        "products": [(n + 1, name(), chance.choice(CATEGORIES), chance.randint(8, 360) / 4) for n in range(PRODUCTS)],
        "orders": [order(n + 1) for n in range(rows)],
    }


def write(tables: Tables, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, rows in tables.items():
        header = [column.split()[0] for column in COLUMNS[name].split(", ")]
        lines = (",".join(map(str, row)) + "\n" for row in (header, *rows))
        (folder / f"{name}.csv").write_text("".join(lines), encoding="utf-8")


def peer(tables: Tables) -> sqlite3.Connection:
    """In memory, with an index on every key."""
    database = sqlite3.connect(":memory:")
    for name, rows in tables.items():
        database.execute(f"CREATE TABLE {name} ({COLUMNS[name]})")
        database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    for key in ("customer_id", "product_id"):
        database.execute(f"CREATE INDEX by_{key} ON orders ({key})")
    return database


def total(rows: Iterable[Iterable[object]]) -> float:
    return sum(cell for row in rows for cell in row if isinstance(cell, int | float))


def timed(tedder: Tedder, database: sqlite3.Connection, question: str) -> tuple[float, float]:
    """The CPU seconds of each, which must agree."""
    start = time.process_time()
    answer = tedder.ask(question)
    middle = time.process_time()
    rows = database.execute(answer.sql).fetchall() if answer.sql else sys.exit(f"No SQL for {question!r}")
    ours, theirs = middle - start, time.process_time() - middle
    if not math.isclose(total(rows), total(answer.table.rows if answer.table else [[answer.value]])):
        sys.exit(f"SQLite has another answer to {question!r}")
    report(question, ours, "CPU s", "SQLite", theirs)
    return ours, theirs


def measure(rows: int, folder: Path) -> None:
    tables, files = generated(rows), folder / "shop"
    if not files.exists():
        write(tables, files)
    with closing(peer(tables)) as database, Tedder(folder / "home", embed_on_add=0) as tedder:
        tables.clear()
        tedder.add(files)
        print(
            f"First question, which loads the tables and finds their links: {cpu_seconds(tedder.ask, FIRST):.3g} CPU s"
        )
        ours, theirs = zip(*(timed(tedder, database, question) for question in QUESTIONS), strict=True)
    for label, summary in (("median", statistics.median), ("slowest", max)):
        report(f"Warm question, {rows:,} rows, {label}", summary(ours), "CPU s", "SQLite", summary(theirs), LIMIT)


def main() -> None:
    if not all(map(str.isdecimal, sys.argv[1:2])) or len(sys.argv) > 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        measure(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(sys.argv[2] if sys.argv[2:] else scratch))


if __name__ == "__main__":
    main()
