"""Tidy a question once, before any path reads it."""

import re

from tedder.core.regex import regex
from tedder.message.chatter import ASKING, without_chatter

_UNQUOTED_WORD = regex(r"""["“„«`][^"“”«»`]*["”“»`]|(?<!\w)['‘][^'‘’]+['’](?!\w)|(?P<word>[\w-]+)""")
_LONG_WHERE = regex(r"^(where) ?abouts\b(?! of\b)", re.I)
_AFTER_HOW = regex(r" (?:many|much|long|often|old|far|do|does|did|can|to)\b", re.I)


def _slips(*words: str) -> dict[str, str]:
    """Each word by its misspellings. In a short one, a lost or wrong letter would often make another word."""
    found = {}
    for word in words:
        for n in range(len(word) - 1):
            head, letter, tail = word[:n], word[n], word[n + 1 :]
            found[head + tail[0] + letter + tail[1:]] = found[head + 2 * letter + tail] = word
            if n and len(word) > 6:
                found |= {head + other + tail: word for other in ("", *"abcdefghijklmnopqrstuvwxyz")}
    return {slip: word for slip, word in found.items() if slip not in (*words, "summaries", "summery", "hwy")}


_OF_ASKING = _slips("how", "who", "what", "when", "where", "which", "why")
_OF_AMOUNTS = _slips("many", "much")
_OF_REQUESTS = _slips("summarise", "summarize", "summary", "mention", "mentions", "mentioned", "exactly")


def tidied(question: str) -> str:
    return _LONG_WHERE.sub(r"\1", without_chatter(_respelt(question)))


def _respelt(question: str) -> str:
    """Mend the words that give a question its form. Other typos are mended from the files, which lack these."""
    asks = not ASKING.isdisjoint(re.findall(r"\w+", question.lower()))

    def mend(match: re.Match[str]) -> str:
        word, before = match["word"], question[: match.start()].lower()
        if not word or (word.istitle() and before.rstrip()[-1:].isalnum()):
            return match[0]
        slip = word.lower()
        meant = _OF_REQUESTS.get(slip) or (_OF_AMOUNTS.get(slip) if before.endswith("how ") else None)
        if not asks and slip in _OF_ASKING and (question.isupper() or not word.isupper()):
            is_how = slip == "hwo" and _AFTER_HOW.match(question, match.end())
            meant = "how" if is_how else _OF_ASKING[slip]
        if not meant:
            return word
        return meant.upper() if word.isupper() else meant.capitalize() if word.istitle() else meant

    return _UNQUOTED_WORD.sub(mend, question)
