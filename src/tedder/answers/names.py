"""The answerer that gathers the people, places or organisations that some sources name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.passages.findings import Finding, answer_from, quote
from tedder.answers.passages.summary import sample, sources_named, topic_of
from tedder.core.regex import regex
from tedder.message.message import Message
from tedder.search.hit import Hit
from tedder.text.language import ENGLISH, FUNCTION_WORDS

if TYPE_CHECKING:
    from tedder.models.tagger import Tagger

READ_CHARACTERS = 40_000
MOST_LISTED = 60
SEEN_ENOUGH = 2
BY_A_MODEL = "A small model picked out the names, so one may be missing or misplaced."
NOT_ALL = "Only a part of the text was read, or only the commonest names are listed. Name one file for all of them."

_NOUNS = {
    "PER": "people|persons|individuals|everyone|everybody|names of (?:the )?people",
    "LOC": "places|locations|towns|cities",
    "ORG": "companies|firms|businesses|organi[sz]ations",
}
_ASKED = regex(
    r"\W*(?:(?:list|name|give|show|find|which|what|who are|who is)(?: me| are| is)?(?: all| of| the)* "
    rf"(?:{'|'.join(f'(?P<{kind}>{nouns})' for kind, nouns in _NOUNS.items())})|who)"
    r"(?: (?:who|that|are|is|was|were|get|gets))*(?: (?:named|mentioned|referred to|appears?|appearing|comes? up)"
    r"(?: by name)?|(?<!who)(?<!is)(?<!was)(?= in (?:th|my|our)))(?: (?:in|across|throughout) (?P<within>[^?]+))?\W*",
    re.IGNORECASE,
)
_TITLE = regex(r"^(?:Mrs?|Ms|Dr|Prof)\.? ")
_CAPITALISED = regex(r"\b[A-ZÀ-Þ][^\W\d_]+")


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if not context.snapshot.sources or not (asked := _ASKED.fullmatch(message.question)):
        return
    within, snapshot = asked["within"] or "", context.snapshot
    sources = sources_named(within, snapshot) or sources_named(topic_of(within.replace("notes", "")), snapshot)
    if not sources or not (tagger := context.models.tagger()):
        return
    kind, hits = next((each for each in _NOUNS if asked[each]), "PER"), sample(sources, snapshot)
    with context.trace.step("names", model=tagger.name, kind=kind) as step:
        sentences = list(_with_new_capitals(hits))
        read = [
            it
            for it, size in zip(sentences, accumulate(len(it.value) for it in sentences), strict=True)
            if size <= READ_CHARACTERS
        ]
        found = _of_kind(kind, read, tagger)
        step.update(sentences=len(read), found=len(found))
    if found:
        answer = answer_from(sorted(found[:MOST_LISTED], key=Finding.place), as_list=True)
        is_whole = len(hits) == sum(each.passages for each in sources) and len(read) == len(sentences)
        answer.notes += [BY_A_MODEL] if is_whole and len(found) <= MOST_LISTED else [BY_A_MODEL, NOT_ALL]
        yield Candidate("names", answer, {"doubts": 0}, standing=Standing.FINAL)


def _with_new_capitals(hits: list[Hit]) -> Iterator[Finding]:
    """The sentences that may hold a name which has not been seen enough."""
    seen: Counter[str] = Counter()
    for hit in hits:
        for span in hit.sentences:
            text = quote(hit, span)
            words = {each for each in _CAPITALISED.findall(text) if each.lower() not in FUNCTION_WORDS[ENGLISH]}
            if any(seen[each] < SEEN_ENOUGH for each in words):
                yield Finding(text, hit, span, 0)
            seen.update(words)


def _of_kind(kind: str, sentences: list[Finding], tagger: "Tagger") -> list[Finding]:
    """Each name once, the commonest first; and no "Ada" where there is an "Ada Moor"."""
    places: dict[str, Finding] = {}
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, names in zip(sentences, tagger.names([each.value for each in sentences]), strict=True):
        for name in (each for each in names if len(each.text) > 1 and each.text[0].isupper()):
            text = _TITLE.sub("", name.text)
            places.setdefault(text, replace(sentence, value=text))
            kinds[text][name.kind] += 1
    wanted = [name for name, own in kinds.items() if own[kind] == max(own.values())]
    parts = {word for name in wanted if " " in name for word in name.split()}
    return [places[name] for name in sorted(wanted, key=lambda name: -kinds[name].total()) if name not in parts]
