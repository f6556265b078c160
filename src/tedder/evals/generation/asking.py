"""Turn a clause into the questions that a person would ask: when, how much, how many, how often, where and who."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.evals.generation.clauses import DATE, DETERMINERS, PREPOSITIONS, YEAR, Clause, head_of
from tedder.evals.generation.verbs import BE, FORMS, OF_AGENTS, PARTICIPLES, is_participle
from tedder.text.english import BELOW_TWENTY, MONTH_NAMES, TENS, WEEKDAY_NAMES
from tedder.text.word_forms import is_doer, is_plural

SUBJECT = "\0"
MOST_WORDS_BESIDE = 8
_WORD_OF_NAME = r"[A-ZÀ-Þ](?:\.|[\w'’&-]*)"
NAME = rf"{_WORD_OF_NAME}(?: (?:(?:of|de|van|von|der|&) )?{_WORD_OF_NAME})*"
_NUMBER = rf"(?:\d+(?:,\d{{3}})*(?:\.\d+)?|{'|'.join([*BELOW_TWENTY[2:], *TENS])})(?: (?:thousand|million|billion))?"
_ABOUT = r"(?:(?:about|around|approximately|roughly|nearly|almost|over|more than|up to|at least|at most) )?"
_MONEY = rf"(?:(?:US)?[$€£]|(?:USD|EUR|GBP) ){_NUMBER}|{_NUMBER} (?:euros|dollars|USD|EUR|GBP)"
_PERCENT = rf"{_NUMBER}(?: ?%| percent| per cent)"
_CALENDAR = "|".join([*MONTH_NAMES, *WEEKDAY_NAMES])
_CLOCK = r"\d{1,2}(?::\d\d)? ?(?:[ap]\.?m|[AP]M)|\d{1,2}:\d\d(?: UTC)?|noon|midnight"
_SPANS = r"(?:business |working |calendar )?(?:second|minute|hour|day|week|month|year)s?"
_ENDS = rf"(?=$| (?:{'|'.join(sorted(PREPOSITIONS - {'of', 'to', 'through', 'until', 'between'}))}|each|every|an?)\b)"
_TIME = regex(rf"\b(in|on|at|by|until|since) ({DATE}|{_CLOCK}|(?:{'|'.join(WEEKDAY_NAMES)})s?){_ENDS}(?! (?:at|on) \d)")
_OFTEN = regex(rf"\b(?:every (?:{_NUMBER} )?{_SPANS}|(?:once|twice|{_NUMBER} times) (?:a|per) {_SPANS}){_ENDS}")
_LEAD = r"(?:^|\b(for|within|after|in|with|by|to|at|into|from) )"
_SUM = regex(rf"{_LEAD}({_ABOUT}(?:{_MONEY}|{_PERCENT})){_ENDS}")
_COUNT = regex(rf"{_LEAD}({_ABOUT}(?!{YEAR}\b){_NUMBER}) ((?:[a-z-]+ ){{0,2}}?[a-z]+(?:s|ple|staff|men))\b(?!['’])")
_OF = regex(rf" of(?: [a-z-]+){{1,3}}?{_ENDS}")
_AGENT = regex(rf"\bby ((?:the )?{NAME}(?: and {NAME})?){_ENDS}")
_PLACE = regex(rf"(?:in|at) ((?:the )?{NAME}){_ENDS}")
_PLACED = ("located", "based", "born", "held", "headquartered", "situated", "stored", "kept", "hosted", "buried")
_ROLES = ("head", "lead", "chair", "contact", "chief", "president", "CEO", "CTO", "CFO")
_POINTS_AWAY = regex(
    r"\b(?:this|these|those|that|such|it|them|him|there|here|again|same|following|previous|above|below|later|earlier"
    r"|respectively|ago|another|other|more|further|additional|when|and)\b"
)

_OF_A_PROGRAM = "flag|option|command|setting|argument|key|field|(?:environment )?variable"
_MEANS = rf"(?:the )?`(?P<means>[^`]{{2,50}})`(?: (?:{_OF_A_PROGRAM}))?"
_AIM = r"(?P<aim>[a-z]+(?: [^\s,;:()\[\]]+){2,13}?)"
_INSTRUCTIONS = [
    regex(rf"To {_AIM}, (?:use|run|set|pass|add|provide|call) {_MEANS}[.:]"),
    regex(rf"(?:Use|Run|Set|Pass|Add|Call) {_MEANS} to {_AIM}[.:]"),
    regex(rf"{_MEANS} (?:can be|may be|is) used to {_AIM}[.:]", re.IGNORECASE),
]
HOW = "How do I "


class Asking(NamedTuple):
    """``form`` is the question, with SUBJECT in its subject's place."""

    form: str
    answer: str
    wants: str
    """A time, an amount, a name, a place or a means."""


