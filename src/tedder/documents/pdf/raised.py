"""Join raised and lowered text to the word before it: "10^6", "m²", "1st", "CO2", and "250 [1]" for a footnote."""

import re
from dataclasses import replace

from tedder.documents.pdf.geometry import Run, Word
from tedder.documents.pdf.hyphens import UNSPACED_SCRIPT

_PARTS = re.compile(r"(\(.*\)|.+?)([.,;:)]*)")
_NOTE = re.compile(r"(?:\d{1,3}|[a-z])(?:[,–-] ?(?:\d{1,3}|[a-z]))*")
_OWN_BRACKETS = re.compile(r"[(\[].*[)\]]|\w{1,2}\)")
_ORDINAL = re.compile(r"(?i:st|nd|rd|th|er|re|ère|e|ème|o|d)")
_LENGTH = re.compile(r"(?:^|[\d/(])(?:[kcdmµμn]?m|ft|in|mi|yd|/s)$")
_BASE = re.compile(r"(?:(?:^|[^\w$€£¥.,])(?:\d{1,3}|\d\.\d+)|\dx10|(?:^|[\W\d])[^\W\d]|[-+−/]\w+\))$")
_SURE_BASE = re.compile(r"(?:^|[×x·*])10$|(?:^|[-+−=(\d])[b-z]$")
_EXPONENT = re.compile(r"[-−–+]\d+(?:\.\d+)?|\d*[^\W\d_a-d]|.+[-+−/.=].+")


def join_raised(runs: list[Run]) -> list[Run]:
    return [Run(_joined(run.words, runs)) if len({word.y for word in run.words}) > 1 else run for run in runs]


def _joined(words: list[Word], page: list[Run]) -> list[Word]:
    first, *rest = words
    if _is_raised(first, rest[0]) and first.font.size < 0.9 * rest[0].font.size and _NOTE.fullmatch(first.text):
        first = replace(first, text=f"[{first.text}]")  # The footnote itself.
    joined = [first]
    script: Word | None = None
    while rest:
        base, word = joined[-1], rest.pop(0)
        gap = (word.x0 - base.x1) / base.font.size
        if gap < 0.3 and _is_raised(word, base) and (gap < 0.1 or word.font.size < 0.9 * base.font.size):
            while rest and _is_raised(rest[0], base) and rest[0].x0 - word.x1 < 0.4 * base.font.size:
                word = replace(word, text=f"{word.text} {rest[0].text}", x1=rest.pop(0).x1)
            text = _with_raised(base, word.text, page)
        elif gap < 0.12 and _is_lowered(word, base):
            text = base.text + ("_" if base.text[-1].isdigit() else "") + word.text
        elif script and gap < 0.12 and _goes_on(word, after_raised=_is_raised(script, base)):
            text = base.text + word.text
        else:
            joined.append(word)
            script = None
            continue
        joined[-1], script = replace(base, text=text, x1=max(base.x1, word.x1)), word
    return joined


def _goes_on(word: Word, after_raised: bool) -> bool:
    """Whether what touches a script belongs to the same word, as in "H2O" and "x^2+y"."""
    first = word.text[0]
    return not first.isalnum() or bool(UNSPACED_SCRIPT.match(first)) or (first.isalpha() and not after_raised)


def _is_raised(word: Word, base: Word) -> bool:
    return word.font.size <= base.font.size and 0.18 < (base.y - word.y) / base.font.size < 0.7


def _is_lowered(word: Word, base: Word) -> bool:
    return word.font.size < 0.9 * base.font.size and 0.08 < (word.y - base.y) / base.font.size < 0.55


def _with_raised(base: Word, raised: str, page: list[Run]) -> str:
    mark, stop = match.groups() if (match := _PARTS.fullmatch(raised)) else (raised, "")
    text = base.text
    if _OWN_BRACKETS.fullmatch(raised) or _OWN_BRACKETS.fullmatch(mark):
        return f"{text} {raised}"
    if mark in ("2", "3") and _LENGTH.search(text) and text != "in":
        return text + "²³"[mark == "3"] + stop
    mark = mark.replace(" ", "")
    is_note = bool(_NOTE.fullmatch(mark))
    if not (is_note and _has_footnote(mark, base, page) and not _SURE_BASE.search(text)):
        if text[-1].isdigit() and _ORDINAL.fullmatch(mark):
            return text + raised
        is_power = _BASE.search(text) and mark != "1" and (mark.isdigit() or _EXPONENT.fullmatch(mark))
        if is_power or re.fullmatch(r"[-−–]\d+|[i-z]", mark):
            return f"{text}^{mark}{stop}" if re.fullmatch(r"[-−–+]?[\w.]+", mark) else f"{text}^({mark}){stop}"
    if is_note:
        return f"{text} [{mark}]{stop}"
    if mark == "TM":
        return f"{text}™{stop}"
    return f"{text} {raised}" if raised[0].isalnum() and not _ORDINAL.fullmatch(mark) else text + raised


def _has_footnote(mark: str, base: Word, page: list[Run]) -> bool:
    """Whether a line further down starts with the mark, in smaller type."""
    firsts = (run.words[0] for run in page if run.y > base.y + base.font.size and len(run.text) > 8)
    return any(word.text.strip("().") == mark and word.font.size < 0.95 * base.font.size for word in firsts)
