"""Find the items that a few words, or a number, point at."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from tedder.text.language import FUNCTION_WORDS, detect_language
from tedder.text.terms import stem, words

T = TypeVar("T")


def best_matches(said: str, texts: Mapping[T, str], number_of: Callable[[T], int]) -> list[T]:
    """Those that share the most words with what was said, if that is at least half of them."""
    if (number := said.strip().lstrip("#")).isdecimal():
        return [each for each in texts if str(number_of(each)) == number]
    wanted = content_stems(said)
    shared = {each: (len(wanted & (own := content_stems(text))), wanted == own) for each, text in texts.items()}
    best = max(shared.values(), default=(0, False))
    return [each for each, own in shared.items() if own == best and 2 * best[0] >= len(wanted) > 0]


def content_stems(text: str) -> set[str]:
    language = detect_language(text)
    return {stem(word, language) for word in words(text) if word not in FUNCTION_WORDS.get(language, ())}
