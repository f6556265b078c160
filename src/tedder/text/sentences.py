"""Find the sentences of English and German text."""

import re
from itertools import pairwise

from tedder.core.regex import regex

Span = tuple[int, int]

_END = regex(r"""(?<![.!?…])([.!?…]++)["'”’“»«)\]*_]*(?:\[[\w ]{1,20}\])*(?=\s)|[。！？]""")
_NEXT = regex(r"""\s+["'“‘„»«(\[*_]*(\w*)""")
_LAST_WORD = regex(r"[\w.]*$")
# A short "Name: value" line is a sentence of its own, even without a full stop.
_FIELD_LINE = regex(r"^[A-Z]\w+(?: \w+)?: [^\n]{1,40}[^\s,;](?=\n[A-Z])", re.MULTILINE)
_LIST_ITEM = regex(r"\n(?=[ \t]*(?:[-*+•]|\d{1,3}[.)])\s)")
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sr jr rev gen col lt sgt capt gov sen rep hon mt ft vs no nos fig figs eq vol pp
    ch sec art approx dept est inc ltd co corp al cf ca jan feb mar apr jun jul aug sep sept oct nov dec
    bzw ggf evtl inkl zzgl vgl sog nr str abs abb tel mio mrd jh chr hl geb gest engl lat okt dez""".split()
)
# After one of these words, "Ltd." or "plan B." did end a sentence.
_OPENERS = frozenset("The This These It We They He She In However Der Die Das Es Er Wir".split())
_BEFORE_ORDINAL = regex(r"(?:\b(?:am|im|vom|zu[mr]|de[mnrs]|die|das|bis|ab|seit|und)\s+|^\W*)$", re.I)


def sentence_spans(text: str) -> list[Span]:
    """The start and end of each sentence or list item, without the white space around it."""
    ends = {match.end() for match in _END.finditer(text) if _ends_sentence(text, match)}
    ends.update(match.start() for match in _LIST_ITEM.finditer(text))
    ends.update(match.end() for match in _FIELD_LINE.finditer(text))
    cuts = [0, *sorted(ends), len(text)]
    return [span for span in (trim(text, *cut) for cut in pairwise(cuts)) if span[0] < span[1]]


def line_spans(text: str) -> list[Span]:
    """The start and end of each line that is not blank."""
    return [trim(text, *match.span()) for match in re.finditer(r"[^\n]+", text) if not match[0].isspace()]


def trim(text: str, start: int, end: int) -> Span:
    """The span without its leading and trailing white space."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    following = _NEXT.match(text, end.end())
    if end[1] is None or following is None:
        return True
    if following[1][:1].islower():
        # Text typed all in lower case has sentences too, but `"Why?" she said` is one.
        return end[0] == "." and text[max(0, end.start() - 80) : end.end() + 80].islower()
    if end[0] != ".":
        return True
    before = text[max(0, end.start() - 24) : end.start()]
    word = _LAST_WORD.search(before)[0]  # type: ignore[index]
    if word.isdecimal() and len(word) <= 2:
        return not _is_ordinal(before.removesuffix(word).rpartition("\n")[2])
    if following[1] in _OPENERS:
        return True
    initials = all(len(part) == 1 and part.isalpha() for part in word.split("."))
    return not initials and word.lower() not in _ABBREVIATIONS


def _is_ordinal(before: str) -> bool:
    """Whether a number before a full stop opens a list item or is a German ordinal ("am 3. Mai")."""
    return _BEFORE_ORDINAL.search(before) is not None
