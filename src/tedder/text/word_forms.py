"""Cut questions and values into the same plain words, and relate the forms of a word."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Prefix

from tedder.core.regex import regex
from tedder.text.language import ENGLISH
from tedder.text.terms import ACCENTS, PLAIN_LETTERS, stem

# A+, C# and O- keep their signs. A number keeps its points and its thousands marks.
WORD = regex(r"[^\W\d_]{1,2}(?:[+#]{1,2}(?!\w)|-(?![^\s?,.\0]))|[^\W_]++(?>(?<=\d)(?:\.(?=\d)|,(?=\d{3}\b))[^\W_]++)*+")
_POSSESSIVE = regex(r"['’]s\b")
_CAMEL_HUMP = regex(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)")

_IRREGULAR_PLURALS = dict(
    pair.split(":")
    for pair in """men:man women:woman children:child people:person mice:mouse geese:goose feet:foot teeth:tooth
    oxen:ox knives:knife wives:wife lives:life leaves:leaf loaves:loaf shelves:shelf wolves:wolf calves:calf
    halves:half scarves:scarf thieves:thief buses:bus statuses:status viruses:virus campuses:campus bonuses:bonus
    diagnoses:diagnosis analyses:analysis indices:index criteria:criterion cacti:cactus fungi:fungus
    movies:movie cookies:cookie pies:pie ties:tie brownies:brownie smoothies:smoothie calories:calorie
    tomatoes:tomato potatoes:potato heroes:hero mangoes:mango cargoes:cargo volcanoes:volcano quizzes:quiz
    species:species series:series news:news headaches:headache caches:cache quiches:quiche""".split()
)
# A verb's irregular forms and its nouns, which no stemmer joins.
_FAMILIES = """sell sold sale seller | buy bought buyer purchase | pay paid payment | win won winner victory
    | lose lost loss loser defeat | spend spent | write wrote written writer author | bear born birth
    | die died dead death | fly flew flown flight | drive drove driven driver | send sent sender
    | build built | catch caught | draw drew drawn | ride rode ridden rider | run ran runner | teach taught teacher
    | lend lent loan borrow | break broke broken | steal stole stolen theft | sing sang sung singer | lead led leader
    | weigh weight | fail failure | succeed success successful | bring brought | grow grew grown | hold held
    | choose chose chosen | speak spoke spoken speaker | leave left | eat ate eaten | swim swam | own owner
    | give gave given | take took taken | make made maker | meet met | feed fed | begin began begun | tip tipped"""
_FAMILY = {stem(word, ENGLISH): words[0] for words in map(str.split, _FAMILIES.split("|")) for word in words}
_NO_DOERS = tuple(
    """floor number order color quarter semester gender meter diameter power water weather factor error chapter letter
    degree coffee paper matter sector flavor other""".split()
)
_IRREGULAR_PASTS = frozenset(
    "won lost sold bought paid spent wrote built drew drove ran led held took gave made had got went came left".split()
)
_ENDINGS = frozenset(
    """e y i r er or ee ed es al is ion ation ment ance ence anc enc ure ur ing ant ent ist eri ery""".split()
)


def fold(text: str) -> str:
    """Without letter case, accents and possessives."""
    if not text.isascii():
        text = ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(PLAIN_LETTERS)
    return _POSSESSIVE.sub("", text.lower())


def plain_words(text: str) -> list[str]:
    return [word.replace(",", "") for word in WORD.findall(fold(text))]


@lru_cache(maxsize=20_000)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a header, which may be written in camelCase."""
    return tuple(plain_words(_CAMEL_HUMP.sub(" ", name)))


def singular(word: str) -> str:
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "sis", "tis")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


def is_plural(word: str) -> bool:
    return singular(word) != word


@lru_cache(maxsize=200_000)
def root(word: str) -> str:
    """Shared by a word's inflections."""
    return stem(singular(word), ENGLISH) if word.isalpha() else word


def is_past(word: str) -> bool:
    """As "scored" and "won" are."""
    return word in _IRREGULAR_PASTS or (word.endswith("ed") and len(word) > 4 and not word.endswith("eed"))


def is_doer(word: str) -> bool:
    """As "inspector" and "assignee" are."""
    noun = singular(word)
    return len(word) > 4 and noun.endswith(("er", "or", "ee", "ist", "ian", "man")) and not noun.endswith(_NO_DOERS)


def are_related(one: str, other: str) -> bool:
    """Whether two words are of one family, as "assigned" and "assignee" or "sold" and "sales" are."""
    first, second = root(one), root(other)
    if _FAMILY.get(first, first) == _FAMILY.get(second, second):
        return True
    shared = Prefix.similarity(first, second)
    return shared >= 4 and all(not rest or rest in _ENDINGS for rest in (first[shared:], second[shared:]))


def respelled(text: str, words: tuple[str, ...]) -> str:
    """The text with slips in some long words mended: one letter missing, doubled or swapped, but not changed."""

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
