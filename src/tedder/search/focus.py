"""Show a model the part of a passage, and the spelling of a question, that it can use."""

import re

from tedder.core.sentences import Span
from tedder.search.hit import Hit
from tedder.search.question import Question
from tedder.search.terms import chunk_terms, words

LONGEST_CONTEXT = 140
_WORD = re.compile(r"[^\W\d_]+")


def best_window(question: Question, hit: Hit, size: int) -> Span:
    """The run of sentences, of about ``size`` characters at most, that matches most of the question."""
    sentences = list(hit.sentences.items())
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


def in_context(hit: Hit, span: Span) -> str:
    """Part of a passage after its nearest headings and its table header."""
    context = [": ".join(hit.titles[-2:])[-LONGEST_CONTEXT:], hit.passage.header[:LONGEST_CONTEXT]]
    text = ": ".join(filter(None, [*context, hit.passage.body[span[0] : span[1]]]))
    return " ".join(text.replace("\t", ", ").split())


def respell(question: Question, hits: list[Hit]) -> str:
    """The question with its typos mended, and with capitals as the hits have them if it has none of its own."""
    text = " ".join(question.text.split())
    corrections = {word.text: word.correction for word in question.words if word.correction}
    caseless = text.isupper() or text[1:].islower()
    if not corrections and not caseless:
        return text
    by_term: dict[str, str] = {}
    by_letters: dict[str, str] = {}
    for hit in hits:
        for written in _WORD.findall(hit.passage.text):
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
