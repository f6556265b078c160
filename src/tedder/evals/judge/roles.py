"""Who does what to whom. An answer may have all the expected words, and say the opposite with them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tedder.evals.judge.expected import ExpectedAnswer
from tedder.evals.judge.tokens import Token

LONGEST_LINK = 6
MOST_NAMES = 6
MOST_TOKENS = 80
"""Of a statement in which to look for an exchange."""
_TWO_WAY = frozenset(
    """and or is are was were with in on at v vs versus plus times x equals married marries met meets borders drew tied
    und oder ist sind mit et ou est y e o es en и или 和 与 與 及 或 跟 是 と や 와 과""".split()
)
"""Links that say the same from either end."""
_NO_RELATION = _TWO_WAY | {"of", "for", "as", "de", "van", "von"}
_BY = frozenset("by par por door von da".split())


class Relation(NamedTuple):
    first: Token
    link: Sequence[Token]
    last: Token

    @property
    def verbs(self) -> list[Token]:
        """The words of the link that may give it a direction."""
        return [token for token in self.link if _is_plain(token) and token.text not in _NO_RELATION]

    @property
    def is_of_names(self) -> bool:
        return self.first.is_capitalised and self.last.is_capitalised


def is_exchanged(phrase: ExpectedAnswer, answer: Sequence[Token]) -> bool:
    """Whether the answer keeps a link and exchanges its two sides, as "York beat Leeds" does. In any language."""
    wanted = phrase.tokens[:MOST_TOKENS]
    ours, theirs = [token.text for token in wanted], [token.text for token in answer]
    places: dict[str, list[int]] = {}
    for place, text in enumerate(theirs[1:], 1):
        places.setdefault(text, []).append(place)
    for start in range(1, len(wanted) - 1):
        for end in range(start + 1, min(start + LONGEST_LINK + 1, len(wanted))):
            if not _is_link(wanted[start - 1 : end + 1]):
                continue
            left, right = (_words(side, wanted[start].clause) for side in (wanted[:start], wanted[end:]))
            for place in places.get(ours[start], []):
                found = answer[place - 1 : place + end - start + 1]
                is_kept = theirs[place : place + end - start] == ours[start:end] and len(found) == end - start + 2
                if is_kept and _is_link(found) and found[0].text in right - left and found[-1].text in left - right:
                    return True
    return False


def is_recast(phrase: ExpectedAnswer, answer: Sequence[Token], strictly: bool) -> bool:
    """Whether a sentence has both sides of an expected relation, but links them otherwise, so that words cannot tell.

    So do "York lost to Leeds" and "Leeds were beaten by York", and strictly so does "Leeds failed to beat York".
    """
    return any(
        _is_recast(relation, answer[min(start, end) + 1 : max(start, end)], start > end, strictly)
        for relation in relations(phrase)
        for start, end in _spans(relation.first, relation.last, answer)
    )


def relations(phrase: ExpectedAnswer) -> list[Relation]:
    """Between the first word and the last, and between each name and the next."""
    if len(phrase.content) < 2 or phrase.items:
        return []
    tokens = phrase.tokens
    names = [place for place in phrase.content if tokens[place].is_capitalised]
    spans = [(phrase.content[0], phrase.content[-1]), *pairwise(names[:MOST_NAMES])]
    found = [Relation(tokens[start], tokens[start + 1 : end], tokens[end]) for start, end in dict.fromkeys(spans)]
    return [
        each
        for each in found
        if each.verbs and each.first.clause == each.last.clause and each.first.stem != each.last.stem
    ]


def _is_recast(relation: Relation, theirs: Sequence[Token], is_inverted: bool, strictly: bool) -> bool:
    if _has_by(relation.link) != _has_by(theirs):
        return True
    if not is_inverted and _is_within(relation.verbs, theirs):
        return strictly and relation.is_of_names and sum(map(_is_plain, theirs)) > sum(map(_is_plain, relation.link))
    is_turned = is_inverted and any(not token.is_filler for token in theirs)
    return relation.is_of_names or is_turned or any(token.text == "than" for token in relation.link)


def _is_link(tokens: Sequence[Token]) -> bool:
    """Whether the tokens between the first and the last relate these, in one direction."""
    link = tokens[1:-1]
    is_two_way = link[0].text in _TWO_WAY and link[-1].text in _TWO_WAY
    return tokens[0].clause == tokens[-1].clause and not is_two_way and any(map(_is_plain, link))


def _is_plain(token: Token) -> bool:
    return token.kind == "word" and not token.is_capitalised


def _words(side: Sequence[Token], clause: int) -> set[str]:
    return {token.text for token in side if token.clause == clause and not token.is_filler}


def _spans(first: Token, last: Token, answer: Sequence[Token]) -> list[tuple[int, int]]:
    """The places of two words in each sentence that has both."""
    starts, ends = ({t.sentence: at for at, t in enumerate(answer) if t.stem == own.stem} for own in (first, last))
    return [(start, ends[sentence]) for sentence, start in starts.items() if sentence in ends]


def _is_within(link: Sequence[Token], theirs: Sequence[Token]) -> bool:
    rest = (token.stem for token in theirs)
    return all(token.stem in rest for token in link)


def _has_by(link: Sequence[Token]) -> bool:
    return any(token.text in _BY for token in link)
