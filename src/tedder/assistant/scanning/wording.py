"""Tell a question about every item ("how many of these reviews complain?") from one about a fact."""

import re
from pathlib import PurePath

from tedder.records.word_forms import plain_words, root
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source

_SHARE = r"what (?:share|percent(?:age)?|proportion|fraction)"
_TEXTS = (
    "reviews|comments|e-?mails|mails|messages|tickets|entries|documents|docs|files|notes|responses|replies|posts"
    "|reports|complaints|letters|contracts|paragraphs|passages|rows|records|transcripts|articles|issues|pdfs|answers"
    "|customers|reviewers|respondents|people|users|guests"
)
_SAYING = (
    r"(?:complain|praise|critici[sz]e|talk|speak|discuss|describe|express|ask|request|say|sound|seem|recommend|suggest"
    r"|report|mention|concern|deal|refer|like|love|dislike|threaten|thank|apologi[sz]e|indicate|raise)(?:e?d)?\b"
    r"|(?:are|were) (?:not )?(?:about|positive|negative|neutral|angry|(?:un)?happy|(?:dis)?satisfied|critical|complain"
    r"|related|rude|polite|favou?rable|spam|urgent|talking|asking)"
)
_ABOUT_MANY = re.compile(
    rf"(?:how many|{_SHARE}|which|count|(?:list|find|show)(?: me)? (?:all|every)) "
    r"(?P<of>of )?(?:all )?(?:(?P<pointer>these|those)|the|my|our)? ?"
    rf"(?:[\w-]+ )??(?P<noun>(?:{_TEXTS})\b|[\w-]+s\b) (?:(?:in|from) \S+(?: \S+)?? )??(?:that |which |who )?"
    rf"(?P<rest>(?P<saying>(?:(?:do|did) ?n[o']t |never |also )?(?:{_SAYING})).*|(?!in |from ).+)",
    re.I | re.S,
)
_OF_SOMEONE_ELSE = re.compile(r"(?:do|does|did|can|could|must|should|may|will|would|are there|is)\b(?! ?n[o']t)", re.I)
_MANY = re.compile(
    rf"\b(?:how many|how often|{_SHARE}|count|number of|which of|every|all|wie ?viele|welche der)\b", re.I
)
_FILES = re.compile(r"documents|docs|files|pdfs|contracts|articles|reports|letters|transcripts", re.I)


def may_need_scan(question: str) -> bool:
    return bool(_MANY.search(question) or _ABOUT_MANY.match(question))


def needs_scan(question: str, snapshot: Snapshot, may_query: bool) -> bool:
    """Where it is in doubt, a model with tools decides."""
    match = _ABOUT_MANY.match(question)
    if not match:
        return False
    is_of_the_files = match["pointer"] or bool(sources_named(question, snapshot))
    if match["saying"]:
        is_counted = not question.lower().startswith("which") or match["of"]
        return bool(is_of_the_files or (is_counted and re.fullmatch(_TEXTS, match["noun"], re.I)))
    return bool(match["of"] and is_of_the_files and not may_query and not _OF_SOMEONE_ELSE.match(match["rest"]))


def sources_named(question: str, snapshot: Snapshot) -> list[Source]:
    """Those that the question names, or whose file or folder is named after what is counted."""
    sources, said = list(snapshot.sources.values()), set(re.findall(r"[\w.-]+\.\w+", question.casefold()))
    if named := [source for source in sources if source.name.casefold() in said]:
        return named
    match = _ABOUT_MANY.match(question)
    noun = root(match["noun"].lower().replace("-", "")) if match else None

    def names(source: Source) -> set[str]:
        path = " ".join(PurePath(source.location).parts[-2:]) + " email mail" * (source.format in ("eml", "mbox"))
        return set(map(root, plain_words(re.sub(r"[_\d]", " ", path))))

    return [source for source in sources if noun in names(source)]


def counts_files(question: str) -> bool:
    match = _ABOUT_MANY.match(question)
    return bool(match and _FILES.fullmatch(match["noun"]))


def wants_list(question: str) -> bool:
    return bool(re.match(r"which|list|find|show|welche", question, re.I))


def wants_share(question: str) -> bool:
    return bool(re.match(_SHARE, question, re.I))