def askings(clause: Clause) -> Iterator[Asking]:
    if _POINTS_AWAY.search(clause.opening.lower()) or re.search(
        r"\b(?:he|she|they|his|her|its|their)\b", clause.opening
    ):
        return
    dated = re.fullmatch(rf"(?:In|On) ({DATE})", clause.opening)
    if dated and clause.verb and clause.rest and not clause.tail and not _TIME.search(clause.rest):
        yield from _asked(clause, "when", clause.rest, "", dated[1], "time", opening="")
    yield from _times(clause)
    yield from _amounts(clause)
    yield from _names(clause)


def how_to(sentence: str) -> Asking | None:
    """From a manual's "To do this, use `that`"."""
    found = next(filter(None, (each.fullmatch(sentence) for each in _INSTRUCTIONS)), None)
    if (
        not found
        or _POINTS_AWAY.search(found["aim"])
        or re.search(r"\b(?:instead|so|they|its|their)\b|^`", found["aim"])
    ):
        return None
    aim = re.sub(r"\byou\b", "I", re.sub(r"\byour\b", "my", found["aim"]))
    return Asking(f"{HOW}{aim}?", found["means"], "means")


def agent_question(clause: Clause) -> tuple[str, str] | None:
    """For "Ann Lee leads the project": the question for its subject, and words that describe that subject."""
    said = next((word for word, form in FORMS.items() if form == (clause.verb, clause.helper)), None)
    is_person = re.fullmatch(rf"{_WORD_OF_NAME} {_WORD_OF_NAME}", clause.subject) and not clause.subject.startswith(
        "The"
    )
    if not (said and is_person and clause.verb in OF_AGENTS and clause.helper != "do" and not clause.opening):
        return None
    if not _is_simple(clause.rest) or re.match(r"an? |in |as |to |for |with ", clause.rest) or clause.tail:
        return None
    if len(clause.rest.split()) < 2 or re.search(r"\b(?:his|her|its|their)\b", clause.rest):
        return None
    return f"Who {said} {clause.rest}?", f"the person who {said} {clause.rest}"


def _times(clause: Clause) -> Iterator[Asking]:
    if len(times := list(_TIME.finditer(clause.rest))) == 1 and len(re.findall(YEAR, clause.rest)) < 2:
        found = times[0]
        before, after = _beside(clause, found)
        asking = "when" if found[1] in ("in", "on", "at") else f"{found[1]} when"
        is_vague = found[2] in MONTH_NAMES and clause.helper in ("did", "was", "were")
        is_vague = is_vague or bool(re.search(r"\b(?:until|since|after|before|during)\b", before))
        if (clause.verb or not before) and not is_vague and not re.match(r"In \d|On ", clause.opening):
            yield from _asked(clause, asking, before, after, found[2], "time")
    if (
        (found_often := _OFTEN.search(clause.rest))
        and clause.verb
        and not re.search(r"\d", _OFTEN.sub("", clause.rest))
    ):
        yield from _asked(clause, "how often", *_beside(clause, found_often), found_often[0], "amount")


