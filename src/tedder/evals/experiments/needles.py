"""Facts hidden in a long text, over a grid of lengths and depths."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import Any

from tedder.core.errors import UsageError
from tedder.evals.case import Case, digest
from tedder.evals.checks.plain import contains
from tedder.evals.experiments.experiment import Experiment, Pile
from tedder.evals.experiments.haystack import cut_at_sentence, depths_from, filler, insert, spaced, with_article
from tedder.evals.experiments.replies import letters_in, unformatted
from tedder.evals.targets.documents import documents_at
from tedder.models.tokens import likely_tokens

TASKS = ("retrieval", "reasoning")
MOST_NEEDLES = 20
SHORTEST, LONGEST = 100, 2_000_000
MOST_CASES = 5000

THINGS = """barometer compass dulcimer eggcup flute goblet harmonica jigsaw kaleidoscope locket metronome nutcracker
ocarina paperweight quilt rosary sextant thimble ukulele violin whistle xylophone yardstick zither bugle chessboard
drum flask globe hourglass jug kettle lute medal necklace pendulum razor spyglass teapot vase""".split()
"""None starts with a or i, which are words by themselves."""
_CHEST = [
    "One of the things packed in the {owner}'s sea chest was {thing}.",
    "{thing} was packed in the {owner}'s sea chest.",
    "The {owner}'s sea chest also had {thing} packed in it.",
]
_OWNER, _OTHER_OWNERS = "lighthouse keeper", ("ferryman", "harbour pilot", "smuggler")
_LINK = "In the treasure hunt, the clue hidden in the {before} leads to the {thing}."
_HUNT = "In the treasure hunt that starts at the sundial"
_QUESTIONS = {
    (False, "retrieval"): "What things were packed in the lighthouse keeper's sea chest? Name them all.",
    (False, "reasoning"): "What are the first letters of the things packed in the lighthouse keeper's sea chest?",
    (True, "retrieval"): f"{_HUNT}, which things do the clues lead to? Name them all.",
    (True, "reasoning"): f"{_HUNT}, what are the first letters of the things that the clues lead to?",
}
_ONLY_LETTERS = " Give only the letters, with commas between them."


@dataclass(frozen=True)
class Grid:
    """The options of ``tedder eval needles``."""

    lengths: Sequence[int] = (1000, 8000, 32_000, 120_000)
    needles: Sequence[int] = ()
    depths: Sequence[float] = (0, 25, 50, 75)
    spacing: str = "linear"
    tasks: Sequence[str] = TASKS
    replicates: int = 1
    random: bool = False
    decoys: int = 0
    chain: bool = False
    haystack: Sequence[str] = ()
    needle: Sequence[str] = ()
    question: str | None = None
    answer: Sequence[str] = ()
    prompt: str | None = None
    seed: int = 0

    @property
    def counts(self) -> list[int]:
        return sorted(set(self.needles)) or ([len(self.needle)] if self.needle else [1, 3, 10])

    def check(self) -> None:
        cases = len(self.lengths) * len(self.counts) * len(self.depths) * len(self.tasks) * self.replicates
        if not all(SHORTEST <= length <= LONGEST for length in self.lengths):
            raise UsageError(f"Give lengths from {SHORTEST} to {LONGEST:,} tokens.")
        if min(self.counts) < 1 or not 0 <= self.decoys <= MOST_NEEDLES - max(self.counts):
            raise UsageError(f"Give 1 to {MOST_NEEDLES} needles and decoys together.")
        if not all(0 <= depth <= 100 for depth in self.depths):
            raise UsageError("Give depths from 0 to 100.")
        if self.spacing not in ("linear", "sigmoid"):
            raise UsageError("The spacing is linear or sigmoid.")
        if set(self.tasks) - set(TASKS):
            raise UsageError("The tasks are retrieval and reasoning.")
        if not 0 < cases <= MOST_CASES:
            raise UsageError(f"The grid has {cases:,} cases. Give one with 1 to {MOST_CASES:,}.")
        if self.needle or self.question or self.answer:
            self._check_own()

    def _check_own(self) -> None:
        has_answers = len(self.answer) in (1, len(self.needle)) and all(map(str.strip, self.answer))
        if not (self.needle and self.question and has_answers):
            raise UsageError("Your own facts need --needle, --question, and one --answer in all or one for each.")
        if max(self.counts) > len(self.needle):
            raise UsageError("There are fewer needles of your own than --needles asks for.")
        if self.random or self.decoys or self.chain or "retrieval" not in self.tasks:
            raise UsageError("--random, --decoys, --chain and --tasks reasoning are for the built-in needles.")


@dataclass
class _Hidden:
    """In order of depth: each needle and its answer. Then the decoys, and every word that would be a wrong answer."""

    needles: list[str]
    answers: list[str]
    decoys: list[str]
    wrong: list[str]


def needles_experiment(grid: Grid) -> Experiment:
    grid.check()
    straw = _Straw(grid)
    settings = {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(grid).items()}
    experiment = Experiment("needles", settings, [], {}, grid.prompt)
    depths = sorted({spaced(depth, grid.spacing) for depth in grid.depths})
    for length, count, depth, replicate in product(
        sorted(set(grid.lengths)), grid.counts, depths, range(grid.replicates)
    ):
        pile = f"{length}-{count}-{depth:g}-{replicate + 1}"
        chance = Random(f"{grid.seed} {pile}")
        hidden = _own(grid, count) if grid.needle else _made_up(grid, count, straw.things, chance)
        placed = [
            *zip(depths_from(depth, count), hidden.needles, strict=True),
            *((100 * chance.random(), each) for each in hidden.decoys),
        ]
        text, positions = straw.holding(placed, length, replicate)
        # The text is made again when its turn comes, since all of a grid's would not fit in memory.
        experiment.piles[pile] = Pile.of_text("chronicle.txt", length, partial(straw.text, placed, length, replicate))
        facts = {"pile": pile, "length": length, "needles": count, "depth": depth, "replicate": replicate + 1}
        facts |= {"positions": positions[:count], "answers": hidden.answers, "wrong": hidden.wrong}
        for task in ["retrieval"] if grid.needle else dict.fromkeys(grid.tasks):
            question = grid.question or _QUESTIONS[grid.chain, task] + _ONLY_LETTERS * (task == "reasoning")
            answers = [each[0].upper() if task == "reasoning" else each for each in dict.fromkeys(hidden.answers)]
            case = Case(
                f"{pile}-{task}-{digest(text)[:6]}", question, [", ".join(answers)], checks=[finds_every_needle]
            )
            case.facts = facts | {"task": task}
            case.tags = [task, f"{length:,} tokens", needles_label(count)]
            experiment.cases.append(case)
    return experiment


def needles_label(count: int) -> str:
    return f"{count} needle{'s' if count > 1 else ''}"


def found_in(answer: str, facts: dict[str, Any]) -> list[bool]:
    """For each needle: whether the answer names it, and nothing that is wrong."""
    if facts["task"] == "reasoning":
        given, wanted = letters_in(answer), [each[0] for each in facts["answers"]]
        return [letter in given and given <= set(wanted) for letter in wanted]
    said = re.findall(r"[a-z]+", unformatted(answer).lower())
    words = {*said, *map("".join, pairwise(said))}  # "egg cup" is an eggcup.
    is_sound = not any(words & _forms(each) for each in facts["wrong"])
    return [is_sound and bool(contains(answer, each) or words & _forms(each)) for each in facts["answers"]]


def finds_every_needle(answer: str, case: Case) -> tuple[bool, str]:
    found = found_in(answer, case.facts)
    return all(found), f"{sum(found)} of {len(found)}"


def _forms(thing: str) -> set[str]:
    return {thing, f"{thing}es" if thing.endswith("s") else f"{thing}s"}


def _own(grid: Grid, count: int) -> _Hidden:
    answers = list(grid.answer) * (len(grid.needle) // len(grid.answer))
    return _Hidden(list(grid.needle[:count]), answers[:count], [], [])


def _made_up(grid: Grid, count: int, things: list[str], chance: Random) -> _Hidden:
    """No two start with the same letter, so that a letter stands for one needle."""
    shuffled = chance.sample(things, len(things))
    chosen = list({thing[0]: thing for thing in shuffled}.values())[: count + grid.decoys]
    if len(chosen) < count + grid.decoys:
        raise UsageError("The haystack already names most of the built-in needles. Give --random.")
    if grid.random:
        chosen = [
            thing[0] + "".join(chance.choice("aeiou") + chance.choice("bdgklmnprtvz") for _ in range(3))
            for thing in chosen
        ]
    true, false = chosen[:count], chosen[count:]
    wrong = [*false, *(thing for thing in things if thing not in true)]
    if grid.chain:
        # Shuffled, so that reading from the top does not follow the chain.
        links = chance.sample(list(zip(["sundial", *true], true, strict=False)), count)
        decoys = [_LINK.format(before=a, thing=b) for a, b in zip(["weathercock", *false], false, strict=False)]
        return _Hidden([_LINK.format(before=a, thing=b) for a, b in links], [b for _, b in links], decoys, wrong)
    return _Hidden(
        [_packed(_OWNER, thing, chance) for thing in true],
        true,
        [_packed(chance.choice(_OTHER_OWNERS), thing, chance) for thing in false],
        wrong,
    )


def _packed(owner: str, thing: str, chance: Random) -> str:
    sentence = chance.choice(_CHEST).format(owner=owner, thing=with_article(thing))
    return sentence[0].upper() + sentence[1:]


class _Straw:
    """The user's files, or seeded filler. Tokens are estimated, since each model has its own."""

    def __init__(self, grid: Grid) -> None:
        self._seed = grid.seed
        self._own = "\n\n".join(each.text for each in documents_at(list(map(Path, grid.haystack))))
        if grid.haystack and not self._own.strip():
            raise UsageError("The haystack holds no text. Name files or folders that do.")
        sample = (self._own or filler(20_000, Random(0)))[:200_000]
        self._characters_a_token = len(sample) / max(1, likely_tokens(sample))
        if self._own and len(self._own) < (most := max(grid.lengths)) * self._characters_a_token:
            tokens = len(self._own) / self._characters_a_token
            raise UsageError(
                f"The haystack has about {tokens:,.0f} tokens, and not {most:,}. Add files, or give shorter --lengths."
            )
        words = set(re.findall(r"[a-z]+", self._own.lower())) if not grid.random else set()
        self.things = [thing for thing in THINGS if not words & {thing, f"{thing}s"}]
        self._last: tuple[tuple[int, int], str] = ((0, 0), "")

    def text(self, facts: list[tuple[float, str]], length: int, replicate: int) -> str:
        return self.holding(facts, length, replicate)[0]

    def holding(self, facts: list[tuple[float, str]], length: int, replicate: int) -> tuple[str, list[float]]:
        """The facts count towards the length."""
        characters = round(length * self._characters_a_token)
        if self._last[0] != (length, replicate):
            self._last = (length, replicate), self._own or filler(characters, Random(f"{self._seed} {replicate}"))
        room = characters - sum(len(fact) + 1 for _, fact in facts)
        if room < characters / 10:
            raise UsageError(f"{len(facts)} needles do not fit in {length:,} tokens. Give longer --lengths.")
        return insert(cut_at_sentence(self._last[1], room), facts)
