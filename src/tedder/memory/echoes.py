"""Tell whether an exchange repeats a memory in other words, so that forgetting must remove it too."""

import re
from collections.abc import Sequence

from tedder.core.regex import regex
from tedder.core.trace import Trace
from tedder.search.question import meaningful_words
from tedder.store.memory import Memory
from tedder.text.date_codes import MONTH
from tedder.text.language import detect_language
from tedder.text.matches import content_stems
from tedder.text.terms import stem, words

_SAID = ("answer", "notes", "reply", "calls", "arguments", "question", "searches", "statement", "error")
"""The details of a step in which the user or a model speaks."""
_SPECIFIC = regex(r"\b(?=\w*\d)\w+|(?<=\w )[A-ZÀ-Þ]\w+")
_COMMON = regex(rf"{MONTH}|\w+days?|(?:19|20)\d\d")


class Echoes:
    """Tells whether a trace repeats some memories. One name or number is enough, or half of the words."""

    def __init__(self, secrets: Sequence[Memory]) -> None:
        self._languages = {detect_language(each.text) for each in secrets}
        self._specific = {word for each in secrets for word in _specific_words(each)}
        self._general = {_general_terms(each) for each in secrets} - {frozenset()}
        self._wholes = [whole for each in secrets if len(whole := content_stems(each.text)) > 1]

    def repeats(self, text: str) -> bool:
        """Whether a text repeats a memory. It is stricter than ``names``: a name alone is not enough."""
        codes = (word for word in words(text) if any(map(str.isdigit, word)))
        own = content_stems(text)
        return not self._specific.isdisjoint(codes) or any(whole <= own for whole in self._wholes)

    def names(self, text: str) -> bool:
        return not self._specific.isdisjoint(words(text))

    def __call__(self, trace: Trace) -> bool:
        texts = [trace.question, *(str(step.get(name, "")) for step in trace.steps for name in _SAID)]
        said = set(words(re.sub(r"\[\d+\]", " ", " ".join(texts))))
        stems = {stem(word, language) for word in said for language in self._languages}
        return bool(self._specific & said) or any(2 * len(terms & stems) >= len(terms) for terms in self._general)


def _specific_words(memory: Memory) -> set[str]:
    """A memory's names and numbers, as whole words: "zebra4411" does not make "zebra" one."""
    found = {parts[0] for each in _SPECIFIC.findall(memory.text) if (parts := words(each))} - set(words(memory.user))
    return {word for word in found if len(word) > 2 and not _COMMON.fullmatch(word)}


def _general_terms(memory: Memory) -> frozenset[str]:
    language, own_name = detect_language(memory.text), words(memory.user)
    found = meaningful_words(memory.value or memory.text, language)
    return frozenset(stem(word, language) for word in found if word not in own_name)
