"""Find the words of a passage that a model quoted, or that its sentence rests on."""

import re
import unicodedata
from itertools import accumulate, pairwise

from tedder.answers.model.evidence import Item
from tedder.answers.passages.findings import cite
from tedder.core.answer import Citation
from tedder.core.regex import regex
from tedder.text.sentences import Span
from tedder.text.terms import terms

_WORD = regex(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_OMISSION = regex(r"…|\.\.\.|\[[^\]]*\]")
_NEGATION = regex(r"\b(?:not|no|never|cannot|neither|nor|nicht|nie|kein\w*)\b|n['’]t\b", re.I)
SHORT_OMISSION = 4


class _Words:
    """A text's words run together, so that "inter-national" is "international". Figures stay apart."""

    def __init__(self, text: str) -> None:
        words = list(_WORD.finditer(text))
        self.spans = [word.span() for word in words]
        folded = [_fold(word[0]) for word in words]
        self._joined = "".join(folded)
        self._starts = [0, *accumulate(map(len, folded))]
        self._numbers = {start: number for number, start in enumerate(self._starts)}

    def find(self, wanted: str, after: int) -> range | None:
        """The numbers of the first whole words that spell this."""
        at = self._joined.find(wanted, self._starts[after])
        while at >= 0 and not (at in self._numbers and at + len(wanted) in self._numbers):
            at = self._joined.find(wanted, at + 1)
        return None if at < 0 else range(self._numbers[at], self._numbers[at + len(wanted)])


def find_quote(quote: str, text: str) -> Span | None:
    """Word for word, though case and punctuation may differ. An ellipsis may skip words, but not just a "not"."""
    words, found = _Words(text), list[range]()
    for part in _OMISSION.split(quote):
        if wanted := "".join(map(_fold, _WORD.findall(part))):
            run = words.find(wanted, found[-1].stop if found else 0)
            if run is None:
                return None
            found.append(run)
    for before, after in pairwise(found):
        skipped = text[words.spans[before[-1]][1] : words.spans[after[0]][0]]
        if after.start - before.stop <= SHORT_OMISSION and _NEGATION.search(skipped):
            return None
    return (words.spans[found[0][0]][0], words.spans[found[-1][-1]][1]) if found else (0, 0)


def quotable(item: Item) -> list[str]:
    return [item.label, item.hit.passage.text if item.hit else item.text]


def citations_for(item: Item, claim: str, quotes: list[str]) -> list[Citation]:
    """Their words are the source's own, never the model's."""
    hit = item.hit
    if hit is None:
        return item.computed.citations if item.computed else []
    sentences = {span: held for span, held in hit.sentences.items() if item.covers(span)}
    for quote in quotes:
        start, end = find_quote(quote, hit.passage.body) or (0, 0)
        if touched := [span for span in hit.sentences if span[0] < end and start < span[1]]:
            return [cite(hit, (touched[0][0], touched[-1][1]))]
    claimed = set(terms(claim, hit.source.language))

    def support(span: Span) -> float:
        shared = sentences[span] & claimed
        return sum(min(len(term), 5) / sum(term in held for held in sentences.values()) for term in shared)

    return [cite(hit, max(sentences, key=support, default=item.spans[0]))]


def _fold(word: str) -> str:
    folded = unicodedata.normalize("NFKC", word).casefold()
    return f"{folded} " if folded[-1].isdigit() else folded
