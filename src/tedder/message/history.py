"""Earlier turns as plain text, and what a follow-up takes over from them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from tedder.core.answer import without_markers
from tedder.core.errors import UsageError
from tedder.message.typos import tidied
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.language import ENGLISH, FUNCTION_WORDS

_ELLIPSIS = re.compile(r"(?:(?:and )?(?:what|how) about|and|same for|und) (?P<new>.+?)[?.! ]*", re.I)
_ASKS = re.compile(r"(?:who|whom|whose|what|which|when|where|why|how|is|are|was|were|do|does|did|can)\b", re.I)
_PERSON = re.compile(r"\b(?:he|she|him|his|her)\b", re.I)
_THING = re.compile(r"\b(?:it|its|they|them|their)\b|\b(?:that|those|(?<!is )(?<!are )there)(?=\W*$)", re.I)
_TIMES = "|".join([*MONTH_NAMES, *WEEKDAY_NAMES])
_NAME = rf"(?!(?:{_TIMES}|I)\b)[A-ZÀ-Þ][\w-]*"
_FULL_NAME = re.compile(rf"(?<= ){_NAME}(?: {_NAME})*")
_KINDS = [
    re.compile(rf"\b(?:{'|'.join(MONTH_NAMES)})\b", re.I),
    re.compile(rf"\b(?:{'|'.join(WEEKDAY_NAMES)})s?\b", re.I),
    re.compile(r"\b(?:19|20)\d\d\b"),
    re.compile(r"\b\d+(?:[.,]\d+)*\b"),
    _FULL_NAME,
]
_NOUN = re.compile(
    r"\b(?:the|our|my) (?:(?!(?:is|are|was|were|in|on|at|of|for|to|and|do|does|due|\w+ed)\b)[\w-]+ ?){1,2}", re.I
)
_QUALITY = re.compile(r"\b(?:is|are|was|were) (?!there\b)([a-z]+)\W*$")
_PREPOSITION = re.compile(r"(?:in|on|at|for|to|from|by|with|before|after|since|during|over|under) ", re.I)
_AROUND_A_VALUE = re.compile(r"^(?:(?:in|for|at|the) )+| ones?$", re.I)


_DANGLING = re.compile(
    r"\b(?:of|among|from) (those|these|them)\b(?! (?:who|that|which|with|whose|in|\w+s)\b)"
    r"|\b(those|these)(?=\W*$| (?:is|are|was|were|do|did|have|had)\b)"
    r"|^\W*(?:(?:and|what|what's|is|was|are|were|show|give|list|me) )*(their|them)\b",
    re.I,
)
_ANTECEDENT = re.compile(r"[,;.?] |\b(?:and|who|that|which)\b.*\w", re.I)
EXCHANGES_KEPT = 20
LONGEST_LEANT_ON = 2000
LINKED_BACK = 6
"""A chain of follow-ups is followed through this many exchanges."""


class Exchange(NamedTuple):
    """One earlier turn."""

    question: str
    answer: str
    trace: str = ""
    """Where it is known, the exchange is left out once it has been forgotten."""


History = Iterable[Mapping[str, str] | Sequence[str]]


def exchanges_of(history: History) -> list[Exchange]:
    """The last of some turns, each given as ``{question, answer}`` or as a pair."""
    exchanges = []
    for each in history if isinstance(history, Iterable) else [history]:
        parts = [each.get("question"), each.get("answer", "")] if isinstance(each, Mapping) else each
        if not (isinstance(parts, list | tuple) and len(parts) in (2, 3) and all(isinstance(it, str) for it in parts)):
            raise UsageError('history must list the earlier turns, each as {"question": "...", "answer": "..."}.')
        exchanges.append(Exchange(*map(str, parts)))
    return exchanges[-EXCHANGES_KEPT:]


ValuesLike = Callable[[str, str], list[str]]
"""From a value and a question, to the values that stand in the same field of a table."""


def standalone(question: str, history: Sequence[Exchange], values_like: ValuesLike | None = None) -> str:
    """The question as it is, unless it leans on the last exchange."""
    if not history or not any(each.search(question) for each in (_ELLIPSIS, _PERSON, _THING)):
        return question
    *before, last = history[-LINKED_BACK:]
    if len(last.question) > LONGEST_LEANT_ON:
        return question
    return _resolved(question, standalone(tidied(last.question), before, values_like), last.answer, values_like)


def dangling_reference(question: str) -> str | None:
    found = _DANGLING.search(question)
    return found[found.lastindex or 0] if found and not _ANTECEDENT.search(question[1 : found.start()]) else None


def _resolved(question: str, earlier: str, answer: str, values_like: ValuesLike | None) -> str:
    if elliptic := _ELLIPSIS.fullmatch(question):
        if not _ASKS.match(elliptic["new"]):
            by_table = values_like and _value_swapped(earlier, elliptic["new"], values_like)
            return by_table or _swapped(earlier, elliptic["new"])
        question = f"{elliptic['new']}?"
    for pronouns, meant in ((_PERSON, _person(earlier, answer)), (_THING, _thing(earlier))):
        found = pronouns.search(question)
        # With a name or a noun of its own before it, the pronoun means that.
        if found and meant and not (_FULL_NAME.search(before := question[: found.start()]) or _NOUN.search(before)):
            is_owner = found[0].lower() in ("his", "her", "its", "their") and question[found.end() :].strip(" ?.")
            return before + meant + ("'s" if is_owner else "") + question[found.end() :]
    return question


def _value_swapped(earlier: str, new: str, values_like: ValuesLike) -> str | None:
    """After "how many red kayaks", "and blue" replaces "red", since one field holds both."""
    value = _AROUND_A_VALUE.sub("", new)
    if _KINDS[0].search(value) or not value.replace(" ", "").replace("-", "").isalnum() or value.isdecimal():
        return None
    asked = earlier.casefold()
    held = {each for each in values_like(value, earlier) if len(each) > 1 and each.casefold() in asked}
    for old in sorted(held, key=lambda each: (-len(each), each)):
        is_word = old.casefold() not in FUNCTION_WORDS[ENGLISH] and old.casefold() != value.casefold()
        if is_word and (found := re.search(rf"(?<![\w-]){re.escape(old)}(?:e?s)?(?![\w-])", earlier, re.IGNORECASE)):
            return earlier[: found.start()] + value + earlier[found.end() :]
    return None


def _swapped(earlier: str, new: str) -> str:
    """The earlier question, with the new month, number or name in place of its own."""
    changed = earlier
    for kind in _KINDS:
        given, old = kind.search(f" {new}"), list(kind.finditer(changed))
        if given and old:
            changed = changed[: old[-1].start()] + given[0] + changed[old[-1].end() :]
            new = new.replace(given[0], "")
    if changed != earlier:
        return changed
    if new.isalpha() and (quality := _QUALITY.search(earlier)):
        return earlier[: quality.start(1)] + new + earlier[quality.end(1) :]
    if not _PREPOSITION.match(new) and (noun := _NOUN.search(earlier)):
        return earlier.replace(noun[0].strip(), new, 1)
    return f"{earlier.rstrip('?.! ')} {new}?"


def _person(earlier: str, answer: str) -> str | None:
    """The one whom the last answer gave, or else the one who was asked about."""
    if re.match(r"\W*(?:who|which)\b", earlier, re.I):
        lines = without_markers(answer[:LONGEST_LEANT_ON]).split("\n")
        given = next((line for line in lines if not line.endswith(":")), "")
        names = [each for each in _FULL_NAME.findall(f" {given}") if each.casefold() not in FUNCTION_WORDS[ENGLISH]]
        if name := next((each for each in names if each not in earlier), None):
            return re.sub("^The ", "the ", name)
    return _name_in(earlier)


def _thing(earlier: str) -> str | None:
    noun = _NOUN.search(earlier)
    return _name_in(earlier) or (noun[0].strip() if noun else None)


def _name_in(question: str) -> str | None:
    found = _FULL_NAME.search(question)
    return found[0] if found else None
