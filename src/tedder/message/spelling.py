"""Slips of the finger in the few long words that a request hangs on."""

import re


def respelled(text: str, words: tuple[str, ...]) -> str:
    """Mends one letter missing, doubled or swapped inside a word. A changed letter or ending may be another word."""

    def mended(found: re.Match[str]) -> str:
        typed = found[0].lower()
        near = (word for word in words if word[0] == typed[0] and _is_slip(typed, word))
        return found[0] if typed in words else next(near, found[0])

    return re.sub(r"(?<![\w/.])[A-Za-z]{5,12}\b", mended, text)


def _is_slip(typed: str, word: str) -> bool:
    return abs(len(typed) - len(word)) <= 1 and any(
        typed in (word[:n] + word[n + 1 :], word[: n + 1] + word[n:], word[:n] + word[n + 1] + word[n] + word[n + 2 :])
        for n in range(1, len(word) - 1)
    )
