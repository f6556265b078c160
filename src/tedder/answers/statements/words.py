"""The words of questions and labels, in one spelling, and when two of them mean the same."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from tedder.core.regex import regex
from tedder.message.word_classes import GRAMMAR
from tedder.text.word_forms import are_related, fold, root

SMALL = GRAMMAR - {"one"} | frozenset("and or how much many between over about versus vs per add".split())
FRAME = frozenset(
    """amount amounts value values figure figures number level company company's group firm business table
    year years fiscal financial fy yearly quarterly monthly
    period periods month months quarter quarters date ended ending end annual
    thousand thousands million millions billion billions dollar dollars pounds euros usd terms
    report reported record recorded recognised recognized shown listed given stated provided presented
    make made take took earn earned generate generated incur incurred spend spent pay paid come came hold held
    account accounted represent represents represented constitute constitutes up due respective respectively
    fys nominal absolute u inc ltd co corp
    last past previous prior preceding latest recent most compared relative overall""".split()
)
"""A question may have these without a label's having them."""

_WORD = regex(r"[^\W_]+(?:[&.,](?<=\d[.,])\d+|&[^\W_]+)*|%")
_NEGATED = regex(r"\bnon[- ]+")
_SAME = {
    word: words[0]
    for words in map(
        str.split,
        """beginning opening start | end closing ending | percent % percentage | total subtotal aggregate
        | 1 one | 2 two | 3 three | 4 four | 5 five | men male | women female""".split("|"),
    )
    for word in words
}
_ALIKE = [{root(word) for word in words.split()} for words in ("cost expense expenditure", "revenue sales turnover")]


def spelt(text: str) -> str:
    """Folded, with "non-current" as one word, so that it does not hold "current"."""
    return _NEGATED.sub("non", fold(text)).replace("per cent", "percent")


def words_at(text: str) -> list[tuple[int, str]]:
    """Of text that is already ``spelt``."""
    return [(match.start(), match[0].replace(",", "")) for match in _WORD.finditer(text)]


@lru_cache(maxsize=20_000)
def key_of(word: str) -> str:
    return root(_SAME.get(word, word).replace("isation", "ization").replace("ised", "ized"))


@lru_cache(maxsize=4096)
def keys_in(text: str) -> tuple[str, ...]:
    return tuple(key_of(word) for _, word in words_at(spelt(text)) if word not in SMALL)


@lru_cache(maxsize=100_000)
def is_near(one: str, other: str) -> bool:
    """Whether two keys are of one family, near synonyms, or a slip apart."""
    if not (one.isalpha() and other.isalpha()):
        return False
    is_slip = min(len(one), len(other)) > 5 and one[:2] == other[:2] and OSA.distance(one, other) == 1
    return is_slip or are_related(one, other) or any({one, other} <= each for each in _ALIKE)
