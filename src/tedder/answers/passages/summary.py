"""Summarise by choosing key sentences: those nearest the text's gist, and least like each other."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tedder.answers.passages.findings import Finding, answer_from, dated, quote
from tedder.answers.sections.tree import Section
from tedder.core.answer import Answer
from tedder.message.form import SUMMARY_WORDS
from tedder.message.instructions import WEAK_WORDS
from tedder.search.hit import Hit
from tedder.search.question import meaningful_words
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.text.date_codes import DATE
from tedder.text.language import detect_language
from tedder.text.terms import stem, words

SENTENCES = 5
MAX_SENTENCES = 20
SAMPLED_PASSAGES = 600
FEWEST_PARTS, MOST_PARTS = 3, 8
SHORT_SECTION = 20
OPENING_WORTH = 0.5
LIKENESS_COST = 0.7

KINDS = frozenset(
    "agreement article book contract deck guide licence license manual notes paper pdf policy report slides".split()
)
"""In "the Apache license" the last word need not be in the file's name."""

Vector = dict[str, float]


def topic_of(request: str) -> str:
    """What is to be summarised, without the words that ask for it."""
    language = detect_language(request)
    chunks = [chunk for chunk in request.split() if set(meaningful_words(chunk, language)) - SUMMARY_WORDS - WEAK_WORDS]
    return " ".join(chunks).strip(" .,?!:")


def sources_named(topic: str, snapshot: Snapshot) -> list[Source]:
    """The sources whose file name or title holds every word of the topic. All, if there is no topic."""
    wanted = set(words(topic)) - KINDS or set(words(topic))
    sources = list(snapshot.sources.values())
    return (
        [source for source in sources if source.name.casefold() in topic.casefold().split()]
        or _called(set(words(topic)), sources)
        or [source for source in sources if wanted <= set(words(f"{source.name} {source.title or ''}"))]
    )


def _called(topic: set[str], sources: list[Source]) -> list[Source]:
    """Those whose whole name is in the topic, if their folders or title give the rest: "the Acme lease"."""
    fitting: dict[int, list[Source]] = {}
    for source in sources:
        own = set(words(source.name.partition(".")[0]))
        if own and own < topic <= set(words(f"{source.location} {source.title or ''}")):
            fitting.setdefault(len(own), []).append(source)
    return fitting[max(fitting)] if fitting else []


def sample(sources: list[Source], snapshot: Snapshot) -> list[Hit]:
    """Passages spread evenly through the sources: all of them, if they are few."""
    keys = [(source.generation or 0, position) for source in sources for position in range(source.passages)]
    keys = keys[:: math.ceil(len(keys) / SAMPLED_PASSAGES) or 1]
    passages = snapshot.passages(keys)
    return [Hit(n, snapshot.sources[key[0]], passages[key]) for n, key in enumerate(keys)]


