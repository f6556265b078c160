"""Show a model the part of a passage, and the spelling of a question, that it can use."""

import re

from tedder.core.regex import regex
from tedder.search.hit import Hit
from tedder.search.question import Question, Word
from tedder.text.date_codes import DATE, date_codes
from tedder.text.sentences import Span
from tedder.text.terms import chunk_terms, label_of, words

LONGEST_CONTEXT = 140
_NOT_LETTER = regex(r"[^A-Za-z\s]")
_TICKETS = regex(r"\s*\((?:\[(?:#\d+|`?[\da-f]{7,40}`?)\]\([^()\s]*\),?\s*)+\)")
_LOCAL_LINK = regex(r"\[([^\[\]]*)\]\((?!https?:)[^()\s]*\)")
_LINK = regex(r"\[([^\[\]]*)\]\([^()\s]*\)")
_ROLE = regex(r"(?::\w{1,12}){1,2}:`~?([^`<]{1,200}?)(?: ?<[^`>]*>)?`")
_WORD = regex(r"[^\W\d_]+")


def without_targets(text: str) -> str:
    """Without references to tickets, and without the targets of links that lead nowhere from a reply."""
    text = _ROLE.sub(r"`\1`", text) if ":`" in text else text
    return _LOCAL_LINK.sub(r"\1", _TICKETS.sub("", text)) if "](" in text else text


def best_window(question: Question, hit: Hit, size: int, among: Span | None = None) -> Span:
    """The run of sentences, of about ``size`` characters at most, that matches most of the question."""
    low, high = among or (0, len(hit.passage.body))
    sentences = [(span, held) for span, held in hit.sentences.items() if low <= span[0] < high]
    best, best_rank = sentences[0][0], (-1.0, 0)
    for first, ((start, end), _) in enumerate(sentences):
        found: set[str] = set()
        own = 0.0
        for (_, next_end), held in sentences[first:]:
            if found and next_end - start > size:
                break
            end, found, own = next_end, found | held, max(own, question.coverage(held))
        rank = (round(question.coverage(found) + own / 2, 3), end - start)
        if rank > best_rank:
            best, best_rank = (start, end), rank
    return best


def in_context(question: Question, hit: Hit, span: Span) -> str:
    """Part of a passage after its nearest headings and its table header, and its source's name if that is asked for."""
    context = [": ".join(hit.titles[-2:])[-LONGEST_CONTEXT:], hit.passage.header[:LONGEST_CONTEXT]]
    said = hit.heading_terms.union(*hit.sentences.values())
    if question.coverage(said | hit.label_terms) > question.coverage(said):
        context.insert(0, label_of(hit.source.name, hit.source.title)[:LONGEST_CONTEXT])
    text = ": ".join(filter(None, [*context, hit.passage.body[span[0] : span[1]]]))
    return " ".join(_LINK.sub(r"\1", without_targets(text)).replace("\t", ", ").split())


def reading_cost(text: str) -> int:
    """In characters of prose: digits and signs make more tokens as letters do."""
    return len(text) + len(_NOT_LETTER.findall(text))


def respell(question: Question, hits: list[Hit]) -> str:
    """The question with its typos mended, and its dates, and capitals if it has none, as the hits have them."""
    text = " ".join(question.text.split())
    for date in (word for word in question.words if word.is_date):
        found = (day for hit in hits for day in DATE.findall(hit.passage.text) if _is_same_day(day, date))
        text = text.replace(date.text, next(found, date.text))
    corrections = {word.text: word.correction for word in question.words if word.correction}
    caseless = text.isupper() or text[1:].islower()
    if not corrections and not caseless:
        return text
    by_term: dict[str, str] = {}
    by_letters: dict[str, str] = {}
    for hit in hits:
        for written in _WORD.findall(hit.passage.text):
            if corrections:
                by_term.setdefault(" ".join(chunk_terms(written, hit.source.language)[:1]), written)
            if written.islower() or written.lower() not in by_letters:
                by_letters[written.lower()] = written
    meaningful = {word.text for word in question.words}

    def mend(match: re.Match[str]) -> str:
        plain = " ".join(words(match[0])[:1])
        if plain in corrections:
            return by_term.get(corrections[plain], match[0])
        if not caseless:
            return match[0]
        return by_letters.get(match[0].lower(), match[0].lower()) if plain in meaningful else match[0].lower()

    mended = _WORD.sub(mend, text)
    return mended[:1].upper() + mended[1:]


def _is_same_day(written: str, date: Word) -> bool:
    return any(code in date.terms or f"0000{code[4:]}" in date.terms for code in date_codes(written))
