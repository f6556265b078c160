"""Group messages by their fixed words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tedder.core.regex import regex
from tedder.text.language import ENGLISH, FUNCTION_WORDS

WILD = "*"
OPENERS, CLOSERS = "([{<\"'", ")]}>\"',;:.!?"
PREPOSITIONS = frozenset("for from to by in on at of with as into via after".split())
NAMING_WORDS = frozenset("user username account customer host hostname device queue topic table".split())
"""What follows one of these is a name, even if the log has only one."""
SMALL_WORDS = FUNCTION_WORDS[ENGLISH] | PREPOSITIONS | {"out", "up", "down", "off", "over", "now", "cannot", "new"}

_MAX_SKELETONS = 60_000
_MAX_TOKENS = 60
_MIN_VARIETY = 4
_TOKEN = regex(r"""(?>"[^"]*+"|(?<!\w)'[^']*+'(?!\w)|[^\s"']++|["'])++""")
_KEY = regex(r"[(\[{]?[A-Za-z_][\w.-]*+=")
_BARE_VALUE = regex(r"[A-Za-z_/-]*+\d[\w./:-]*+(?<![.:])")
_VARIES = regex(r"[\d@\\]|/.*[/.]|^/.|\.\w+\.")
_BEFORE_VERBS = frozenset("to not cannot is was are were be been has have will the a an no".split())
STATES = frozenset(
    "ok done up down out in on off success failure error start stop open close true false timeout complete ready "
    "unknown request input data name id not session login logout authentication agent is was has does".split()
)

Skeleton = tuple[str, ...]


@dataclass(eq=False)
class Variant:
    """Messages that differ only in tokens with digits, paths or quotes."""

    words: Skeleton
    """A run of capitalised words is one word."""
    places: Sequence[int]
    """Each word's index among a message's tokens."""
    members: list[int]
    open_words: set[int] = field(default_factory=set)
    """The words that are values, such as a user's name."""

    def template(self) -> Skeleton:
        return tuple(_masked(word) if n in self.open_words else word for n, word in enumerate(self.words))


def tokens(message: str) -> list[str]:
    return _TOKEN.findall(message) if '"' in message or "'" in message else message.split()


def core(token: str) -> str:
    return token.lstrip(OPENERS).rstrip(CLOSERS)


def is_verb(word: str) -> bool:
    return len(word) > 4 and word.endswith(("ed", "ing"))


def group(messages: Sequence[str]) -> list[Variant]:
    members: dict[Skeleton, list[int]] = defaultdict(list)
    mask: Callable[[str], str] = _Masks().__getitem__
    for number, message in enumerate(messages):
        members[tuple(map(mask, tokens(message)))].append(number)
    if len(members) > _MAX_SKELETONS:
        return [Variant(skeleton, (), numbers) for skeleton, numbers in members.items()]
    variants = [_variant(skeleton, numbers) for skeleton, numbers in members.items()]
    _open_words(variants)
    return variants


class _Masks(dict[str, str]):
    def __missing__(self, token: str) -> str:
        if _BARE_VALUE.fullmatch(token):
            mask = WILD
        elif key := _KEY.match(token):
            mask = key[0] + WILD + token[max(key.end(), len(token.rstrip(",;)"))) :]
        elif _VARIES.search(token, 0, 300) or (token[0] in "\"'" and token[0] in token[1:]):
            mask = _masked(token)
        else:
            mask = token
        if len(self) < 200_000:
            self[token] = mask
        return mask


def _masked(token: str) -> str:
    inner = token.lstrip(OPENERS)
    opening, closing = token[: len(token) - len(inner)], inner[len(inner.rstrip(CLOSERS)) :]
    return opening + WILD + (closing.lstrip(")]}>") if any(mark in inner for mark in "([{<") else closing)


def _variant(skeleton: Skeleton, members: list[int]) -> Variant:
    if len(skeleton) > _MAX_TOKENS:
        return Variant(skeleton, (), members)
    words: list[str] = []
    places = []
    for place, token in enumerate(skeleton):
        if len(words) > 1 and token.istitle() and token[0].isalpha() and _may_go_on(words[-1]):
            words[-1] += f" {token}"
        else:
            words.append(token)
            places.append(place)
    return Variant(tuple(words), places, members)


def _may_go_on(word: str) -> bool:
    return word.istitle() and word[-1].isalpha() and word.lower() not in NAMING_WORDS


def _open_words(variants: list[Variant]) -> None:
    """A word is a value if many others stand in its place, or if it is one elsewhere after the same word."""
    rivals: dict[tuple[object, ...], list[tuple[Variant, int]]] = defaultdict(list)
    for variant in variants:
        words = ("", *variant.words, "")
        for n in range(len(variant.places)):
            if "=" not in words[n + 1] and core(words[n + 1]):
                rivals[len(words), n, words[1] if n else words[3:4], words[n], words[n + 2]].append((variant, n))
    closed = []
    known: set[str] = set()
    for (_, _, _, before, after), places in rivals.items():
        values = {core(variant.words[n]) for variant, n in places}
        if values == {WILD}:
            continue
        if _are_values(values, str(before), str(after)):
            known |= values - STATES - SMALL_WORDS
            for variant, n in places:
                variant.open_words.add(n)
        elif before in PREPOSITIONS or str(before).lower() in NAMING_WORDS:
            closed.append((values - {WILD}, places))
    for values, places in closed:
        if 2 * len(values & known) >= len(values) and not any(map(is_verb, values)):
            for variant, n in places:
                variant.open_words.add(n)


def _are_values(values: set[str], before: str, after: str) -> bool:
    names = [value for value in values if value.lower() not in STATES and value.lower() not in SMALL_WORDS]
    names = [value for value in names if not is_verb(value) and value != WILD]
    if 2 * len(names) <= len(values - {WILD}):
        return False
    if before.lower() in NAMING_WORDS:
        ends = not after[:1].isalpha() or after in PREPOSITIONS or is_verb(after)
        return len(names) > 1 or (ends and before.lower() in ("user", "username"))
    if not before:
        return len(names) >= _MIN_VARIETY and is_verb(after) and not all(map(str.istitle, names))
    if before in _BEFORE_VERBS and all(name.isalpha() and name.islower() for name in names):
        return False
    is_proper = before in PREPOSITIONS and all(map(str.istitle, names))
    return len(names) >= (2 if is_proper else _MIN_VARIETY)
