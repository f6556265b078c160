"""The training questions, and whether an answer to one is right."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from tedder import Answer, Tedder

HERE = Path(__file__).parent
TABLES = ("related", "businesses", "lists")
Question = dict[str, Any]


def folders_of(*kinds: str) -> list[Path]:
    """Each is a kind such as ``related``, or one folder such as ``related/zoo``."""
    return [each for kind in kinds for each in ([HERE / kind] if "/" in kind else sorted((HERE / kind).iterdir()))]


def opened(folder: Path, homes: Path, beside: Path | None = None, model: str = "none") -> Tedder:
    """A home with the folder's files or messages, and with those of another beside them."""
    said, home = folder / "said.txt", homes / "-".join(each.name for each in (folder.parent, folder, beside) if each)
    is_new = not home.exists()
    tedder = Tedder(home, user="ada", memory=said.exists(), model=model)
    if is_new and said.exists():
        for line in said.read_text(encoding="utf-8").splitlines():
            tedder.ask(line)
    elif is_new:
        tedder.add([each / "files" for each in (folder, beside) if each])
    return tedder


def ask(tedder: Tedder, question: Question) -> Answer:
    return tedder.ask(question["question"], within=question.get("in", ()), history=question.get("history", ()))


def has_answer(question: Question) -> bool:
    return "rows" in question or "expect" in question


def is_right(question: Question, answer: Answer, folder: Path) -> bool:
    """Rows are compared as sets, and may have two more columns than were asked for."""
    if not has_answer(question) or answer.status != "answered":
        return False
    expect = question.get("expect")
    if folder.parent.name not in (*TABLES, "statements"):
        return any(_says(answer, each) for each in expect or ())
    rows = question.get("rows") or [[each] for each in (expect if isinstance(expect, list) else [expect])]
    values = answer.value if isinstance(answer.value, list) else [answer.value]
    return any(_same_rows(given, rows) for given in ([[each] for each in values], answer.table and answer.table.rows))


def _words(text: object) -> list[str]:
    return [word for word in re.findall(r"\w+", str(text).casefold()) if word not in ("a", "an", "the")]


def _says(answer: Answer, expected: str) -> bool:
    given, wanted = _words(answer.value), _words(expected)
    shared = sum((Counter(given) & Counter(wanted)).values())
    is_quoted = f" {' '.join(wanted)} " in f" {' '.join(_words(answer.answer))} "
    return is_quoted or shared == len(wanted) or 4 * shared >= len(given) + len(wanted)


def _same_rows(given: list[list[Any]] | None, rows: list[list[Any]]) -> bool:
    def fits(mine: list[Any], row: list[Any]) -> bool:
        joined = _words(" ".join(map(str, mine)))
        is_in_a_name = (isinstance(it, str) and " ".join(_words(it)) in " ".join(joined) and len(row) > 1 for it in row)
        found = (
            cell is None or inside or any(_same(it, cell) for it in mine)
            for cell, inside in zip(row, is_in_a_name, strict=True)
        )
        return len(mine) <= len(row) + 2 and all(found)

    rows = [row for row in rows if any(cell is not None for cell in row)]
    if not given or len(given) > 20 * len(rows):
        return False
    return all(any(fits(it, row) for it in given) for row in rows) and all(
        any(fits(it, row) for row in rows) for it in given
    )


def _same(given: object, expected: object) -> bool:
    try:
        return abs(float(str(given).replace(",", "")) - float(str(expected).replace(",", ""))) < 0.0051
    except ValueError:
        return _words(given) == _words(expected)
