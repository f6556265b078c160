"""The slips of a hasty typist, by rule."""

import re
from random import Random

from tedder.core.regex import regex

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {key: row[max(0, n - 1) : n] + row[n + 1 : n + 2] for row in _ROWS for n, key in enumerate(row)}
# A slip in these would change what is asked.
_EXACT = frozenset(
    """three seven eight eleven twelve twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion first second third fourth fifth sixth seventh eighth ninth tenth never neither without except""".split()
)
_SPELT = regex(r"(?<![\w'-])[a-z]{5,}(?![\w'-])")
WORDS_A_SLIP = 12


def slip(text: str, chance: Random) -> str:
    """Names may lose their capitals, but keep their spelling."""
    words = [word for word in _SPELT.finditer(text) if word[0] not in _EXACT and not word[0].endswith("teen")]
    chosen = chance.sample(words, min(len(words), 1 + len(text.split()) // WORDS_A_SLIP))
    changed = text
    for word in sorted(chosen, key=lambda word: -word.start()):
        changed = changed[: word.start()] + _misspelt(word[0], chance) + changed[word.end() :]
    changed = re.sub(r"(?<=[a-z])['’](?=[a-z])|,(?= )", "", changed)
    changed = re.sub(r"[?.!]+$", chance.choice(["", "", " ?", "??"] if text.endswith("?") else [""]), changed)
    cased = changed.upper() if chance.random() < 0.15 else changed.lower()
    return cased if cased != text else text.upper() if text.upper() != text else f"{text} ?"


def _misspelt(word: str, chance: Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    dropped, doubled, swapped = before + after, before + 2 * letter + after, before + after[0] + letter + after[1:]
    return chance.choice(
        [each for each in (dropped, doubled, swapped, before + chance.choice(_BESIDE[letter]) + after) if each != word]
    )