def _amounts(clause: Clause) -> Iterator[Asking]:
    if found := _SUM.search(clause.rest):
        before, after = _beside(clause, found)
        is_percent = re.search(_PERCENT, found[2])
        if not clause.verb and not found.start() and not found[1]:
            yield from _asked(clause, "what" if is_percent else "how much", "", after, found[2], "amount")
        elif clause.verb and found[1] in ("for", "by", "to", "at", None):
            asking = f"{found[1] or ''} {'what percentage' if is_percent else 'how much'}".strip()
            yield from _asked(clause, asking, before, after, found[2], "amount")
    elif found := _COUNT.search(clause.rest):
        before, after = _beside(clause, found)
        noun, words = found[3], found[3].split()
        if set(words) & (PREPOSITIONS | DETERMINERS | {"and"}) or not (is_plural(words[-1]) or words[-1] == "staff"):
            return
        if more := _OF.match(f" {after}"):
            noun, after = noun + more[0], after[more.end() :].strip()
        if not re.match(_ENDS, f" {after}".rstrip()) or words[-1] == "times":
            return
        if not clause.verb and not found.start() and not found[1] and clause.subject.startswith(("The ", "Our ")):
            if not after or re.fullmatch(r"(?:per|an?) \w+|for .*", after):
                yield from _asked(clause, "what", "", after, f"{found[2]} {noun}", "amount")
        elif clause.verb and not re.fullmatch(r"(?:after|before|from|into) .*", after if not found[1] else ""):
            yield from _asked(clause, f"{found[1] or ''} how many {noun}".strip(), before, after, found[2], "amount")


def _names(clause: Clause) -> Iterator[Asking]:
    last = clause.verb.rpartition(" ")[2]
    goes_on = re.match(r", (?:[A-Z]|and )", clause.tail)
    if PARTICIPLES.get(last) in OF_AGENTS and clause.helper not in ("do", "did", "does") and not goes_on:
        found = _AGENT.search(clause.rest)
        if found and not re.fullmatch(DATE, found[1]) and found[1] not in WEEKDAY_NAMES:
            before, after = _beside(clause, found)
            if (not before or _TIME.fullmatch(before)) and (not after or _TIME.fullmatch(after) or _OFTEN.match(after)):
                yield from _asked(clause, "who", "by", "", found[1], "name")
    if last in _PLACED and (found := _PLACE.match(clause.rest)) and not _TIME.match(clause.rest):
        after = _beside(clause, found)[1]
        if not after or _TIME.fullmatch(after):
            yield from _asked(clause, "where", "", after, found[1], "place")
    is_defined = clause.helper in BE and not clause.verb and clause.subject.startswith(("The ", "Our "))
    if is_defined and re.fullmatch(rf"{_WORD_OF_NAME} {NAME}", clause.rest) and not goes_on:
        head = head_of(clause.subject)
        if head.islower() or head in _ROLES:
            is_person = head in _ROLES or is_doer(head)
            yield from _asked(clause, "who" if is_person else "what", "", "", clause.rest, "name")


def _beside(clause: Clause, found: re.Match[str]) -> tuple[str, str]:
    return clause.rest[: found.start()].strip(), clause.rest[found.end() :].strip()


def _is_simple(text: str) -> bool:
    """A further verb may be what the answer belongs to."""
    words = text.split()
    has_verb = any(
        (is_participle(word) or (word.endswith("ing") and word.islower())) and before not in DETERMINERS | {"of"}
        for before, word in zip(["", *words], words, strict=False)
    )
    has_infinitive = re.search(r"\bto (?!the |an? |our |[A-Z\d$€£])", text)
    return len(words) <= MOST_WORDS_BESIDE and not (has_verb or has_infinitive or _POINTS_AWAY.search(text))


def _asked(
    clause: Clause, asking: str, before: str, after: str, answer: str, wants: str, opening: str | None = None
) -> Iterator[Asking]:
    is_list = not after and wants != "place" and re.match(rf", (?:and |[\d$€£]|{_CALENDAR})", clause.tail)
    is_cut = clause.tail.startswith(("which", "who", "where", ":", "–")) and bool(after)
    dangles = before != "by" and f"{before} {after}".split()[-1:] and f"{before} {after}".split()[-1] in PREPOSITIONS
    is_list = is_list or (bool(after) and wants == "amount" and re.match(rf", {NAME}(?:,| and) ", clause.tail))
    is_range = wants == "amount" and before[-1:].isdigit()
    is_bare = clause.verb == "take" and not (before or after) and " " not in clause.subject
    if is_list or is_cut or is_range or is_bare or dangles or not (_is_simple(before) and _is_simple(after)):
        return
    opening = clause.opening if opening is None else opening
    parts = [f"{opening}," if opening else "", asking, clause.helper, SUBJECT, clause.verb, before, after]
    form = " ".join(filter(None, parts))
    yield Asking(f"{form[0].upper()}{form[1:]}?", answer, wants)
