"""What a variant must keep to the letter: ids, numbers, code, quotations and addresses."""

import re
from collections.abc import Callable, Sequence

from tedder.core.regex import regex

_KEPT = r"""```.*?```|`[^`\n]+`|(?<!\w)"[^"\n]+"|“[^”\n]+”|(?<!\w)'[^'\n]+'(?!\w)
    |(?m:^(?:[ ]{2,}|\t)[^\n]+)|(?m:^[^\n]*[{};][ ]*$)
    |(?<![\w.])[\w.]{1,80}\([^()\n]*\)
    |(?<![^\s(\[])(?=\S{0,200}?(?:[\d_/\\@\#=<>*+$%&|~{}\[\]]|\w[.:]+\w|[a-z][A-Z]|[A-Z]{2}|(?<!\w)--?[a-z]))\S*[^\s?!.,;:)]"""
_FIRST_MASK = 0xF0000
"""Each kept piece becomes one private character, which no rule takes for a word."""
_MASK = regex("[\U000f0000-\U000ffffd]")
_NUMBER = regex(r"\d+(?:[.,]\d+)*")


def _pattern(also: Sequence[str]) -> re.Pattern[str]:
    named = "".join(rf"|(?<!\w){re.escape(name)}(?!\w)" for name in also)
    return re.compile(f"{_KEPT}|{_MASK.pattern}{named}", re.DOTALL | re.VERBOSE)


def around_kept(change: Callable[[str], str], text: str, also: Sequence[str] = ()) -> str:
    """Change only the rest of a text."""
    kept: list[str] = []

    def mask(found: re.Match[str]) -> str:
        kept.append(found[0])
        return chr(_FIRST_MASK + len(kept) - 1)

    changed = change(_pattern(also).sub(mask, text))
    return _MASK.sub(lambda found: kept[ord(found[0]) - _FIRST_MASK], changed)


def kept_in(text: str, also: Sequence[str] = ()) -> list[str]:
    return _pattern(also).findall(text)


def is_intact(variant: str, original: str, also: Sequence[str] = ()) -> bool:
    """Whether it has every kept piece, and no number of its own."""
    pieces = (re.escape(piece) for piece in kept_in(original, also))
    has_all = all(re.search(rf"(?<![^\W_]){piece}(?![^\W_])", variant) for piece in pieces)
    return has_all and set(_NUMBER.findall(variant)) == set(_NUMBER.findall(original))
