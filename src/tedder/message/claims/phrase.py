"""A run of words that rules read in plain form, and that remembers how it was typed."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from tedder.core.regex import regex

LONGEST_MATCHED = 60
"""Words. No pattern is tried on more, which bounds its backtracking."""

_WORD = regex(r"[£$€#]?[^\W_]+(?:(?:['’.:/@+_&-]|(?<=\d),(?=\d{3}))[^\W_]+)*[%+#]*")
_PAUSE = regex(r"[,;:…—(]|\.\.|\s[-–]|[\u2600-\u27bf\U0001f300-\U0001faff]")
_CLITIC = regex(r"(.+?)(n't|'m|'re|'ve|'ll|'d|'s)")
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_NEVER_OWNERS = frozenset("it that there here he she what who where when how why everything name".split())
_AFTER_IS = frozenset("a an the at in on not been now called moved got".split())
_RESPELLED = dict(
    pair.split("=")
    for pair in """im=i am,ive=i have,dont=do not,doesnt=does not,didnt=did not,isnt=is not,arent=are not,cant=can not,
can't=can not,cannot=can not,wont=will not,won't=will not,thats=that is,whats=what is,wheres=where is,whos=who is,
whens=when is,hows=how is,youre=you are,weve=we have,let's=let us,lets=let us,gonna=going to,wanna=want to,u=you,r=are,
gotta=have to,ya=you,ur=your,pls=please,plz=please,favorite=favourite,fave=favourite,fav=favourite,color=colour,
anymore=any more,timezone=time zone,wi-fi=wifi,stand-up=standup,e-mail=email,abt=about""".replace("\n", "").split(",")
)


class Word(NamedTuple):
    plain: str
    start: int
    end: int


@dataclass(frozen=True)
class Phrase:
    source: str
    words: tuple[Word, ...]

    @classmethod
    def of(cls, text: str) -> "Phrase":
        words = [word for match in _WORD.finditer(text) for word in _spelled_out(match)]
        for n, word in enumerate(words[:-1]):
            if word.plain == "'s" and words[n + 1].plain in _AFTER_IS:
                words[n] = word._replace(plain="is")
        return cls(text, tuple(words))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, part: slice) -> "Phrase":
        return Phrase(self.source, self.words[part])

    @cached_property
    def said(self) -> tuple[str, ...]:
        """The words in lower case, with contractions spelled out."""
        return tuple(word.plain for word in self.words)

    @cached_property
    def plain(self) -> str:
        return " ".join(self.said)

    @property
    def text(self) -> str:
        """The phrase as typed, from the first word to the last."""
        return self.source[self.words[0].start : self.words[-1].end] if self.words else ""

    @property
    def is_capitalised(self) -> bool:
        return self.text[:1].isupper()

    def at(self, n: int) -> str:
        return self.said[n] if -len(self) <= n < len(self) else ""

    def gap(self, n: int) -> str:
        """What stands between a word and the one before."""
        return self.source[self.words[n - 1].end : self.words[n].start]

    def pauses_before(self, n: int) -> bool:
        return 0 < n < len(self) and _PAUSE.search(self.gap(n)) is not None

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.said)

    def fits(self, pattern: str) -> dict[str, "Phrase"] | None:
        """The named groups and ``all``, if the pattern covers the plain words."""
        match = _compiled(pattern).fullmatch(self.plain) if len(self) <= LONGEST_MATCHED else None
        if match is None:
            return None
        return {"all": self} | {name: self._between(*match.span(name)) for name in match.groupdict()}

    def after(self, pattern: str) -> "Phrase | None":
        """What follows the opening words that the pattern covers. It may be empty, so compare with None."""
        opening = self[:LONGEST_MATCHED].plain if len(self) > LONGEST_MATCHED else self.plain
        match = _compiled(f"(?:{pattern})(?= |$)").match(opening)
        return self[len(match[0].split()) :] if match else None

    def opens(self, pattern: str) -> bool:
        return self.after(pattern) is not None

    def without(self, pattern: str) -> "Phrase":
        """The phrase less any opening words that the pattern covers."""
        rest = self.after(pattern)
        return self if rest is None else rest

    def _between(self, start: int, end: int) -> "Phrase":
        if start == end:
            return self[:0]
        first = self.plain.count(" ", 0, start + 1)
        return self[first : first + len(self.plain[start:end].split())]


def any_of(words: frozenset[str]) -> str:
    """A pattern for one word of a class."""
    return f"(?:{'|'.join(sorted(words))})"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _spelled_out(match: re.Match[str]) -> list[Word]:
    plain, (start, end) = match[0].lower().replace("’", "'"), match.span()
    if plain in _RESPELLED:
        return [Word(part, start, end) for part in _RESPELLED[plain].split()]
    if "'" in plain and (parts := _CLITIC.fullmatch(plain)):
        clitic = "is" if parts[2] == "'s" and parts[1] in _NEVER_OWNERS else _CLITICS[parts[2]]
        cut = end - len(parts[2])
        return [Word(parts[1], start, cut), Word(clitic, cut, end)]
    return [Word(plain, start, end)]
