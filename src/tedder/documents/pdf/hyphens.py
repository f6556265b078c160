"""Join lines, and decide from the document's own words which line-end hyphens are real."""

import re
from collections import Counter

from tedder.core.regex import regex
from tedder.documents.pdf.characters import SOFT_HYPHEN

# Stands for a hyphen at a line's end until the whole document has been read.
_BREAK = "\ufffe"
_WORD = regex(r"[^\W_]+")
_COMPOUND = regex(r"(?<![^\W_])([^\W_]++)-(?=([^\W_]+))")
_BROKEN = regex(rf"(?<![^\W_])([^\W_]+){_BREAK}(?=([^\W_]+))")
_AFTER_F = regex(r"f (?=([a-z]{2,}))")
UNSPACED_SCRIPT = regex("[\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]")
_GERMAN_CONJUNCTIONS = {"und", "oder", "bzw", "sowie"}
_ENGLISH_CONJUNCTIONS = {"and", "or"}
_ALWAYS_HYPHENATED = {"self", "well", "non", "cross", "half", "so"}
_ALWAYS_SEPARATE = {"based", "specific", "related", "known", "term", "party", "year", "scale", "level", "free"}
_PHRASE_WORDS = {"of", "the", "to", "and", "by", "in", "on", "a", "as", "for", "per", "up", "off", "over"}


def join_lines(upper: str, lower: str) -> str:
    """Two lines as one. Pass the result through ``Vocabulary.resolve`` before showing it."""
    if not upper or not lower:
        return upper or lower
    if upper[-1] == SOFT_HYPHEN:
        return upper[:-1] + lower
    if upper[-1] == "-" and upper[-2:-1].isalnum() and lower[0].isalnum():
        return upper[:-1] + _BREAK + lower
    attached = upper[-1] in "/—–" and upper[-2:-1].isalnum()
    unspaced = UNSPACED_SCRIPT.search(upper[-1] + lower[0]) and all(map(UNSPACED_SCRIPT.search, (upper, lower)))
    return upper + lower if attached or unspaced else f"{upper} {lower}"


class Vocabulary:
    """How a document spells its words where no line end interferes."""

    def __init__(self, texts: list[str]) -> None:
        self._words: Counter[str] = Counter()
        self._compounds: Counter[tuple[str, str]] = Counter()
        self._after_f: Counter[str] = Counter()
        breaks = []
        for text in map(str.lower, texts):
            self._words.update(_WORD.findall(text))
            self._after_f.update(_AFTER_F.findall(text))
            if "-" in text:
                self._compounds.update(_COMPOUND.findall(text))
            if _BREAK in text:
                breaks += _BROKEN.findall(text)
        self._words.subtract(half for halves in breaks for half in halves)
        split_words = sum(self._words[left + right] > self._compounds[left, right] for left, right in breaks)
        split_compounds = sum(self._compounds[halves] > 0 for halves in breaks)
        # Browsers and most word processors break a line only at a hyphen that is already there.
        self._hyphenates = split_compounds < 3 or split_words > 0.2 * split_compounds
        self._german = self._words["und"] + self._words["der"] > self._words["and"] + self._words["the"]

    def resolve(self, text: str) -> str:
        if _BREAK in text:
            text = _BROKEN.sub(lambda match: match[1] + self._joint(match), text).replace(_BREAK, "-")
        return _AFTER_F.sub(self._second_f, text).replace(SOFT_HYPHEN, "")

    def _second_f(self, match: re.Match[str]) -> str:
        """PDFium takes the second of two overlapping f's for an overprint, leaving "of ice"."""
        right = match[1]
        if self._words[right] > self._after_f[right]:
            return match[0]
        left = match.string[max(0, match.start() - 20) : match.start()].rpartition(" ")[2].lower()
        return "ff" if self._words[f"{left}ff{right}"] > 0 else match[0]

    def rejoin(self, heading: str) -> str:
        """Mend a word that a link anchor split, as in "Balance Shee t"."""

        def mend(match: re.Match[str]) -> str:
            left, right = match[1].lower(), match[2].lower()
            whole, alone = self._words[left + right], self._words[left]
            stray_letter = len(right) == 1 and match[2].islower() and right != "a"
            fragment = alone <= 2 and whole > alone and (len(right) <= 2 or self._words[right] <= 2)
            return match[1] if fragment or (whole > 0 and stray_letter) else match[0]

        return re.sub(r"\b([^\W\d]{3,}) (?=([^\W\d]+))", mend, heading)

    def _joint(self, match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        whole, hyphenated = self._words[left + right], self._compounds[left, right]
        if left[-1].isdigit() or right[0].isdigit():
            return "-"
        if whole > 0 or hyphenated:
            return "-" if hyphenated >= whole else ""
        before = match.string[: match.start()][-1:]
        after = match.string[match.end() + len(match[2]) :][:1]
        if after != "-" and self._is_suspended(left, match[2]):
            return "- "
        if match[2][0].isupper() != match[1][-1].isupper() or not self._hyphenates:
            return "-"
        if "-" in (before, after) and (left in _PHRASE_WORDS or right in _PHRASE_WORDS):
            return "-"
        return "-" if self._is_compound(left, right) else ""

    def _is_suspended(self, left: str, right: str) -> bool:
        """As in "Ein- und Ausgang" or "short- and long-term"."""
        if right in _ENGLISH_CONJUNCTIONS:
            return self._words[left] > 0 or left in {"pre", "short", "long", "low", "high"} or not self._hyphenates
        return right in _GERMAN_CONJUNCTIONS

    def _is_compound(self, left: str, right: str) -> bool:
        if self._german:
            return len(left) == 1
        both_words = all(len(half) > 3 and self._words[half] > 0 for half in (left, right))
        return both_words or len(left) == 1 or left in _ALWAYS_HYPHENATED or right in _ALWAYS_SEPARATE
