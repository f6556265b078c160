"""The right answers to the training questions, computed by SQLite from each question's SQL.

``python training/gold.py FOLDER`` prints them, and names each question whose SQL fails or gives no row.
"""

import csv
import json
import re
import sqlite3
import sys
from pathlib import Path
from typing import Any

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def database_of(files: Path) -> sqlite3.Connection:
    """A table for each CSV file. Plain numbers are numbers, and an empty cell is null."""
    database = sqlite3.connect(":memory:")
    for file in sorted(files.glob("*.csv")):
        header, *rows = csv.reader(file.read_text(encoding="utf-8").splitlines())
        names = ", ".join(f'"{name}" collate nocase' for name in header)
        database.execute(f'create table "{file.stem}" ({names})')
        cells = [[json.loads(cell) if _NUMBER.fullmatch(cell) else cell or None for cell in row] for row in rows]
        database.executemany(f'insert into "{file.stem}" values ({", ".join("?" for _ in header)})', cells)
    return database


def questions_of(folder: Path) -> list[dict[str, Any]]:
    """Each with its ``rows`` if it has SQL. One with neither ``sql`` nor ``expect`` has no answer in the files."""
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions, database = [json.loads(line) for line in lines], database_of(folder / "files")
    for each in (each for each in questions if each.get("sql")):
        try:
            each["rows"] = [list(row) for row in database.execute(each["sql"])]
        except sqlite3.Error as error:
            raise ValueError(f"{folder.name}: {each['question']}: {error}") from error
    return questions


if __name__ == "__main__":
    for question in questions_of(Path(sys.argv[1])):
        rows = question.get("rows")
        print(question["question"], "->", "NO ROWS" if rows in ([], [[None]]) else str(rows)[:150])
