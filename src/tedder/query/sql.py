"""Read-only SQL, on a private copy of the tables that a statement names."""

import base64
import json
import os
import re
import subprocess
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.query.sql_image import image_of
from tedder.tables.cells import column_names, identifier, told_apart
from tedder.tables.export import Rows
from tedder.tables.table import Table

MOST_ROWS = 10_000
SECONDS = 10.0
MEMORY = 256_000_000
"""Bytes, beyond the tables themselves."""
NAMES_LISTED = 30
VIEWS = ("memories", "usage", "errors", "runs")

_NEEDED_VARIABLES = ("PATH", "LD_", "DYLD_", "SYSTEMROOT", "TZ", "TMPDIR")
"""Keys and passwords are not among them."""
_SECONDS_TO_START = 5
_NARROW = "Narrow it, or export the table."
_TOKEN = regex(r"""'[^']*+'|--[^\n]*+|/\*.*?(?:\*/|\Z)|"((?>[^"]|"")*+)"|`([^`]*+)`|\[([^\]]*+)\]|(\w++)""", re.S)
_TAKES_ALL = regex(r"(?i)(?:select|distinct|all|returning|[,.]|\*/|\n)\s*\*|\bnatural\b")


@dataclass
class Own:
    """Tables that a statement may change, as a SQLite file. After a write, the new file and the rows changed."""

    data: bytes
    changed: int | None = None


def names_in(statement: str) -> set[str]:
    """Every word or quoted name of a statement, as an identifier."""
    names = [match[match.lastindex] for match in _TOKEN.finditer(statement) if match.lastindex]
    return {*map(str.lower, names), *map(identifier, names)}


def run_sql(
    statement: str,
    tables: dict[str, Table],
    known: Collection[str],
    limit: int,
    seconds: float,
    plain: Mapping[str, Rows],
    own: Own | None,
) -> Rows:
    """``tables`` and ``plain`` are those that it names, and ``known`` the names of all."""
    if not (0 < limit <= 10**9 and 0 < seconds <= 86_400):
        raise UsageError("Give a limit of 1 to 1,000,000,000 rows, and of more than 0 and at most 86,400 seconds.")
    columns = {name: column_names(table.fields) for name, table in tables.items()}
    columns |= {name: rows.columns for name, rows in plain.items()}
    data, notes = image_of(tables, plain, names_in(statement), bool(_TAKES_ALL.search(statement)))
    strict = _with_strict_names(statement, {*columns, *(column for names in columns.values() for column in names)})
    request = {"statement": strict, "rows": limit + 1, "seconds": seconds, "memory": MEMORY}
    request |= {"own": len(own.data), "views": VIEWS} if own else {}
    reply = _ask_process(request, (own.data if own else b"") + data)
    if "error" in reply or not (reply["columns"] or own):
        error = reply.get("error", "not authorized")
        raise UsageError((own and _explain_write(error, reply)) or _explain(error, columns, known, seconds))
    if own and "data" in reply:
        own.data, own.changed = base64.b64decode(reply["data"]), reply["changed"]
    if len(reply["rows"]) > limit:
        notes.append(f"Only the first {limit:,} rows are given. {advice.RAISE_ROWS}")
    return Rows(told_apart(reply["columns"]), list(map(tuple, reply["rows"][:limit])), notes)


def listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:NAMES_LISTED]) + (
        f" and {len(every) - NAMES_LISTED:,} more" if len(every) > NAMES_LISTED else ""
    )


def _with_strict_names(statement: str, names: set[str]) -> str:
    """Take "Unit Price" for unit_price. Backticks keep SQLite from reading a misspelt name as a string."""

    def strict(match: re.Match[str]) -> str:
        if match.lastindex in (None, 4):
            return match[0]
        name = match[match.lastindex or 0].replace('""', '"')
        return "`{}`".format(identifier(name) if identifier(name) in names else name.replace("`", "``"))

    return _TOKEN.sub(strict, statement)


def _ask_process(request: dict[str, Any], data: bytes) -> dict[str, Any]:
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("sql_process.py"))]
    given = json.dumps(request).encode() + b"\n" + data
    variables = {name: value for name, value in os.environ.items() if name.startswith(_NEEDED_VARIABLES)}
    try:
        seconds = request["seconds"] + _SECONDS_TO_START
        done = subprocess.run(command, input=given, capture_output=True, timeout=seconds, env=variables)
    except subprocess.TimeoutExpired:
        return {"error": "interrupted"}
    reply: dict[str, Any] = {"error": "SQLite stopped without a reply"} if done.returncode else json.loads(done.stdout)
    return reply


def _explain_write(error: str, reply: dict[str, Any]) -> str | None:
    if reply.get("is_plain"):
        return error
    if "interrupted" in error:
        return "The statement ran past its time limit. Narrow it."
    if "full" in error:
        return "Your own tables would pass their limit of 20 MB. Delete some rows."
    if "one statement at a time" in error:
        return "Only one statement can be run at a time. Send them apart."
    if re.search("authoriz|readonly|may not be modified", error):
        return "That is not allowed. You may select, and create, fill, change and drop tables of your own."
    if "no such table" in error:
        names = listed([*reply.get("tables", []), *VIEWS])
        return f"SQLite says: {error}. The tables are {names}, and those of the files."
    return None if "memory" in error or "too big" in error else f"SQLite says: {error}. Check the statement."


def _explain(error: str, columns: dict[str, list[str]], known: Collection[str], seconds: float) -> str:
    if "interrupted" in error:
        return f"The statement ran for over {seconds:g} seconds. {advice.RAISE_SECONDS}"
    if error.startswith(("disk I/O", "database or disk is full", "unable to open")):
        return f"The statement needs more temporary space than it may have, or than is free. {_NARROW}"
    if "out of memory" in error or "too big" in error:
        return f"The statement needs over {MEMORY // 1_000_000} MB of memory. {_NARROW}"
    if re.search("authoriz|readonly|may not be modified|one statement at a time", error):
        return "Only one SELECT statement can be run. The tables are read-only."
    hints = [f"{name} has {listed(names)}." for name, names in columns.items()]
    if "no such table" in error or not columns:
        hints = [f"The tables are {listed(known)}." if known else "There are no tables yet."]
    elif "no such column" in error:
        hints.append("Put text in single quotes.")
    elif "syntax error" in error:
        hints.append('Put a name that is a word of SQL, such as "order", in double quotes.')
    return " ".join([f"SQLite says: {error}.", *hints])
