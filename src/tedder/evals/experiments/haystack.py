"""A long text, and facts placed in it at chosen depths."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from random import Random

from tedder.text.sentences import sentence_spans

FURTHEST_MOVE = 0.02
"""Of the text's length: how far a needle may move to reach the end of a sentence."""

_WORDS = {
    "who": """the miller, a carter, the schoolmistress, her cousin, an old shepherd, the postman, a travelling
        dentist, the mayor, two surveyors, the baker's boy, a widow from the valley, the new curate, his landlady, the
        blacksmith, nobody""",
    "did": """mended, painted, measured, sold, forgot, admired, described, photographed, inspected, avoided, rebuilt,
        borrowed, sketched, complained about, asked after, quarrelled over, walked past, paid for""",
    "what": """the north gate, a broken cart, the chapel roof, the orchard wall, an empty barn, the footbridge, a row
        of beehives, the parish map, the mill wheel, a stack of hay, the village pump, an upstairs room, the lower
        meadow""",
    "when": """before the frost, on market day, late in the spring, after supper, during the long rain, at harvest,
        one grey morning, towards evening, in the second week, once the roads had dried, all that winter""",
    "why": """the river had risen again, prices were falling, the council could not agree, guests were expected, the
        old one had rotted, there was little else to do, a letter had come from the city, the weather held""",
    "how": "quiet, costly, crooked, handsome, damp, famous, unfinished, older than it looked, a nuisance",
}
_CHOICES = {name: [" ".join(each.split()) for each in words.split(",")] for name, words in _WORDS.items()}
_SENTENCES = [
    "{when}, {who} {did} {what}.",
    "{who} {did} {what} because {why}.",
    "it was said that {what} was {how}, though {why}.",
    "since {why}, {who} {did} {what} {when}.",
    "{who} thought {what} {how}, and said so {when}.",
    "{what} was {how} {when}.",
    "people remembered how {who} {did} {what}, and that {why}.",
]


def filler(characters: int, chance: Random) -> str:
    """Village chronicle that says nothing in particular."""
    paragraphs, size = [], 0
    while size < characters:
        forms = chance.choices(_SENTENCES, k=chance.randint(3, 8))
        said = (form.format(**{name: chance.choice(each) for name, each in _CHOICES.items()}) for form in forms)
        paragraphs.append(" ".join(sentence[0].upper() + sentence[1:] for sentence in said))
        size += len(paragraphs[-1]) + 2
    return "\n\n".join(paragraphs)


def cut_at_sentence(text: str, characters: int) -> str:
    """At the end of a sentence, if one is near."""
    if len(text) <= characters:
        return text
    tail = max(0, characters - 300)
    ends = [end for _, end in sentence_spans(text[tail:characters])][:-1]
    return text[: tail + ends[-1] if ends else characters]


def spaced(depth: float, spacing: str) -> float:
    """A sigmoid crowds the depths towards both ends."""
    if spacing == "linear" or depth in (0, 100):
        return depth
    return round(100 / (1 + math.exp(5 - depth / 10)), 1)


def depths_from(first: float, count: int) -> list[float]:
    return [first + n * (100 - first) / count for n in range(count)]


def insert(text: str, facts: Sequence[tuple[float, str]]) -> tuple[str, list[float]]:
    """Each fact at its depth in percent, and the depth at which each ended up."""
    ends = [0, *(end for _, end in sentence_spans(text)), len(text)]
    apart = abs(facts[1][0] - facts[0][0]) / 100 if len(facts) > 1 else 1
    reach = len(text) * min(FURTHEST_MOVE, 0.4 * apart)
    places = [_place(text, ends, round(len(text) * depth / 100), reach) for depth, _ in facts]
    pieces, starts, done, size = list[str](), {}, 0, 0
    for number in sorted(range(len(facts)), key=lambda n: (places[n][0], facts[n][0])):
        at, is_between_sentences = places[number]
        gap = " " if is_between_sentences else "\n\n"
        before = text[done:at] + gap * bool(at or pieces)
        pieces += [before, facts[number][1], "" if is_between_sentences and at else gap]
        starts[number], done = size + len(before), at
        size += sum(map(len, pieces[-3:]))
    whole = "".join([*pieces, text[done:]])
    return whole, [round(100 * starts[number] / len(whole), 1) for number in range(len(facts))]


def _place(text: str, ends: list[int], wanted: int, reach: float) -> tuple[int, bool]:
    """The nearest end of a sentence. Text that has none nearby is parted at a space, or anywhere."""
    after = bisect_left(ends, wanted)
    nearest = min(ends[max(0, after - 1) : after + 1], key=lambda end: abs(end - wanted))
    if abs(nearest - wanted) <= max(reach, 150 * (len(ends) > len(text) / 300)):
        return nearest, True
    space = re.search(r"\s", text[wanted : wanted + 40])
    return wanted + (space.start() if space else 0), False


def with_article(noun: str) -> str:
    """Right for the experiments' own nouns, whose only "u" is that of "a ukulele"."""
    return f"an {noun}" if noun.startswith(("a", "e", "i", "o", "hour")) else f"a {noun}"
