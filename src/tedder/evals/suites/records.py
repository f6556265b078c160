"""YAML, JSON Lines or CSV as records that know their file and line."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.documents.user_files import read_text

DELIMITERS = ",;\t|"
QUESTION_NAMES = ("question", "input", "prompt")
MOST_TITLE_LINES = 20
MOST_CASES = 200_000
TOO_MANY = f"A suite may have {MOST_CASES:,} cases. Split it."
FORMATS = "YAML (.yaml), JSON Lines (.jsonl) or CSV (.csv)"


class Record(dict[str, Any]):
    def __init__(self, fields: Mapping[str, Any], file: str, line: int, lines: Mapping[str, int] | None = None) -> None:
        super().__init__(fields)
        self.file, self.line, self.lines = file, line, lines or {}

    def place(self, field: str = "") -> str:
        return f"{self.file}, line {self.lines.get(field, self.line)}"

    def mistake(self, message: str, field: str = "") -> UsageError:
        return UsageError(f"{self.place(field)}: {message}")


class Bare(str):
    """A value that was not in quotes. It stays as written ("no", 1.10, 007) unless JSON is wanted."""


def typed(value: Any) -> Any:
    """With the numbers and truth values that JSON would read."""
    if isinstance(value, dict):
        return {name: typed(part) for name, part in value.items()}
    if isinstance(value, list):
        return list(map(typed, value))
    if isinstance(value, Bare) and re.fullmatch(r"true|false|-?(?:0|[1-9]\d{0,17})(?:\.\d+)?", value):
        return json.loads(value)
    return str(value) if isinstance(value, str) else value


def read_file(path: Path, headings: Collection[str] = QUESTION_NAMES) -> Record | list[Any]:
    """Without ``headings`` it holds items, of which there may be any number."""
    most = MOST_CASES if headings else math.inf
    text, name, ending = read_text(path), str(path), path.suffix.lower()
    if ending in (".yaml", ".yml") or (ending == ".json" and not re.match(r'\s*\{.*\}[^\S\n]*+\n\s*+\{"', text)):
        from tedder.evals.suites.yaml_records import read_yaml

        return read_yaml(text.replace("\t", " ") if ending == ".json" else text, name, most)
    found: list[Record] = []
    for record in lines_of(text, name, headings):
        if isinstance(record, UsageError):
            raise record
        if len(found) >= most:
            raise record.mistake(TOO_MANY)
        found.append(record)
    return found


def lines_of(text: str, name: str, headings: Collection[str] = QUESTION_NAMES) -> Iterator[Record | UsageError]:
    """JSON Lines or CSV, with a mistake in the place of each line that has one.

    A table's header is the first line with one of the ``headings``, or else its first.
    """
    ending = Path(name).suffix.lower()
    if ending in (".jsonl", ".ndjson") or (ending not in (".csv", ".tsv") and re.match(r"\s*(?:[{\[]|\Z)", text)):
        return _json_lines(text, name)
    return _csv_rows(text, name, headings)


def _json_lines(text: str, name: str) -> Iterator[Record | UsageError]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        try:
            fields, problem = _DECODER.decode(line), "It is not an object"
        except (ValueError, RecursionError) as error:
            fields, problem = None, f"It is not valid JSON ({getattr(error, 'msg', 'too long or too deep')})"
        if isinstance(fields, dict):
            yield Record(fields, name, number)
        else:
            yield UsageError(f'{name}, line {number}: {problem}. Write it as {{"question": "...", "expected": "..."}}.')


_DECODER = json.JSONDecoder(parse_float=Bare, parse_constant=Bare, strict=False)


def _title_lines(lines: list[str], headings: Collection[str]) -> int:
    """How many stand above the header. One that names further columns beats a title such as "Prompt"."""
    cells = [re.findall(f"[^{DELIMITERS}]+", re.sub(r'["\r\n ]', "", line.lower())) for line in lines]
    headed = [number for number, own in enumerate(cells) if set(own) & set(headings)]
    return min(headed, key=lambda number: len(cells[number]) == 1, default=0)


def _numbered(names: list[str]) -> Iterator[str]:
    """A second "expected" is "expected 2"."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield f"{name} {seen[name]}" if name and seen[name] > 1 else name


def _csv_rows(text: str, name: str, headings: Collection[str]) -> Iterator[Record | UsageError]:
    hint = re.match(r'"?sep=(.)"?\r?\n', text)
    lines = io.StringIO(text, newline="").readlines()
    skipped = _title_lines(lines[:MOST_TITLE_LINES], headings) or int(bool(hint))
    first = re.sub(r'"[^"]*"', "", next(filter(str.strip, lines[skipped:]), ""))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(lines[skipped:], delimiter=hint[1] if hint else max(DELIMITERS, key=first.count), strict=True)
    header: list[str] = []
    while True:
        line = rows.line_num + 1 + skipped
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error as error:
            yield UsageError(f"{name}, line {line}: {error}. Check that each quote mark is closed, or doubled.")
            return
        if not any(cells):
            continue
        if not header:
            header = list(_numbered(cells))
        elif any(cells[len(header) :]):
            yield UsageError(
                f"{name}, line {line}: It has more cells than the header. Quote a text that holds a comma."
            )
        else:
            yield Record(
                {column: cell for column, cell in zip(header, cells, strict=False) if column.strip()}, name, line
            )
