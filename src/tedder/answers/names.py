"""The answerer that gathers the people, places or organisations that some sources name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.passages.findings import Finding, answer_from, quote
from tedder.answers.passages.summary import sample, sources_named, topic_of
from tedder.message.message import Message
from tedder.models.embedder import Embedder
from tedder.search.hit import Hit
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.language import ENGLISH, FUNCTION_WORDS

MOST_WEIGHED = 300
MOST_LISTED = 60
CUE_WORTH = 0.12
BY_CAPITALS = "Names are told by their capitals and their sound, so one may be missing or misplaced."
NOT_ALL = "Only a part of the text was read, or only the commonest names are listed. Name one file for all of them."

_NOUNS = {
    "person": "people|persons|individuals|everyone|everybody|names of (?:the )?people",
    "place": "places|locations|towns|cities",
    "firm": "companies|firms|businesses|organi[sz]ations",
}
_ASKED = re.compile(
    r"\W*(?:(?:list|name|give|show|find|which|what|who are|who is)(?: me| are| is)?(?: all| of| the)* "
    rf"(?:{'|'.join(f'(?P<{kind}>{nouns})' for kind, nouns in _NOUNS.items())})|who)"
    r"(?: (?:who|that|are|is|was|were|get|gets))*(?: (?:named|mentioned|referred to|appears?|appearing|comes? up)"
    r"(?: by name)?|(?<!who)(?<!is)(?<!was)(?= in (?:th|my|our)))(?: (?:in|across|throughout) (?P<within>[^?]+))?\W*",
    re.IGNORECASE,
)
_WORD = r"(?:[A-ZÀ-Þ]['’])?[A-ZÀ-Þ][^\W\d_]*[a-zß-ÿ](?:-[^\W\d_]+)?"
_NAME = re.compile(
    rf"\b(?P<title>(?:Mr|Mrs|Ms|Miss|Dr|Prof|Sir|Dame)\.? )?(?P<name>{_WORD}(?: (?:(?:van|von|de|der|da|&) )*{_WORD})*)"
)
_NO_NAMES = FUNCTION_WORDS[ENGLISH] | {each.lower() for each in (*MONTH_NAMES, *WEEKDAY_NAMES)}
_EXAMPLES = {
    "person": "Maria, John, Ahmed, Yuki, Priya, Olga, Kwame, Anna Schmidt, David Lee, Fatima Khan, Carlos Silva",
    "place": "London, Osaka, Bavaria, Kenya, Ashford, Millbrook, Port Albert, High Street, Lake Placid, Texas",
    "firm": "Acme Ltd, Northern Bank, Siemens, Harbour Foods, City Council, Apex Systems, Baker & Sons, Google",
    "other": "Agenda, Budget Report, Christmas, Windows, Action Items, Project Phoenix, English, Lunch, Meeting, Spoke",
}
# What stands before a name of each kind, and what after.
_CUES = {
    "person": (
        r"\b(?:by|with|ask|asked|told|met|called|thank|thanks|rang)$",
        r"(?: (?:said|says|will|asked|\w+ed)\b|:|, who)",
    ),
    "place": (r"\b(?:in|near|at|to|from)$", r"(?: office| branch)\b"),
    "firm": (r"\b(?:at|from|supplier|client)$", r"(?: (?:Ltd|Inc|GmbH|plc|LLC))\b"),
    "other": (r"\b(?:the|an?|our|this)$", r" \d"),
}


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if not context.snapshot.sources or not (asked := _ASKED.fullmatch(message.question)):
        return
    within = re.sub(r"\b(?:these|those|this|notes)\b", " ", asked["within"] or "")
    sources = sources_named(asked["within"] or "", context.snapshot) or sources_named(
        topic_of(within), context.snapshot
    )
    if not sources or not (embedder := context.models.embedder()):
        return
    kind, hits = next((each for each in _NOUNS if asked[each]), "person"), sample(sources, context.snapshot)
    with context.trace.step("names", kind=kind, passages=len(hits)) as step:
        places, cues = _names_in(hits, embedder)
        names = sorted(places, key=lambda name: -len(places[name]))[:MOST_WEIGHED]
        names = _whole([name for name, own in zip(names, _kinds(names, cues, embedder), strict=True) if own == kind])
        step["found"] = len(names)
    if names:
        answer = answer_from(sorted((places[name][0] for name in names[:MOST_LISTED]), key=Finding.place), as_list=True)
        is_whole = len(hits) == sum(each.passages for each in sources) and len(places) <= MOST_WEIGHED
        answer.notes += [BY_CAPITALS] if is_whole and len(names) <= MOST_LISTED else [BY_CAPITALS, NOT_ALL]
        yield Candidate("names", answer, {"doubts": 1}, standing=Standing.FINAL)


def _names_in(hits: list[Hit], embedder: Embedder) -> tuple[dict[str, list[Finding]], dict[str, Counter[str]]]:
    """Where each stands, and how often the words beside it speak for each kind."""
    places: dict[str, list[Finding]] = defaultdict(list)
    cues: dict[str, Counter[str]] = defaultdict(Counter)
    common = _NO_NAMES.union(*(re.findall(r"(?<![\w@.])[a-z]+(?![\w@])", hit.passage.body) for hit in hits))
    for hit, span in ((each, span) for each in hits for span in each.sentences):
        text = quote(hit, span)
        for found in _NAME.finditer(text):
            before, words = text[: found.start()].rstrip(), found["name"].split()
            is_first = not found["title"] and (not re.search(r"\w", before) or before[-1] in ':"“')
            # A sentence's first word has a capital whatever it is.
            while words and (words[0].lower() in _NO_NAMES or (is_first and _is_common(words[0], common, embedder))):
                words, is_first = words[1:], False
            if name := " ".join(each for each in words if each.lower() not in _NO_NAMES or each.islower()):
                places[name].append(Finding(name, hit, span, 0))
                cues[name]["person"] += 9 * bool(found["title"])
                for kind, (opening, closing) in _CUES.items():
                    cues[name][kind] += bool(re.search(opening, before, re.I)) + bool(
                        re.match(closing, text[found.end() :])
                    )
    return places, {
        name: Counter({kind: n / len(places[name]) for kind, n in own.items()}) for name, own in cues.items()
    }


def _is_common(word: str, common: frozenset[str], embedder: Embedder) -> bool:
    return word.lower() in common or _kinds([word], {}, embedder) == ["other"]


def _kinds(names: list[str], cues: dict[str, Counter[str]], embedder: Embedder) -> list[str]:
    if not names:
        return []
    vectors = embedder.embed(names)
    examples = (embedder.embed_built_in(each.split(", ")) for each in _EXAMPLES.values())
    scores = np.array([np.sort(vectors @ each.T)[:, -3:].mean(axis=1) for each in examples]).T
    scores += CUE_WORTH * np.array([[min(3, cues[name][kind]) if cues else 0 for kind in _EXAMPLES] for name in names])
    return [list(_EXAMPLES)[n] for n in scores.argmax(axis=1)]


def _whole(names: list[str]) -> list[str]:
    """Without "Ada" where there is an "Ada Moor"."""
    return [name for name in names if not any(name != other and name in other.split() for other in names)]
