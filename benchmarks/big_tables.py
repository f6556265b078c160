"""A long CSV file, beside Python's csv into a SQLite file, with DuckDB as the limit. Linux and macOS.

python benchmarks/big_tables.py
"""

import csv
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from itertools import count, product
from pathlib import Path

from run import process, report

QUESTION = "How many orders went to Leeds?"
STATEMENT = "SELECT city, sum(quantity * price) FROM orders GROUP BY city"
INTO_SQLITE = """
import csv, sqlite3, sys
rows, database = csv.reader(open(sys.argv[1], newline="")), sqlite3.connect(sys.argv[2])
names = next(rows)
database.execute(f"CREATE TABLE orders ({', '.join(f'{name} NUMERIC' for name in names)})")
database.executemany(f"INSERT INTO orders VALUES ({', '.join('?' * len(names))})", rows)
database.commit()
database.execute("SELECT count(*) FROM orders WHERE city = 'Leeds'").fetchall()
"""
IN_DUCKDB = """
import duckdb, sys
database = duckdb.connect(sys.argv[2])
database.execute("CREATE TABLE orders AS FROM read_csv(?)", [sys.argv[1]])
database.execute("SELECT count(*) FROM orders WHERE city = 'Leeds'").fetchall()
"""
SELECT = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()"


def write_orders(path: Path, rows: int, width: int) -> Path:
    chance = random.Random(1)

    def picked(*words: str) -> list[str]:
        return chance.choices([" ".join(each) for each in product(*map(str.split, words))], k=rows)

    columns = {
        "order_id": range(100_001, 100_001 + rows),
        "date": chance.choices([date(2022, 1, 1) + timedelta(days) for days in range(1000)], k=rows),
        "customer": picked("Ada Ben Cleo Dan Eva Finn Gus Hana Ivo Jo Kai Lena", "Marsh Fenn Okoro Lind Vega Shaw"),
        "city": picked("Leeds York Bath Hull Derby Ely Wells Truro Ripon Perth Oban Luton"),
        "product": picked("Rye Spelt Oat Malt Seed Wheat", "loaf roll bun flour"),
        "quantity": chance.choices(range(1, 41), k=rows),
        "price": (f"{chance.uniform(1, 300):.2f}" for _ in range(rows)),
        "status": picked("sent open lost"),
        "channel": picked("web shop counter"),
        "discount": picked("0 5 10"),
        "rating": picked("1 2 3 4 5"),
        "paid": picked("true false"),
    }
    path.parent.mkdir()
    with path.open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([list(columns)[:width]])
        csv.writer(out).writerows(zip(*list(columns.values())[:width], strict=True))
    return path


def seconds(work: Callable[[], object], rounds: int = 3) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def first_count(scratch: Path) -> None:
    file, places = scratch / "long/orders.csv", (scratch / f"made{n}" for n in count())
    process(__file__, file, 300_000, 8)
    peer, limit = (
        seconds(lambda code=each: process("-c", code, file, next(places))) for each in (INTO_SQLITE, IN_DUCKDB)
    )
    ours = seconds(lambda: process("-m", "tedder", "ask", QUESTION, file, "--home", next(places)))
    report("Empty home to first count, 300,000 rows", ours, "s", "csv into SQLite", peer, 5 * peer)
    report("The same", ours, "s", "DuckDB", limit)
    size, own = sum(each.stat().st_size for each in (scratch / "made6").rglob("*")) / 1e6, file.stat().st_size / 1e6
    report("The store", size, "MB", "the file", own, 2 * own)


def million(scratch: Path) -> None:
    file, home, peer = scratch / "million/orders.csv", scratch / "home", scratch / "peer.db"
    process(__file__, file, 1_000_000, 12)
    peak = process("-m", "tedder", "ask", QUESTION, file, "--home", home)[1]
    report("Peak memory, a million rows", peak, "MB", "the file", file.stat().st_size / 1e6, 700)
    process("-c", INTO_SQLITE, file, peer)
    theirs = seconds(lambda: process("-c", SELECT, peer, STATEMENT))
    ours = seconds(lambda: process("-m", "tedder", "sql", STATEMENT, "--home", home))
    report("The command tedder sql", ours, "s", "a process with SQLite", theirs, 3 * theirs)

    from tedder import Tedder

    with Tedder(home) as tedder, closing(sqlite3.connect(peer)) as database:
        ours, theirs = seconds(lambda: tedder.sql(STATEMENT)), seconds(lambda: database.execute(STATEMENT).fetchall())
    report("The same in a warm process", ours, "s", "SQLite", theirs, 3 * theirs)


if __name__ == "__main__" and sys.argv[1:]:  # In a process of its own, since a child starts with its parent's peak.
    write_orders(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        first_count(Path(folder))
        million(Path(folder))
