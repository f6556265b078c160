"""What the programs that answer questions share: PROGRAM FILE QUESTIONS.json SETTING.json"""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

FILE = Path(sys.argv[1])
QUESTIONS: list[str] = json.loads(Path(sys.argv[2]).read_bytes())
SETTING: dict[str, Any] = json.loads(sys.argv[3])
TOP = 30

Chunk = tuple[int, str]
"""A page's number, and some of its text."""


def pages() -> list[Chunk]:
    """By PDFium, as Tedder does: it is several times as fast as the frameworks' usual pypdf."""
    if FILE.suffix != ".pdf":
        return [(1, FILE.read_text(encoding="utf-8"))]
    import pypdfium2

    texts = enumerate((page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(FILE)), 1)
    return [(number, text.replace("\r\n", "\n").replace("\ufffe", "")) for number, text in texts if text.strip()]


def pieces() -> list[Chunk]:
    """Paragraphs, or with a size, runs of whole lines. For the peers that have no splitter of their own."""
    if not (size := SETTING.get("size")):
        return [(page, part) for page, text in pages() for part in text.split("\n\n") if part.strip()]
    found = []
    for page, text in pages():
        run = ""
        for line in text.splitlines(keepends=True):
            if run and len(run) + len(line) > size:
                found.append((page, run))
                run = ""
            run += line
        found += [(page, run)] if run else []
    return found


def answer(search: Callable[[str], Iterable[Chunk]]) -> None:
    """The clock stops at the first line."""
    for question in QUESTIONS:
        print(json.dumps(list(search(question))), flush=True)
