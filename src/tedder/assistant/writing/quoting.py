"""Find the words of a passage that a model quoted, or that its sentence rests on."""

import re
import unicodedata

from tedder.assistant.answer import Citation
from tedder.assistant.finding import cite
from tedder.assistant.writing.evidence import Item
from tedder.core.sentences import Span
from tedder.core.terms import terms

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_OMISSION = re.compile(r"…|\.\.\.|\[[^\]]*\]")


def find_quote(quote: str, text: str) -> Span | None:
    """Word for word and in order, though case and punctuation may differ and an ellipsis may skip words."""
    words = list(_WORD.finditer(text))
    folded = [_fold(word[0]) for word in words]
    first, at = None, 0
    for part in _OMISSION.split(quote):
        if wanted := list(map(_fold, _WORD.findall(part))):
            starts = (n for n in range(at, len(folded)) if folded[n] == wanted[0])
            start = next((n for n in starts if folded[n : n + len(wanted)] == wanted), None)
            if start is None:
                return None
            first, at = start if first is None else first, start + len(wanted)
    return (0, 0) if first is None else (words[first].start(), words[at - 1].end())


def holds_quote(item: Item, quote: str) -> bool:
    texts = [item.label, item.hit.passage.text if item.hit else item.text]
    return any(find_quote(quote, text) for text in texts)


def citations_for(item: Item, claim: str, quotes: list[str]) -> list[Citation]:
    """Their words are the source's own, never the model's."""
    hit = item.hit
    if hit is None:
        return item.computed.citations if item.computed else []
    sentences = {span: held for span, held in hit.sentences.items() if item.span[0] <= span[0] < item.span[1]}
    for quote in quotes:
        start, end = find_quote(quote, hit.passage.body) or (0, 0)
        if touched := [span for span in hit.sentences if span[0] < end and start < span[1]]:
            return [cite(hit, (touched[0][0], touched[-1][1]))]
    claimed = set(terms(claim, hit.source.language))

    def support(span: Span) -> float:
        shared = sentences[span] & claimed
        return sum(min(len(term), 5) / sum(term in held for held in sentences.values()) for term in shared)

    return [cite(hit, max(sentences, key=support, default=item.span))]


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()
