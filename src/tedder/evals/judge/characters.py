"""Hold an answer against an expected one in Chinese, Japanese, Korean or Thai, where a token is one character.

Sharing characters says little there: 京都 is not 東京. Only their order tells.
"""

from collections.abc import Sequence
from itertools import pairwise

from tedder.core.regex import regex
from tedder.evals.judge.expected import ExpectedAnswer
from tedder.evals.judge.finding import Finding
from tedder.evals.judge.languages import HAN, KANA
from tedder.evals.judge.text import SINGLES
from tedder.evals.judge.tokens import Token

LONGEST_WORD = 4
LEAST_SHARED = 0.25
"""Of the expected pairs of characters. With fewer, an answer is about something else."""

_SINGLE, _HAN, _KANA = (regex(f"[{script}]") for script in (SINGLES, HAN, KANA))
_WORDS_ALONE = frozenset("是在于於为為到去从從由叫有约約共的用和")


def is_unspaced(phrase: ExpectedAnswer) -> bool:
    return any(_SINGLE.match(phrase.tokens[place].text) for place in phrase.telling)


def may_end_longer_word(answer: Sequence[Token], first: int) -> bool:
    """Whether the character before may make another word of this one, as 東 makes 東京都 of 京都."""
    run = [token for token in answer[max(0, first - 2) : first + 1] if token.clause == answer[first].clause]
    if len(run) < 2 or not all(_HAN.fullmatch(token.text) for token in run[-2:]):
        return False
    if run[-2].is_asked or run[-2].text in _WORDS_ALONE:
        return False
    # Kana mark where a Japanese word begins. In Chinese, only the start of a clause does.
    return len(run) == 2 or any(_KANA.match(token.text) for token in answer)


def by_characters(phrase: ExpectedAnswer, answer: Sequence[Token]) -> Finding:
    """For an answer that does not have the very characters."""
    ours, theirs = [token.text for token in phrase.tokens], [token.text for token in answer]
    if len(ours) <= LONGEST_WORD:
        news = "".join(token.text for token in answer if not token.is_asked and token.text not in _WORDS_ALONE)
        if len(news) > 1 and news in "".join(ours):
            return Finding(None, "cannot tell whether a part of the expected word will do")
        return Finding(0.0, "lacks the expected answer")
    pairs = set(pairwise(ours))
    shared = len(pairs & set(pairwise(theirs))) / len(pairs)
    if shared < LEAST_SHARED:
        return Finding(shared, "lacks the expected answer")
    return Finding(None, "cannot tell whether other wording means the same in this language")
