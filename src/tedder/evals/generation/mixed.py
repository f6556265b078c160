"""A suite of several kinds of question about some files: a model's first, if there is one, and then the rules'."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from tedder.core.errors import ModelError, UsageError
from tedder.evals.generation.facts import Folder, cues_of
from tedder.evals.generation.kinds import HARD, UNANSWERABLE, Question, in_turns, kinds_named, spread
from tedder.evals.generation.kinds_by_model import A_CALL, ModelWriter, Reading, text_of
from tedder.evals.generation.kinds_by_rule import RuleWriter
from tedder.evals.generation.pairs import Generator
from tedder.evals.generation.parts import MOST_PAIRS, Part
from tedder.evals.generation.result import Made
from tedder.evals.pool import Pool
from tedder.evals.resources import Bench
from tedder.models.remote.model import Model

EACH_KIND, MOST = 20, 10_000
RIVALS_SEEN, FILES_NAMED = 50, 5


class Mixer:
    def __init__(self, files: Generator, bench: Bench, seed: int, kinds: Sequence[str], count: int | None) -> None:
        self._kinds, self._count = kinds_named(kinds), EACH_KIND if count is None else count
        if not 1 <= self._count <= MOST:
            raise UsageError(f"The count is {count}. It must be from 1 to {MOST:,}.")
        self._files, self._bench, self._seed = files, bench, seed
        names = {path: files.name_of(path) for path in files.paths}
        self._folder = Folder([(names[path], part) for path, part in files.parts])

    def calls(self) -> list[tuple[str, int]]:
        """The text of each call to a model, and how many questions it asks for."""
        tasks = self._tasks()
        checks = [("word " * 600, 1) for kind, _, count in tasks if kind == UNANSWERABLE for _ in range(count)]
        return [*((text_of(reading), count) for _, reading, count in tasks), *checks]

    async def generate(self, model: Model | None, pool: Pool) -> Made:
        tasks, failures = self._tasks() if model else [], list[ModelError]()
        written: list[list[Question]] = [[] for _ in tasks]

        async def write(number: int) -> None:
            try:
                if model:
                    written[number] = await ModelWriter(self._folder, self._bench, model, self._seed).write(
                        *tasks[number]
                    )
            except ModelError as error:
                if error.fatal:
                    raise
                failures.append(error)

        await pool.each(range(len(tasks)), write)
        if failures and len(failures) == len(tasks):
            raise failures[0]
        rules, chosen = RuleWriter(self._folder, self._seed), list[Question]()
        for kind in self._kinds:
            offered = [*(each for each in in_turns(written) if each.kind == kind), *rules.write(kind)]
            chosen += self._chosen(offered, chosen)
        if not chosen:
            advice = "Name other files." if model else "The rules need plain English sentences or tables. Give --model."
            raise UsageError(f"No question of that kind could be written. {advice}")
        notes = [f"The model failed on {len(failures):,} of {len(tasks):,} calls. {each}" for each in failures[:1]]
        return Made(list(map(Question.as_case, chosen)), [*self._notes(chosen, bool(model)), *notes], len(failures))

    def _tasks(self) -> list[tuple[str, Reading, int]]:
        """Half as many questions again as are wanted, since some are dropped."""
        wanted, tasks = math.ceil(1.5 * self._count), []
        for kind in self._kinds:
            parts = spread(((each[0], each) for each in self._folder.parts), Random(f"{self._seed} {kind}"))
            chosen = parts[: math.ceil(wanted / A_CALL)]
            for part in chosen:
                reading = [part, *_akin(part, parts[:RIVALS_SEEN])] if kind == HARD else [part]
                tasks.append((kind, reading, min(MOST_PAIRS, math.ceil(wanted / len(chosen)))))
        return tasks

    def _chosen(self, offered: list[Question], of_other_kinds: list[Question]) -> list[Question]:
        """No question twice, and no two of a kind from the same quotes."""
        chosen, seen = list[Question](), set[object](map(_wording, of_other_kinds))
        for each in offered:
            keys = {_wording(each), frozenset(it.text or each.text for it in each.quotes)}
            if len(chosen) < self._count and not keys & seen:
                seen |= keys
                chosen.append(each)
        return chosen

    def _notes(self, chosen: list[Question], has_model: bool) -> list[str]:
        kinds, writers = Counter(each.kind for each in chosen), Counter(each.writer for each in chosen)
        notes = [f"Questions: {', '.join(f'{kinds[kind]:,} {kind}' for kind in self._kinds)}."]
        notes += [f"Questions written by {writer}: {count:,}." for writer, count in writers.items()]
        if not has_model and any(kinds[kind] < self._count for kind in self._kinds):
            notes.append("The rules ask only what they can be sure of. With --model there are more, and more varied.")
        asked = {quote.source for each in chosen for quote in each.quotes}
        if bare := list(dict.fromkeys(name for name, _ in self._folder.parts if name not in asked)):
            more = f" and {len(bare) - FILES_NAMED:,} more" if len(bare) > FILES_NAMED else ""
            notes.append(f"There is no question about {', '.join(bare[:FILES_NAMED])}{more}.")
        return [*notes, *self._files.left_out]


def _wording(question: Question) -> tuple[str, str]:
    return question.text.casefold(), str(question.history)


def _akin(own: tuple[str, Part], parts: Reading) -> Reading:
    """The part of another file that shares the most words with it, if any does."""
    cues = cues_of(own[1].text)
    shares = [(len(cues & (its := cues_of(each[1].text))) / (len(cues | its) or 1), n) for n, each in enumerate(parts)]
    best = max(((share, n) for share, n in shares if share and parts[n][0] != own[0]), default=None)
    return [parts[best[1]]] if best else []
