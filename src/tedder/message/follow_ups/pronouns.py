"""Say who or what a pronoun stands for."""

import re

from tedder.core.answer import without_markers
from tedder.core.regex import regex
from tedder.message.follow_ups.earlier import AUXILIARY, FIGURE, PREPOSITION, Earlier
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.language import ENGLISH, FUNCTION_WORDS
from tedder.text.versions import versions_in
from tedder.text.word_forms import is_plural, singular

_NAME = rf"(?!(?:{'|'.join([*MONTH_NAMES, *WEEKDAY_NAMES])}|I)\b)[A-ZÀ-Þ][\w-]*"
FULL_NAME = regex(rf"(?<= ){_NAME}(?: {_NAME})*")
NOUN = regex(
    r"\b(?:the|our|my) (?:(?!(?:is|are|was|were|in|on|at|of|for|to|and|do|does|due|\w+ed)\b)[\w-]+ ?){1,2}", re.I
)
_PERSON = regex(r"\b(?:he|she|him|his|her)\b", re.I)
_THING = regex(
    r"\b(?:it(?! takes?\b| from \w)|its|they|them|their)\b|\b(?:that|those|(?<!is )(?<!are )there)(?=\W*$)", re.I
)
_SEVERAL = regex(r"\b(?:they|them|their|(?:those|these)(?! (?:who|that|which|whose)\b)(?: ones)?)\b", re.I)
_ASKING = rf"{AUXILIARY}|{PREPOSITION}|and|so|what|what's|which|who|when|where|how|many|much|often|times|me|all"
_ORDERS = "show|give|tell|list|count|sort"
_OWN_SUBJECT = regex(r"\b(?:each|every) \w|^list \w+ |^(?:which|what) \w+ (?:has|have) (?!$)", re.I)
_DANGLING = regex(
    r"\b(?:of|among|from) (those|these|them)\b(?! (?:who|that|which|with|whose|in|(?!was|has|is)\w+s)\b)"
    r"|\b(those|these)(?=\W*$| (?:is|are|was|were|do|did|have|had)\b)"
    rf"|^\W*(?:(?:{_ASKING}|{_ORDERS}) )*"
    r"(their|them|they|those(?! (?:who|that|which|with|whose|in)\b))\b",
    re.I,
)
_ANTECEDENT = regex(r"[,;.?] |\b(?:and|who|that|which)\b.*\w", re.I)
_OWNED = regex(rf" (.+?)(?= (?:{PREPOSITION}|{AUXILIARY}|per|last|this)\b|\W*$)")
_ASKS_WHO = regex(r"\W*(?:who|which)\b", re.I)


def has_pronoun(question: str) -> bool:
    return any(each.search(question) for each in (_PERSON, _THING, _SEVERAL))


def dangling_pronoun(question: str) -> str | None:
    found = _DANGLING.search(question)
    return found[found.lastindex or 0] if found and not _ANTECEDENT.search(question[1 : found.start()]) else None


def with_referent(question: str, earlier: Earlier) -> str:
    """The question as it is, if no pronoun of it points back."""
    if (several := _SEVERAL.search(question)) and not _PERSON.search(question):
        if _has_own_plural(question, several):
            return question
        if rewritten := _with_several(question, several, earlier):
            return rewritten
        if several[0].lower().startswith(("those", "these")) or question[: several.start()].endswith(" of "):
            return question
    for pronouns, meant in ((_PERSON, _person(earlier)), (_THING, _thing(earlier.question))):
        found = pronouns.search(question)
        if found and meant and not _has_own(before := question[: found.start()]):
            is_owner = found[0].lower() in ("his", "her", "its", "their") and question[found.end() :].strip(" ?.")
            return before + meant + ("'s" if is_owner else "") + question[found.end() :]
    return question


def _has_own(before: str) -> bool:
    """With a name or a noun of its own before it, a pronoun means that."""
    return bool(FULL_NAME.search(before) or NOUN.search(before) or _OWN_SUBJECT.search(before))


def _has_own_plural(question: str, found: re.Match[str]) -> bool:
    before = question[: found.start()]
    if _ANTECEDENT.search(before[1:]):
        return True
    if found[0].lower() == "their":
        return not re.fullmatch(rf"(?i)\W*(?:(?:{_ASKING}|{_ORDERS}|the|total|sum|average) )*", before)
    if re.search(r"\b(?:of|among|for|from) $", before) or re.fullmatch(rf"(?i)how many \w+ {AUXILIARY} ", before):
        return False
    words = [each for each in before.lower().split() if each not in FUNCTION_WORDS[ENGLISH] and each != "what's"]
    is_asked_for = re.fullmatch(rf"(?i)(?:which|what) \w+ {AUXILIARY} ", before)
    return not is_asked_for and (_has_own(before) or any(map(is_plural, words)))


def _with_several(question: str, found: re.Match[str], earlier: Earlier) -> str | None:
    before, after = question[: found.start()], question[found.end() :]
    noun = re.match(r" ([a-z]+s)\b", after) if found[0].lower() in ("those", "these") else None
    if noun and noun[1] not in FUNCTION_WORDS[ENGLISH]:
        after = after[noun.end() :]
    else:
        noun = None
    is_figure = FIGURE.search(earlier.question) or re.match(r"\W?\d", earlier.answer) or "Query: " in earlier.answer
    if earlier.is_ranking:  # Said again, its ranking would apply after the new conditions.
        meant = " or ".join(earlier.names())
    elif noun and singular(noun[1]) not in earlier.question.lower():
        meant = "" if earlier.things() or not is_figure else earlier.rows(noun[1]) or ""
    else:
        meant = (earlier.rows() if is_figure else earlier.things()) or ""
    if not meant:
        return None
    if found[0].lower() == "their" and (owned := _OWNED.match(after)):
        return f"{before}the {owned[1]} of {meant}{after[owned.end() :]}"
    return before + meant + after


def _person(earlier: Earlier) -> str | None:
    """The one whom the last answer gave, or else the one who was asked about."""
    if _ASKS_WHO.match(earlier.question) and not re.fullmatch(
        rf"Who (?:is|was) {_NAME}(?: {_NAME})*\W*", earlier.question
    ):
        given = next((line for line in without_markers(earlier.answer).split("\n") if not line.endswith(":")), "")
        names = [each for each in FULL_NAME.findall(f" {given}") if each.casefold() not in FUNCTION_WORDS[ENGLISH]]
        if name := next((each for each in names if each not in earlier.question), None):
            return re.sub("^The ", "the ", name)
        if noun := NOUN.fullmatch(given.replace("*", "").strip(" .")):
            return noun[0][0].lower() + noun[0][1:]
    return _name_in(earlier.question)


def _thing(earlier: str) -> str | None:
    if versions := versions_in(earlier, only_sure=True):
        return "version " + ".".join(map(str, versions[-1]))
    noun = NOUN.search(earlier)
    return _name_in(earlier) or (noun[0].strip() if noun else None)


def _name_in(question: str) -> str | None:
    found = FULL_NAME.search(question)
    return found[0] if found else None
