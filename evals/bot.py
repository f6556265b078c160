"""Two versions of a small help bot, for `handbook.yaml`. The second adds a claim of its own to every answer."""

import re
from pathlib import Path

HANDBOOK = Path(__file__).parent.parent / "examples/handbook.md"


def old(question: str) -> dict[str, object]:
    paragraphs = HANDBOOK.read_text(encoding="utf-8").split("\n\n")
    best = max(paragraphs, key=lambda paragraph: len(_words(paragraph) & _words(question))).strip()
    return {"answer": best, "evidence": [best]}


def new(question: str) -> dict[str, object]:
    reply = old(question)
    return reply | {"answer": f"{reply['answer']} You also need a licence, which costs $49."}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))
