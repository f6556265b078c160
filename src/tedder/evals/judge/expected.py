"""An expected answer, taken apart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

from tedder.evals.judge.figures import same_figure
from tedder.evals.judge.stance import NEGATORS
from tedder.evals.judge.tokens import Token
from tedder.evals.judge.word_relations import RENAMING

MOST_MENTIONS = 200
LONGEST_ITEM = 3
_PARTICLES = frozenset("von van der den de del da di la le bin al".split())


class ExpectedAnswer:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = list(tokens)
        for place, (token, following) in enumerate(pairwise(tokens)):
            if token.written in _PARTICLES and (following.is_capitalised or following.written in _PARTICLES):
                self.tokens[place] = replace(token, is_filler=True)
        self.content = [n for n, token in enumerate(self.tokens) if not token.is_filler and token.text not in NEGATORS]
        self.telling = [n for n in self.content if not tokens[n].is_asked] or self.content
        """The places of the words that the question does not give away, if there are any."""
        self.is_given_away = all(token.is_asked for token in tokens)
        self.is_name = all(tokens[n].is_capitalised or tokens[n].kind != "word" for n in self.telling)
        self.figures = [n for n in self.telling if tokens[n].kind != "word"]

    @cached_property
    def items(self) -> list[list[int]]:
        """The places of each item's words, if this is a list of short items with an "and"."""
        items = [self.content[:1]]
        for last, place in pairwise(self.content):
            if self.tokens[last].clause != self.tokens[place].clause or self._has_and(last, place):
                items.append([])
            items[-1].append(place)
        return items if self._has_and(0, len(self.tokens)) and max(map(len, items)) <= LONGEST_ITEM else []

    def places_in(self, answer: Sequence[Token]) -> list[tuple[int, int]]:
        """The first and last token of each place that has the very words, however they are spaced."""
        return list(islice(self._places_in(answer), MOST_MENTIONS)) if self.tokens else []

    def is_renamed_at(self, answer: Sequence[Token], first: int) -> bool:
        """Whether the word before makes another name of this one."""
        if not (first and self.is_name and self.tokens[0].is_capitalised):
            return False
        before, start = answer[first - 1], answer[first]
        is_one_name = before.clause == start.clause and before.is_capitalised == start.is_capitalised
        return is_one_name and before.text in RENAMING and not before.is_asked

    def is_abbreviated_in(self, answer: Sequence[Token]) -> bool:
        """Whether one has the initials of the other's name, as WHO is of World Health Organization."""
        news = [token for token in answer if not (token.is_filler or token.is_asked or token.text in NEGATORS)]
        ours = [self.tokens[place] for place in self.content]
        if _abbreviates(news, ours) or _abbreviates(ours, news):
            return True
        return any(
            short.written.isupper() and len(short.text) > 1 and short.text in _initials(long)
            for shorts, long in ((self.tokens * (len(self.tokens) == 1), answer), (answer, self.tokens * self.is_name))
            for short in {token.written: token for token in shorts if not token.is_asked}.values()
        )

    def with_compounds(self, answer: Sequence[Token]) -> list[Token]:
        """The answer, with "web site" as one word if the expected answer has it so."""
        compounds = {token.text: token for token in self.tokens if token.kind == "word"}
        joined: list[Token] = []
        for token in answer:
            if joined and not token.is_filler and (whole := compounds.get(joined[-1].text + token.text)):
                joined[-1] = replace(whole, sentence=token.sentence, clause=token.clause)
            else:
                joined.append(token)
        return joined

    def _has_and(self, start: int, end: int) -> bool:
        return any(token.text in ("and", "und") for token in self.tokens[start:end])

    def _places_in(self, answer: Sequence[Token]) -> Iterator[tuple[int, int]]:
        whole = "".join(token.text for token in self.tokens)
        for first in range(len(answer)):
            end, done = first, 0
            while end < len(answer) and whole.startswith(answer[end].text, done):
                done, end = done + len(answer[end].text), end + 1
            if done == len(whole) and self._has_same_figures(answer[first:end]):
                yield first, end - 1

    def _has_same_figures(self, found: Sequence[Token]) -> bool:
        """Whether the figures agree. Spacing must not make 12 of 1 and 2, but may make Apollo11 of Apollo 11."""
        wanted, given = ([token for token in side if token.kind != "word"] for side in (self.tokens, found))
        return len(wanted) == len(given) and all(
            same_figure(one, other) or "id" in (one.kind, other.kind) for one, other in zip(wanted, given, strict=True)
        )


def _abbreviates(short: Sequence[Token], long: Sequence[Token]) -> bool:
    """Whether one side is the other's initials and nothing else. Capitals on one side are sign enough."""
    if len(short) != 1 or len(long) < 2 or any(token.kind != "word" for token in long):
        return False
    is_marked = (short[0].written.isupper() and len(long) > 2) or all(token.is_capitalised for token in long)
    return is_marked and short[0].text == "".join(token.text[0] for token in long)


def _initials(tokens: Sequence[Token]) -> set[str]:
    """The initials of each run of capitalised words, with and without its "of"."""
    short = "".join(" " if not t.is_capitalised and t.text != "of" else t.written[0] for t in tokens)
    runs = [run.strip("o") for run in short.split()]
    return {spelling.lower() for run in runs for spelling in (run, run.replace("o", ""))}
