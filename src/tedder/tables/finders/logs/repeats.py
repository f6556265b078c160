"""Lines such as "message repeated 5 times", which stand for several entries."""

import re

from tedder.core.regex import regex
from tedder.tables.finders.logs.entries import Entries

NOTE = 'A line such as "message repeated 5 times" counts 5 times, unless lines are counted.'
_MOST_ADDED = 1_000_000
_TIMES = (
    r"(?:repeated|repeats|occurred|occurs) (?:x ?)?(\d[\d,]{0,11}|once|twice)(?: ?x| (?:more |additional )?times?)?"
)
_QUOTING = regex(rf"message {_TIMES}: \[? ?(.*?)(?: ?\])?\s*$", re.IGNORECASE)
_OF_THE_LAST = regex(
    rf"(?:\b(?:last|previous|above|prior) |(?<=[\]:] ))(?:log )?(?:message|line|entry) (?:was )?{_TIMES}\W*$", re.I
)
_OF_ITSELF = regex(rf"[(\[](?:message )?{_TIMES}[^()\[\]]{{0,40}}[)\]]\s*$", re.IGNORECASE)
_UNCLEAR = regex(r"\b(?:message|line|entry) (?:was )?repeat\w+ \d|similar (?:log )?(?:message|line)s? suppressed", re.I)
_HINT = regex(r"[Rr]epeat|REPEAT|occur|uppressed")


def unfold(entries: Entries) -> tuple[list[bool], str | None]:
    """Give each repetition an entry. Returns which entries were added, or nothing if none was, and any doubt."""
    marked = {row for row, text in enumerate(entries.texts) if _HINT.search(text)}
    rows: list[int] = []
    added: list[bool] = []
    doubts = []
    for row in range(len(entries.texts)) if marked else ():
        times, of_last, is_clear = _read(entries, row) if row in marked else (1, 0, True)
        if len(rows) - row + times + of_last > _MOST_ADDED or (of_last and not times and not rows):
            times, of_last, is_clear = 1, 0, False
        if not is_clear:
            doubts.append(
                f"line {entries.lines[row]} speaks of repeated messages, and it is not clear how to count them"
            )
        if not times:
            entries.left_out.append(entries.texts[row])
        rows += [row] * times
        rows += rows[-1:] * of_last
        added += [False] * min(1, times) + [True] * (max(0, times - 1) + of_last)
    if len(rows) and rows != list(range(len(entries.texts))):
        entries.keep(rows)
    return added if any(added) else [], next(iter(doubts), None)


def said_once(text: str) -> str:
    """An entry that was unfolded already, as it would be with no repetition."""
    if not _HINT.search(text):
        return text
    lines = (line for line in text.split("\n") if not _OF_THE_LAST.search(line))
    return "\n".join(_OF_ITSELF.sub("", _QUOTING.sub(r"\2", line)) for line in lines) or text


def _read(entries: Entries, row: int) -> tuple[int, int, bool]:
    """How often an entry stands for itself, how often it repeats the last one, and whether that is certain."""
    first, *rest = entries.texts[row].split("\n")
    below = sum(_number(found[1]) for line in rest if (found := _OF_THE_LAST.search(line)))
    if below:
        entries.continuations[row] = [line for line in entries.continuations[row] if not _OF_THE_LAST.search(line)]
    if found := _QUOTING.search(first):
        entries.messages[row] = found[2]
        return max(1, _number(found[1])), below, True
    if found := _OF_THE_LAST.search(first):
        return 0, _number(found[1]) + below, True
    if found := _OF_ITSELF.search(first):  # Programs differ in whether the count includes the line itself.
        entries.messages[row] = _OF_ITSELF.sub("", entries.messages[row]).rstrip()
        has_more = "more" in found[0] or "additional" in found[0]
        return max(1, _number(found[1]) + has_more), below, has_more
    return 1, below, not _UNCLEAR.search(first)


def _number(text: str) -> int:
    return {"once": 1, "twice": 2}.get(text.lower()) or int(text.replace(",", ""))
