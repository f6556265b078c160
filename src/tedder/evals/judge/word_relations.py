"""Which words are forms of one word, and which exclude each other."""

import re

from rapidfuzz.distance import OSA

from tedder.evals.judge.tokens import Token
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES


def _groups(table: str) -> dict[str, set[int]]:
    groups: dict[str, set[int]] = {}
    for number, group in enumerate(re.split(r"[|\n]", table)):
        for word in group.split():
            groups.setdefault(word, set()).add(number)
    return groups


_NICKNAMES = _groups(
    """william bill billy will | robert bob bobby rob | james jim jimmy jamie | richard dick rick | david dave
    michael mike | thomas tom tommy | joseph joe | john johnny | edward ed eddie ted | anthony tony | charles charlie
    stephen steven steve | andrew andy | nicholas nick | daniel danny | elizabeth liz beth | margaret maggie
    katherine catherine kate katie | susan sue | rebecca becky | saint st | mount mt"""
)
_RIVALS = _groups(
    f"""{" ".join(WEEKDAY_NAMES).lower()} | {" ".join(MONTH_NAMES).lower()} | spring summer autumn winter
    montag dienstag mittwoch donnerstag freitag samstag sonntag | morning afternoon evening night
    hourly daily weekly monthly quarterly yearly | hour day week month quarter year
    red orange yellow green blue purple pink brown black white grey | rot gelb grun blau schwarz weiss
    north south east west | northern southern eastern western | left right | links rechts | top bottom | front back
    upper lower | inner outer | inside outside | internal external | above below | before after | vor nach
    early mid late | earlier later | more less | more fewer | most least | high low | higher lower | highest lowest
    large small | larger smaller | long short | hot cold | fast slow | faster slower | up down | minimum maximum
    increase decrease | increased decreased | increases decreases | rose fell | rise fall | gain loss | profit loss
    open closed | opened closed | win lose | won lost | pass fail | passed failed | success failure | buy sell
    approved rejected | accepted rejected | approved denied | allowed forbidden | allowed prohibited
    enabled disabled | required optional | positive negative | public private | import export | include exclude
    male female | men women | man woman | mother father | son daughter | brother sister | husband wife | junior senior
    jr sr | buyer seller | landlord tenant | employer employee | erlaubt verboten | offen geschlossen"""
)
QUALIFIERS = frozenset("new north south east west northern southern vice deputy".split())
"""Without its first word, New York or Vice President is another place or person."""
RENAMING = QUALIFIERS - {"northern", "southern"}
"""West Virginia is not in Virginia, while Northern Italy is in Italy."""
_OPPOSING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "anti")
_ENDINGS = ("", *"s e es a y n er ers or ors ed ing al ic ical ion ions ation ment ity ism ist ists ian ians".split())
_OF_A_PLACE = ("an", "ans", "ese", "ish", "ch")
LEAST_ROOT = 5
LONG_WORD = 8
"""From this many letters, two words that are nearly the same are seldom so by chance."""


def same_word(wanted: Token, given: Token, is_name: bool) -> bool:
    """Whether two words are forms of one. Names must be closer, since Paula is not Paul."""
    one, other = wanted.text, given.text
    if one == other:
        return True
    if given.kind != "word" or given.is_filler or are_rivals(one, other):
        return False
    if wanted.stem == given.stem and (not is_name or one.rstrip("s") == other.rstrip("s")):
        return True
    if any(len(root) >= (LONG_WORD if is_name else LEAST_ROOT) for root in _roots(one) & _roots(other)):
        return True
    return _is_misspelt(one, other) or (is_name and _spelling(one) == _spelling(other))


def stands_for(one: str, other: str) -> bool:
    """Whether one given name is the other's initial, short form, nickname or other spelling."""
    short, long = sorted((one, other), key=len)
    if long.startswith(short) and (len(short) == 1 or (len(short) >= 3 and len(long) - len(short) >= 3)):
        return True
    return _is_misspelt(one, other) or bool(_NICKNAMES.get(one, set()) & _NICKNAMES.get(other, set()))


def may_be_place_and_people(one: str, other: str) -> bool:
    """Whether two words are spelt like Spain and Spanish. Austria and Australian pass too."""
    return one[:2] == other[:2] and one.endswith(_OF_A_PLACE) != other.endswith(_OF_A_PLACE)


def are_rivals(one: str, other: str) -> bool:
    if one in _RIVALS and other in _RIVALS and one != other:
        return bool(_RIVALS[one] & _RIVALS[other])
    short, long = sorted((one, other), key=len)
    return len(short) > 3 and long.endswith(short) and long.removesuffix(short) in _OPPOSING_PREFIXES


def _spelling(name: str) -> str:
    """One spelling for a name's variants: Mueller as Muller, and Phillip as Philip."""
    return re.sub(r"(?<=[aou])e(?=.)|([^aeiou])(?=\1.)", "", name) if len(name) > 4 else name


def _roots(word: str) -> set[str]:
    return {word.removesuffix(ending) for ending in _ENDINGS}


def _is_misspelt(one: str, other: str) -> bool:
    """Whether a letter is dropped or two are swapped. A changed one makes contrast of contract."""
    if max(len(one), len(other)) < LONG_WORD or one[-1] != other[-1] or OSA.distance(one, other, score_cutoff=1) > 1:
        return False
    return len(one) != len(other) or sorted(one) == sorted(other)
