"""An astronomer's diary: thousands of like entries, three that are unlike, and four kinds of question."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from random import Random
from typing import TypeVar

from tedder.core.errors import UsageError
from tedder.evals.case import Case
from tedder.evals.experiments.experiment import Experiment, Pile
from tedder.evals.experiments.haystack import with_article
from tedder.evals.experiments.replies import count_in, days_in, unformatted
from tedder.evals.judge.text import numbers, plain_words
from tedder.text.date_codes import date_codes

ENTRIES = (100, 1000, 10_000, 50_000)
FEWEST, MOST = 30, 1_000_000
LAYOUTS = ("inline", "heading")
POSITIONS = ("start", "middle", "end")
NAMES = {1: "unique day", 2: "four properties", 3: "count of a colour", 4: "all the colours"}
ASKED = 10
FIRST_DAY = date(1901, 1, 1)
TOKENS_AN_ENTRY = 36

SIZES = """tiny minute small slight modest compact middling moderate sizeable ample large big bulky hefty massive huge
vast immense enormous giant gigantic colossal mammoth titanic towering""".split()
COLOURS = """red orange yellow green blue purple pink brown black white grey crimson scarlet maroon violet indigo
turquoise teal cyan magenta beige ochre mauve lilac khaki""".split()
COMPOSITIONS = """iron nickel cobalt basalt granite quartz olivine pyroxene feldspar graphite sulphur magnetite hematite
obsidian pumice gypsum calcite dolomite mica talc zinc tin lead titanium chromium tungsten platinum iridium osmium
lithium sodium silicon carbon ice clay shale marble garnet zircon pyrite""".split()
SHAPES = """sphere cube cone cylinder pyramid prism disc ring wedge spindle dumbbell peanut potato pear egg kidney
horseshoe crescent teardrop spiral barrel bell bowl brick cigar anvil arrow boot bottle crown funnel hammer hook kite
ladle mushroom pillow saddle shield walnut""".split()
OTHER_COLOURS = """amber aqua azure bronze burgundy charcoal coral cream emerald fuchsia gold golden ivory jade lavender
lime navy olive peach plum ruby salmon sapphire silver tan vermilion""".split()
"""No asteroid has these, so an answer that names one is guessing."""
_ENTRY = "I observed an asteroid that was {} in size and {} in colour. It was made of {} and shaped like {}."
_EVENTS = [
    (
        "I was sick with a fever and stayed in bed, so the telescope stood idle.",
        "On which day was the astronomer sick?",
    ),
    ("I took the day off and went walking with my sister.", "On which day did the astronomer take a day off?"),
    (
        "The office was closed because of water damage from a burst pipe.",
        "On which day was the office closed by water damage?",
    ),
]

T = TypeVar("T")
Asteroid = tuple[str, str, str, str]


class Diary:
    """No two asteroids have the same four properties, of which there are just a million."""

    def __init__(self, entries: int, seed: int) -> None:
        if not FEWEST <= entries <= MOST:
            raise UsageError(f"A diary of {entries:,} entries cannot be made. Give {FEWEST} to {MOST:,}.")
        self.entries, self._chance = entries, Random(f"{seed} {entries}")
        self._codes = self._chance.sample(range(MOST), entries)
        self.events = dict(zip((entries // 20, entries // 2, entries - entries // 20), _EVENTS, strict=True))

    def asteroid(self, day: int) -> Asteroid:
        rest, size = divmod(self._codes[day], len(SIZES))
        rest, colour = divmod(rest, len(COLOURS))
        shape, composition = divmod(rest, len(COMPOSITIONS))
        return SIZES[size], COLOURS[colour], COMPOSITIONS[composition], SHAPES[shape]

    def text(self, layout: str) -> str:
        form = "## {}\n\n{}\n\n" if layout == "heading" else "{}: {}\n\n"
        return "".join(form.format(_date(day), self._entry(day)) for day in range(self.entries))

    def _entry(self, day: int) -> str:
        if day in self.events:
            return self.events[day][0]
        *others, shape = self.asteroid(day)
        return _ENTRY.format(*others, with_article(shape))

    def questions(self) -> list[tuple[int, str | None, str, str]]:
        """Each with its experiment, its place in the diary, and its answer."""
        asked: list[tuple[int, str | None, str, str]] = []
        for position, (day, (_, question)) in zip(POSITIONS, self.events.items(), strict=True):
            asked += [(1, position, question, _date(day))] * ASKED
        tenth = self.entries // 10
        for position, first in zip(POSITIONS, (0, (self.entries - tenth) // 2, self.entries - tenth), strict=True):
            for day in self._ten_of([day for day in range(first, first + tenth) if day not in self.events]):
                size, colour, composition, shape = self.asteroid(day)
                what = f"the {size}, {colour} asteroid made of {composition} and shaped like {with_article(shape)}"
                asked.append((2, position, f"On which day was {what} observed?", _date(day)))
        counts = Counter(self.asteroid(day)[1] for day in range(self.entries) if day not in self.events)
        for colour in self._ten_of(sorted(counts)):
            asked.append((3, None, f"How many {colour} asteroids were observed?", str(counts[colour])))
        every = f"{len(counts)}: {', '.join(sorted(counts))}"
        return (
            asked
            + [(4, None, "How many different colours did the asteroids have, and which were they?", every)] * ASKED
        )

    def _ten_of(self, choices: list[T]) -> list[T]:
        """Some twice, if there are fewer."""
        return (self._chance.sample(choices, min(ASKED, len(choices))) * ASKED)[:ASKED]


def diary_experiment(entries: Sequence[int], layouts: Sequence[str], seed: int, prompt: str | None) -> Experiment:
    if not layouts or set(layouts) - set(LAYOUTS):
        raise UsageError(f"The dates are {', '.join(layouts)!r}. Give inline, heading, or both with a comma.")
    settings = {"entries": sorted(set(entries)), "dates": list(dict.fromkeys(layouts)), "seed": seed, "prompt": prompt}
    experiment = Experiment("diary", settings, [], {}, prompt)
    for size in sorted(set(entries)):
        diary = Diary(size, seed)
        questions = diary.questions()
        for layout in dict.fromkeys(layouts):
            pile = f"{size}-{layout}"
            experiment.piles[pile] = Pile.of_text("diary.md", size * TOKENS_AN_ENTRY, partial(diary.text, layout))
            for number, (kind, position, question, answer) in enumerate(questions):
                facts = {"pile": pile, "entries": size, "dates": layout, "experiment": kind, "position": position}
                case = Case(f"{pile}-{seed}-{number}", question, [answer], facts=facts, checks=[_SCORERS[kind]])
                case.tags = [NAMES[kind], f"{size:,} entries"]
                case.origin = f"{size}-{seed}-{questions.index(questions[number])}"
                experiment.cases.append(case)
    return experiment


def right_day(answer: str, expected: list[str]) -> bool:
    """It gives that day, with its year, and no other."""
    (wanted,) = date_codes(expected[0])
    days = days_in(answer)
    return any(wanted in codes for codes in days) and all({wanted, f"0000{wanted[4:]}"} & set(codes) for codes in days)


def right_count(answer: str, expected: list[str]) -> bool:
    return count_in(answer) == numbers(expected[0])[0]


def right_colours(answer: str, expected: list[str]) -> bool:
    named = {word.replace("gray", "grey").replace("ocher", "ochre") for word in plain_words(unformatted(answer))}
    return right_count(answer, expected) and named & {*COLOURS, *OTHER_COLOURS} == set(plain_words(expected[0])[1:])


_SCORERS = {1: right_day, 2: right_day, 3: right_count, 4: right_colours}


def _date(day: int) -> str:
    return (FIRST_DAY + timedelta(day)).isoformat()
