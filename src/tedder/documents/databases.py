"""SQLite and Parquet files as tables. A page is a table and a line is a row."""

import io
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

from tedder.core import advice
from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.document import LEFT_OUT, Block, Document, Heading, Row, Table
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.package import clean
from tedder.documents.raw import Allowance, RawFile, damaged

_SECRET_COLUMN = regex(
    r"(?:\w*_)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api|private|access|session)_?key|session_data|salt)"
    r"(?:_?(?:hash|digest|value|enc\w*))?|(?:encrypted|hashed)_?\w+",
    re.IGNORECASE,
)
_OF_A_STORE = {"store_format", "passages", "generations"}
_OF_A_BROWSER = {"moz_cookies", "cookies", "logins", "nssPrivate"}
_BATCH_ROWS = 10_000


def read_sqlite(raw: RawFile) -> Document:
    blocks: list[Block] = []
    warnings: list[str] = []
    with closing(sqlite3.connect(":memory:")) as database:
        # A copy in memory cannot be in write-ahead mode, which these two bytes announce.
        database.deserialize(raw.data[:18] + b"\1\1" + raw.data[20:])
        database.text_factory = lambda text: text.decode(errors="replace")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(len(raw.data), 2**30))
        try:
            for page, name in enumerate(_table_names(database), 1):
                rows = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
                columns = [column[0] for column in rows.description]
                if table := _table(name, columns, rows, page, raw.allowance, warnings):
                    blocks += [Heading(clean(name) or f"Table {page}", 1, page), *table]
        except sqlite3.Error as error:
            raise damaged(str(error)[:100]) from error
    return Document("sqlite", blocks, warnings=warnings)


def read_parquet(raw: RawFile) -> Document:
    try:
        import pyarrow.parquet
    except ImportError:
        raise UnreadableError(
            f"it is a Parquet file; install Tedder's `parquet` extra {advice.INSTALL_EXTRA.format('parquet')}"
        ) from None
    file = pyarrow.parquet.ParquetFile(io.BytesIO(raw.data))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    cells = file.metadata.num_rows * file.metadata.num_columns
    raw.allowance.check(cells * CELL_BYTES + sum(group.total_byte_size for group in groups))
    # pandas saves the numbers of its rows as a column.
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    batches = file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False)
    rows = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
    warnings: list[str] = []
    return Document("parquet", _table(raw.name, columns, rows, None, raw.allowance, warnings), warnings=warnings)


def _table_names(database: sqlite3.Connection) -> list[str]:
    """Views and indexes for searching only repeat what the tables hold."""
    listed = dict(database.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'"))
    if listed.keys() >= _OF_A_STORE:
        raise UnreadableError(f"it is a Tedder store, which holds everyone's private text; {advice.IMPORT_STORE}")
    if any(name in _OF_A_BROWSER for name in listed) and ("meta" in listed or len(listed) == 1):
        raise UnreadableError("it holds a browser's cookies or passwords; export what you need as CSV")
    derived = ("sqlite_", *(f"{name}_" for name, start in listed.items() if not start))
    return [name for name, start in listed.items() if start and not name.startswith(derived)]


def _values(column: Any) -> list[object]:
    kind = str(column.type)
    if kind == "float":  # Widened to 64 bits, 0.1 would gain digits.
        column = column.cast("string").cast("float64")
    elif "[ns" in kind and kind.startswith("timestamp"):
        import pyarrow

        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    return list(column.to_pylist())


def _table(
    name: str,
    columns: list[str],
    records: Iterable[Sequence[object]],
    page: int | None,
    allowance: Allowance,
    warnings: list[str],
) -> list[Block]:
    kept = [index for index, column in enumerate(columns) if not _SECRET_COLUMN.fullmatch(column)]
    rows = []
    for line, record in enumerate(records, 1):
        cells = [_text(record[index]) for index in kept]
        rows.append(Row(cells, "\t".join(cells), page, line))
        allowance.spend(len(cells) * CELL_BYTES + len(rows[-1].text))
    if rows and len(kept) < len(columns):
        secret = ", ".join(column for index, column in enumerate(columns) if index not in kept)
        warnings.append(f"{LEFT_OUT}columns of {name} that may hold keys or passwords: {secret}")
    header = [clean(columns[index]) for index in kept]
    return [Table([Row(header, "\t".join(header), page)], rows)] if rows and kept else []


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return f"({len(value)} bytes)"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_text(each)}" for key, each in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    return clean(str(value)) if isinstance(value, str) else str(value).removesuffix(" 00:00:00")
