"""Answers as Discord messages."""

from dataclasses import replace

from discord.utils import escape_markdown

from tedder.core.answer import Answer
from tedder.core.errors import without_paths
from tedder.store.source import file_name

LONGEST_MESSAGE = 2000
MOST_MESSAGES = 10
LONGEST_QUOTE = 240
FENCE = "```"
CUT_SHORT = "(The rest is left out. Ask for less at a time.)"


def written(answer: Answer, is_markdown: bool) -> str:
    """``is_markdown`` says that a model wrote it. Text from files and people is shown as it is."""
    lines = [answer.answer if is_markdown else plain(answer.answer)]
    for number, each in enumerate(answer.citations, 1):
        name = each.source if each.source.startswith("memory:") else file_name(each.source)
        quote = " ".join(each.quote.split())
        is_told = quote in " ".join(answer.answer.split()) or name == each.source
        shown = "" if is_told else f": “{quote[:LONGEST_QUOTE]}{'…' if len(quote) > LONGEST_QUOTE else ''}”"
        lines.append(f"-# [{number}] {plain(replace(each, source=name).place() + shown)}")
    return "\n".join([*lines, *(f"-# {plain(without_paths(note))}" for note in answer.notes)])


def plain(text: str) -> str:
    return escape_markdown(text, ignore_links=False).replace("<", "\\<")


def split(text: str) -> list[str]:
    """At line ends, or else between words. A block of code that is cut is closed, and opened again."""
    parts: list[str] = []
    rest = text.strip() or "…"
    while _size(rest) > LONGEST_MESSAGE:
        if len(parts) == MOST_MESSAGES - 1:
            return [*parts, CUT_SHORT]
        end = LONGEST_MESSAGE - len(FENCE) - 1
        while (over := _size(rest[:end]) - (LONGEST_MESSAGE - len(FENCE) - 1)) > 0:
            end -= (over + 1) // 2
        end = next(
            (cut for mark in "\n " if (cut := rest.rfind(mark, end // 2, end)) > 0), end - (rest[end - 1] == "\\")
        )
        part, rest = rest[:end].rstrip(), rest[end:].lstrip("\n ")
        if part.count(FENCE) % 2:
            part, rest = f"{part}\n{FENCE}", f"{FENCE}\n{rest}"
        if part.strip():
            parts.append(part)
    return [*parts, rest] if rest.strip() else parts


def _size(text: str) -> int:
    """In UTF-16 units, which is the stricter way to count."""
    return len(text.encode("utf-16-le", "replace")) // 2
