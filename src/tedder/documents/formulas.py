"""Results for the formulas of an XLSX file that a program wrote without calculating them."""

import json
import subprocess
import sys
import tempfile
from html import escape
from pathlib import Path

from tedder.core.regex import regex
from tedder.documents.grid import UNCALCULATED, Position
from tedder.documents.sheet_parts import Marks

Value = str | float | bool | None

_SECONDS = 60
_RESULT = regex(rb"<(?:\w+:)?v(?:\s[^<>]*)?>([^<]+)|<(?:\w+:)?is>")
_IS_TEXT = regex(rb"""[^>]*\st\s*=\s*["']str""")
_START = regex(rb"<(\w+:)?c([^>]*)>")
_TYPE = regex(rb"""\st\s*=\s*["']\w*["']""")
_CALCULATES_ON_LOAD = regex(rb"""fullCalcOnLoad\s*=\s*["'](?:1|true)""")


def with_results(file: bytes, workbook: bytes, sheets: dict[str, bytes], marks: dict[str, Marks]) -> dict[str, bytes]:
    """The XML of each sheet that lacked results, by its name, with them put in.

    Some programs save no result, and others 0. A zero is suspect if the workbook asks to be calculated when it is
    opened, or if no formula has any other result.
    """
    saved = {
        (name, position): _saved_result(sheets[name][start:end])
        for name in sheets
        for position, (start, end) in marks[name].formulas.items()
    }
    is_blank = set(saved.values()) <= {None, b"0", b""}
    lacking = (None, b"0") if is_blank or _CALCULATES_ON_LOAD.search(workbook) else (None,)
    wanted = [cell for cell, result in saved.items() if result in lacking]
    results: dict[str, dict[Position, Value]] = {}
    for (name, position), value in zip(wanted, _calculate(file, wanted), strict=True):
        results.setdefault(name, {})[position] = UNCALCULATED if value is None else value
    return {name: _filled(sheets[name], marks[name], values) for name, values in results.items()}


def _saved_result(cell: bytes) -> bytes | None:
    if result := _RESULT.search(cell):
        return b"0" if result[1] == b"0.0" else result[1] or b""
    return b"" if _IS_TEXT.match(cell) else None


def _calculate(file: bytes, cells: list[tuple[str, Position]]) -> list[Value]:
    if not cells:
        return []
    with tempfile.TemporaryDirectory(prefix="tedder-") as folder:
        (path := Path(folder, "book.xlsx")).write_bytes(file)
        command = [sys.executable, "-P", str(Path(__file__).with_name("formula_process.py")), str(path)]
        try:
            done = subprocess.run(
                command, input=json.dumps(cells).encode(), capture_output=True, timeout=_SECONDS, check=True
            )
        except subprocess.SubprocessError:
            return [None] * len(cells)
    values: list[Value] = json.loads(done.stdout.splitlines()[-1])
    return values


def _filled(sheet: bytes, marks: Marks, values: dict[Position, Value]) -> bytes:
    parts, done = [], 0
    for position, value in values.items():
        start, end = marks.formulas[position]
        if tag := _START.match(sheet, start):
            prefix, attributes = tag[1] or b"", _TYPE.sub(b"", tag[2])
            kind = b"str" if isinstance(value, str) else b"b" if isinstance(value, bool) else b"n"
            text = escape(str(int(value) if isinstance(value, bool) else value)).encode()
            parts += [
                sheet[done:start],
                b'<%bc%b t="%b"><%bv>%b</%bv>' % (prefix, attributes, kind, prefix, text, prefix),
            ]
            done = end
    return b"".join([*parts, sheet[done:]])
