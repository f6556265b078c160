"""Tell a question about every item ("how many of these reviews complain?") from one about a fact."""

import re
from pathlib import PurePath

from tedder.core.regex import regex
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.text.word_forms import plain_words, root

_SHARE = r"what (?:share|percent(?:age)?|proportion|fraction)"
_TEXTS = (
    "reviews|comments|e-?mails|mails|messages|tickets|entries|documents|docs|files|notes|responses|replies|posts"
    "|reports|complaints|letters|contracts|paragraphs|passages|rows|records|transcripts|articles|issues|pdfs|answers"
)
_PEOPLE = "customers|reviewers|respondents|people|users|guests"
_MOODS = "positive|negative|neutral|angry|(?:un)?happy|(?:dis)?satisfied|critical|rude|polite|favou?rable|spam|urgent"
_OPINION = regex(rf"\b(?:complain|prais|critici|mention|recommend|dislike|thank|(?:{_MOODS})\b)", re.I)
"""What people do in a text. That they "speak French" or "report to Anna" is a fact about them."""
_SAYING = (
    r"(?:complain|praise|critici[sz]e|talk|speak|discuss|describe|express|ask|request|say|sound|seem|recommend|suggest"
    r"|report|mention|concern|deal|refer|like|love|dislike|threaten|thank|apologi[sz]e|indicate|raise)(?:e?d)?\b"
    rf"|(?:are|were) (?:not )?(?:about|{_MOODS}|complain|related|talking|asking)"
    r"|(?:have|has|contain|include) (?:an? )?(?:complaint|praise|criticism)"
)
_ABOUT_MANY = regex(
    rf"(?:how many|{_SHARE}|which|count|(?:list|find|show)(?: me)?(?: all| every|(?= the \S+ (?:that|which|who) ))) "
    r"(?P<of>of )?(?:all )?(?:(?P<pointer>these|those)|the|my|our)? ?"
    rf"(?:[\w-]+ )??(?P<noun>(?:{_TEXTS}|{_PEOPLE})\b|[\w-]+s\b) (?:(?:in|from) \S+(?: \S+)?? )??(?:that |which |who )?"
    rf"(?P<rest>(?P<saying>(?:(?:do|did) ?n[o']t |never |also )?(?:{_SAYING})).*|(?!in |from ).+)",
    re.I | re.S,
)
_REWORDINGS = [
    (regex(pattern, re.I), plain)
    for pattern, plain in [
        (r"^(?:please,? |(?:can|could) you (?:please )?|tell me,? |do you know |i want to know )+", ""),
        (rf"^(?:out )?of ([^,]{{1,60}}), (how many|which|{_SHARE}) ", r"\2 of \1 "),
        (rf"^how many ({_MOODS}) (\w+) (?:are there|do (?:we|I) have)\b", r"how many \2 are \1"),
    ]
]
_OF_SOMEONE_ELSE = regex(r"(?:do|does|did|can|could|must|should|may|will|would|are there|is)\b(?! ?n[o']t)", re.I)
_MANY = regex(rf"\b(?:how many|how often|{_SHARE}|count|number of|which of|every|all|wie ?viele|welche der)\b", re.I)
_FILES = regex(r"documents|docs|files|pdfs|contracts|articles|reports|letters|transcripts", re.I)


def may_need_scan(question: str) -> bool:
    return bool(_MANY.search(question) or _about_many(question))


def needs_scan(question: str, snapshot: Snapshot, may_query: bool) -> bool:
    """Where it is in doubt, a model with tools decides."""
    match = _about_many(question)
    if not match:
        return False
    is_of_the_files = match["pointer"] or bool(sources_named(question, snapshot))
    if match["saying"]:
        is_counted = not match[0].lower().startswith("which") or match["of"]
        nouns = f"{_TEXTS}|{_PEOPLE}" if _OPINION.search(match["saying"]) else _TEXTS
        return bool(is_of_the_files or (is_counted and re.fullmatch(nouns, match["noun"], re.I)))
    return bool(match["of"] and is_of_the_files and not may_query and not _OF_SOMEONE_ELSE.match(match["rest"]))


def sources_named(question: str, snapshot: Snapshot) -> list[Source]:
    """Those that the question names, or whose file or folder is named after what is counted."""
    sources, said = list(snapshot.sources.values()), set(re.findall(r"[\w.-]+\.\w+", question.casefold()))
    if named := [source for source in sources if source.name.casefold() in said]:
        return named
    match = _about_many(question)
    noun = root(match["noun"].lower().replace("-", "")) if match else None

    def names(source: Source) -> set[str]:
        path = " ".join(PurePath(source.location).parts[-2:]) + (
            " email mail" if source.format in ("eml", "mbox") else ""
        )
        return set(map(root, plain_words(re.sub(r"[_\d]", " ", path))))

    return [source for source in sources if noun in names(source)]


def counts_files(question: str) -> bool:
    match = _about_many(question)
    return bool(match and _FILES.fullmatch(match["noun"]))


def wants_list(question: str) -> bool:
    return bool(re.match(r"which|list|find|show|welche", _plain(question), re.I))


def wants_share(question: str) -> bool:
    return bool(re.match(_SHARE, _plain(question), re.I))


def _about_many(question: str) -> re.Match[str] | None:
    return _ABOUT_MANY.match(_plain(question))


def _plain(question: str) -> str:
    for pattern, plain in _REWORDINGS:
        question = pattern.sub(plain, question)
    return question
