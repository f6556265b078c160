"""The answerer for "how often is X mentioned" and "which documents mention X", which reads all of the text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.statement import not_exact
from tedder.core.answer import Answer, Citation, Scalar, markers
from tedder.core.regex import regex
from tedder.core.trace import Trace
from tedder.message.message import Message
from tedder.query.mentions import Mentions, find_mentions
from tedder.store.snapshot import Snapshot
from tedder.store.source import file_name
from tedder.text.word_forms import name_words, plain_words

PLACES_CITED = 3
SOURCES_SHOWN = 50

_TEXTS = (
    r"(?:documents?|docs|files?|sources?|texts?|books?|novel|articles?|pdfs?|notes|reports?|collection|corpus|data)"
)
_SOURCES = r"(?:of (?:the|these|my|our) )?(?:documents?|docs|files?|sources?|pdfs?)"
_HOW_MANY = "how (?:many|much)"
_HOW_OFTEN = (
    r"(?:(?:count )?how (?:often|frequently|(?:many|much) times|many time)|(?:count |the )?(?:the )?number of times)"
)
_MENTIONED = r"(?:mentioned|named|referred to|referenced|brought up)"
_MENTION = r"(?:mentions?|mentioning|refers? to|names?|references?|contains?|containing)"
_WORD = r"(?:the )?(?:exact )?(?:word|phrase|term|name|string|expression) "
_BE = "(?:is|are|was|were)"
_DO = "(?:does|do|did|is|are|was|were|has|have)"
_APPEAR = "(?:appear|occur|come up|show up)"
_QUOTE = r"""["“„'‘]"""
_WITHIN = r"(?: (?:anywhere|altogether|in total|overall))?(?: (?:in|throughout|across) (?P<within>.+?))?"
_FORMS = [
    (kind, regex(rf"(?:please )?{form}{_WITHIN}", re.IGNORECASE))
    for kind, form in [
        ("times", rf"{_HOW_OFTEN} (?:{_DO} )?(?P<phrase>.+?) (?:(?:{_BE}|gets?|been) )?{_MENTIONED}"),
        ("times", rf"{_HOW_OFTEN} {_DO} (?P<phrase>(?:{_WORD}|{_QUOTE}).+?) (?:{_APPEAR}|used|found)"),
        ("times", rf"{_HOW_OFTEN} (?:does|do|did) (?P<phrase>.+?) {_APPEAR}(?= (?:in|throughout|across) )"),
        (
            "times",
            rf"{_HOW_OFTEN} (?:does|do|did) (?P<subject>.+?) (?:mention|refer to|use(?= {_WORD})) (?P<phrase>.+?)",
        ),
        (
            "times",
            rf"(?:{_HOW_MANY}|count(?: the)?|number of) (?:mentions|occurrences) of (?P<phrase>.+?)(?: are there)?",
        ),
        ("times", r"wie oft (?:wird|werden|wurde) (?P<phrase>.+?) (?:erwähnt|genannt)"),
        (
            "which",
            rf"(?:which|what|list|find)(?: all)?(?: the)? {_SOURCES} (?:that |which )?{_MENTION} (?P<phrase>.+?)",
        ),
        ("which", rf"(?:in (?:which|what) {_SOURCES}|where) (?:is|are|was|were) (?P<phrase>.+?) {_MENTIONED}"),
        ("which", r"welche (?:dokumente|dateien) (?:erwähnen|nennen) (?P<phrase>.+?)"),
        ("sources", rf"{_HOW_MANY} {_SOURCES} {_MENTION} (?P<phrase>.+?)"),
        ("sources", rf"in {_HOW_MANY} {_SOURCES} (?:is|are|was|were) (?P<phrase>.+?) {_MENTIONED}"),
    ]
]
_ALL_TEXT = regex(rf"(?:(?:all|of|the|this|these|my|our|whole|entire) )*{_TEXTS}|total|all|it", re.I)
_QUOTED = regex(r"""["“„'‘](.+)["”“'’]""")
_NAME = r"""(?:["“„'‘][^"”“]+["”“'’]|(?:(?!(?:and|or|but|not|both|either) )[\w'’.-]+ ){0,2}[\w'’.-]+)"""
_THE = "(?:(?:the|an?) )?"
_JOINED = regex(
    rf"(?:both |either )?{_THE}(?P<one>{_NAME}) (?P<word>and|or|but not|and not) {_THE}(?P<other>{_NAME})", re.I
)
_MORE_THAN_A_NAME = regex(r"\b(?:and|or|not|but|with|without|before|after|than|that|who|which|by|as)\b|,", re.I)


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    snapshot = context.snapshot
    if snapshot.sources and (answer := count_mentions(message.question, snapshot, context.trace)):
        yield Candidate("mentions", answer, {"doubts": 1} if answer.doubts else None, standing=Standing.FINAL)


def count_mentions(question: str, snapshot: Snapshot, trace: Trace) -> Answer | None:
    text = " ".join(question.split()).rstrip("?.! ")
    kind, match = next(((kind, match) for kind, form in _FORMS if (match := form.fullmatch(text))), ("", None))
    if not match:
        return None
    phrase = re.sub(f"^{_WORD}", "", match["phrase"], flags=re.IGNORECASE)
    quoted = _QUOTED.fullmatch(phrase)
    literal = bool(quoted) or phrase != match["phrase"]
    phrase = quoted[1] if quoted else phrase if literal else re.sub("^(?:the|an?) ", "", phrase, flags=re.IGNORECASE)
    places = [_sources_named(name, snapshot) for name in (match["within"], match.groupdict().get("subject"))]
    if not all(places) or not plain_words(phrase):
        return None
    sources = places[0] & places[1]
    if kind != "times" and (joined := _JOINED.fullmatch(match["phrase"])):
        return _of_two(kind, joined, sources, snapshot, trace)
    with trace.step("mentions", phrase=phrase, literal=literal) as step:
        found = find_mentions(snapshot, phrase, literal, _asked_about(match, sources, snapshot))
        found = replace(found, places=[place for place in found.places if place.source in sources])
        step |= {"found": len(found)} | ({"within": sorted(sources)} if len(sources) < found.sources else {})
    doubts = [found.doubt] if found.doubt else []
    if not quoted and (_MORE_THAN_A_NAME.search(phrase) or (" " in phrase and not found)):
        doubts.append(f'only the very words "{phrase}" were looked for')
    return _answer(kind, phrase, found, len(sources), doubts)


def _of_two(kind: str, joined: re.Match[str], sources: set[str], snapshot: Snapshot, trace: Trace) -> Answer:
    """The sources that mention X and Y, X or Y, or X but not Y."""
    quotes = [_QUOTED.fullmatch(joined[name]) for name in ("one", "other")]
    phrases = [quoted[1] if quoted else joined[name] for quoted, name in zip(quotes, ("one", "other"), strict=True)]
    word = joined["word"].lower()
    one, other = (find_mentions(snapshot, text, bool(quoted)) for text, quoted in zip(phrases, quotes, strict=True))
    first, second = set(one.by_source), set(other.by_source)
    sources &= first | second if word == "or" else first & second if word == "and" else first - second
    places = sorted((place for place in one.places + other.places if place.source in sources), key=lambda p: p.source)
    others = [[phrases[1], bool(quotes[1])]]
    trace.note("mentions", phrase=phrases[0], literal=bool(quotes[0]), others=others, within=sorted(sources))
    doubts = [one.doubt] if one.doubt else []
    return _answer(kind, f'" {word} "'.join(phrases), replace(one, places=places), one.sources, doubts)


def _sources_named(name: str | None, snapshot: Snapshot) -> set[str]:
    sources = snapshot.sources.values()
    wanted = set(plain_words(name or "")) - {"the"}
    named = {each.location for each in sources if wanted <= {*name_words(each.name), *plain_words(each.title or "")}}
    return named or {each.location for each in sources if _ALL_TEXT.fullmatch(name or "")}


def _asked_about(match: re.Match[str], sources: set[str], snapshot: Snapshot) -> set[str] | None:
    """The named sources, with any unread one that the name fits too. None if the question is about all."""
    names = [name for name in (match["within"], match.groupdict().get("subject")) if name]
    wanted = [set(plain_words(name)) - {"the"} for name in names if not _ALL_TEXT.fullmatch(name)]
    unread = {each.location for each in snapshot.failed if all(own <= {*name_words(each.name)} for own in wanted)}
    return sources | unread if wanted else None


def _answer(kind: str, phrase: str, found: Mentions, searched: int, doubts: list[str]) -> Answer:
    by_source = found.by_source
    firsts = list({place.source: place for place in reversed(found.places)}.values())[::-1]
    cited = firsts[:SOURCES_SHOWN] if kind == "which" else (firsts if len(firsts) > 1 else found.places)[:PLACES_CITED]
    citations = [Citation(each.source, each.page, each.line, " ".join(each.quote.split())) for each in cited]
    names = _names(list(by_source))
    value: Scalar | list[Scalar]
    if kind == "which":
        value, words = list(names.values()), f'the sources that mention "{phrase}"'
        lines = [f"- {names[each.source]}: {by_source[each.source]:,} [{n}]" for n, each in enumerate(cited, 1)]
        lines = lines or ["None"]
        if len(firsts) > len(cited):
            lines.append(f"and {len(firsts) - len(cited):,} more")
    else:
        value = len(found) if kind == "times" else len(by_source)
        words = f'the number of {"mentions of" if kind == "times" else "sources that mention"} "{phrase}"'
        lines = [f"{value:,} {markers(len(cited))}"]
    listing = lines.copy() if kind == "which" and by_source else []
    spellings = ", ".join(f"{form} {count:,}" for form, count in found.spellings.items())
    lines.append(f"Query: {words} ({len(by_source):,} matched of {searched:,} sources read in full).")
    if len(found.spellings) > 1:
        lines.append(f"As written: {spellings}.")
    lines = ([not_exact(doubts)] if doubts else []) + lines
    return Answer(
        "\n".join(line.rstrip() for line in lines),
        value,
        exact=not doubts,
        tool="query",
        resource=next(iter(by_source), None),
        citations=citations,
        coverage={"read": found.total, "total": found.total, "matched": len(found)},
        query=words,
        groups=[(names[source], count) for source, count in by_source.items()],
        doubts=doubts,
        listing=listing,
    )


def _names(locations: list[str]) -> dict[str, str]:
    """A file's name, or its whole path where two share a name."""
    counts = Counter(map(file_name, locations))
    return {location: file_name(location) if counts[file_name(location)] == 1 else location for location in locations}