def outlined(sections: Sequence[Section], count: int | None) -> Answer:
    """A key sentence from each part, under its title. A text with no parts gives its key sentences."""
    while len(sections) == 1 and (parts := sections[0].children):
        opening = sections[0].opening
        sections = [Section(sections[0].titles, opening), *parts] if opening else parts
    sections = [
        each for each in sections if any(_is_prose(quote(hit, it)) for hit in each.hits[:9] for it in hit.sentences)
    ] or sections
    if len(sections) < FEWEST_PARTS or any(DATE.search(title.text) for each in sections for title in each.titles[-1:]):
        hits = [hit for each in sections for hit in each.hits]
        return answer_from([dated(each) for each in key_sentences(_spread(hits), count)], as_list=True)
    most = min(count or MOST_PARTS, MAX_SENTENCES)
    kept = sorted(sections, key=lambda each: -sum(len(hit.passage.body) for hit in each.hits))[:most]
    each_has = max(1, (count or SENTENCES) // len(kept))
    findings = [
        replace(finding, date=section.titles[-1].text.strip("*¶ ") if section.titles else None)
        for section in sections
        if section in kept
        for finding in _gist(section, each_has, SAMPLED_PASSAGES // len(kept))
    ]
    answer = answer_from(findings, as_list=True)
    if left := [each.titles[-1].text for each in sections if each not in kept and each.titles]:
        answer.answer += f"\nIts other parts: {'; '.join(left[:MAX_SENTENCES])}{'; …' if left[MAX_SENTENCES:] else '.'}"
    return answer


def _gist(section: Section, count: int, passages: int) -> list[Finding]:
    """A short section's first sentence says what it is about."""
    hit = section.hits[0]
    first = next(iter(hit.sentences))
    if count == 1 and len(section.hits) <= SHORT_SECTION and _is_prose(quote(hit, first)):
        return [Finding(quote(hit, first), hit, first, 0)]
    found = key_sentences(_spread(section.hits, passages), count)
    return [replace(each, value=re.sub(r"^(?:[-*+•]|\d+[.)]) ", "", each.value)) for each in found]


def _spread(hits: Sequence[Hit], most: int = SAMPLED_PASSAGES) -> list[Hit]:
    return list(hits[:: math.ceil(len(hits) / most) or 1])


def key_sentences(hits: list[Hit], count: int | None) -> list[Finding]:
    """In the order of the text. Whole sentences are preferred to fragments and table rows."""
    findings = [Finding(quote(hit, span), hit, span, 0) for hit in hits for span in hit.sentences]
    findings = list({finding.value: finding for finding in reversed(findings)}.values())[::-1]
    findings = [finding for finding in findings if _is_prose(finding.value)] or findings
    vectors, gist = _vectors(findings)
    opened: set[int] = set()
    for finding, vector in zip(findings, vectors.values(), strict=True):
        opens_source, opens_passage = finding.hit.source.id not in opened, finding.span[0] == 0
        opened.add(finding.hit.source.id)
        has_figure = any(map(str.isdigit, finding.value))
        salience = 1 + OPENING_WORTH * (opens_source + opens_passage / 2 + has_figure / 2)
        finding.score = (0.1 + _cosine(vector, gist)) * salience
    top = max((finding.score for finding in findings), default=0) or 1
    chosen: list[Finding] = []

    def novelty(finding: Finding) -> float:
        likeness = max((_cosine(vectors[finding], vectors[other]) for other in chosen), default=0)
        same_passage = any(other.hit is finding.hit for other in chosen)
        same_source = sum(other.hit.source is finding.hit.source for other in chosen) * (len(opened) > 1)
        return finding.score / top - LIKENESS_COST * likeness - 0.2 * same_passage - 0.2 * same_source

    for _ in range(min(count or SENTENCES, MAX_SENTENCES, len(findings))):
        chosen.append(max((finding for finding in findings if finding not in chosen), key=novelty))
    return sorted(chosen, key=Finding.place)


def _is_prose(text: str) -> bool:
    return 30 <= len(text) <= 400 and "\t" not in text and re.search(r"[.!。]\W*$", text) is not None


def _vectors(findings: list[Finding]) -> tuple[dict[Finding, Vector], Vector]:
    """Each sentence's terms, and the terms that recur in the whole text."""
    held = {}
    for finding in findings:
        language = finding.hit.source.language
        held[finding] = {stem(word, language) for word in meaningful_words(finding.value, language) if len(word) > 2}
    holders = Counter(term for found in held.values() for term in found)
    gist = {term: math.sqrt(n) * math.log1p(len(findings) / n) * (n > 1) for term, n in holders.items()}
    return {finding: _unit(dict.fromkeys(found, 1.0)) for finding, found in held.items()}, _unit(gist)


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values()) or 1
    return {term: value / length for term, value in vector.items()}


def _cosine(short: Vector, other: Vector) -> float:
    return math.fsum(value * other.get(term, 0) for term, value in short.items())
