"""Join raised and lowered text to the word before it: "10^6", "m²", "1st", "CO2", and "250 [^1]" for a footnote."""

import re
from dataclasses import replace

from tedder.core.regex import regex
from tedder.documents.pdf.geometry import Run, Word
from tedder.documents.pdf.hyphens import UNSPACED_SCRIPT
from tedder.documents.runs import placed

_PARTS = regex(r"(\(.*\)|.+?)([.,;:)]*)")
_NOTE = regex(r"(?:\d{1,3}|[a-z])(?:[,–-](?:\d{1,3}|[a-z]))*")
_NO_BASE = regex(r"[$€£¥][\d.,]+\w*$|[^\W\d]{3}\)$")
_FRACTION = regex(r"\d\d? ?[/⁄] ?\d")
_SURE_BASE = regex(r"(?:^|[×x·*])10$|(?:^|[-+−=(\d])[b-z]$")


def join_raised(runs: list[Run]) -> list[Run]:
    return [Run(_joined(run.words, runs)) if len({word.y for word in run.words}) > 1 else run for run in runs]


def _joined(words: list[Word], page: list[Run]) -> list[Word]:
    first, *rest = words
    if _is_raised(first, rest[0]) and first.font.size < 0.9 * rest[0].font.size and (name := _note_name(first.text)):
        first = replace(first, text=f"[^{name}]")  # The footnote itself.
    joined = [first]
    script: Word | None = None
    while rest:
        base, word = joined[-1], rest.pop(0)
        gap = (word.x0 - base.x1) / base.font.size
        if gap < 0.3 and _is_raised(word, base) and (gap < 0.1 or word.font.size < 0.9 * base.font.size):
            while rest and _is_raised(rest[0], base) and rest[0].x0 - word.x1 < 0.4 * base.font.size:
                word = replace(word, text=f"{word.text} {rest[0].text}", x1=rest.pop(0).x1)
            after = rest[0].text if rest else ""
            is_fraction = base.text[-1].isdigit() and _FRACTION.match(word.text + after[:2])
            text = f"{base.text} {word.text}" if is_fraction else _with_raised(base, word.text, page)
        elif gap < 0.12 and _is_lowered(word, base):
            text = base.text + placed(base.text, word.text, "lowered")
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
    name, text = _note_name(mark), placed(base.text, mark.replace(" ", ""), "raised")
    # Elsewhere only the base tells a power from a note. Here the page may have the note.
    may_be_note = name and text[0] not in "²³" and not _SURE_BASE.search(base.text)
    is_named = "(" in mark or "," in mark or (text[0] == "^" and _NO_BASE.search(base.text))
    if (name and is_named) or (may_be_note and _has_footnote(name, base, page)):
        text = f" [^{name}]"
    return base.text + ("™" if text == "TM" else text) + stop


def _note_name(mark: str) -> str:
    """The "1" of "(1)", or nothing if a footnote would not be called so."""
    name = re.sub(r"[ ()\[\]]", "", re.sub(r"\) ?\(", ",", mark))
    return name if _NOTE.fullmatch(name.lower() if "(" in mark else name) else ""


def _has_footnote(name: str, base: Word, page: list[Run]) -> bool:
    """Whether a line further down starts with the name, in smaller type."""
    firsts = (run.words[0] for run in page if run.y > base.y + base.font.size and len(run.text) > 8)
    return any(_note_name(word.text.rstrip(".")) == name and word.font.size < 0.95 * base.font.size for word in firsts)
