"""Make the checks that flags, a suite or a program name."""

import difflib
import math
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from tedder.core.advice import GIVE_JUDGE, TRY_JUDGE
from tedder.core.async_bridge import Batcher
from tedder.core.errors import UsageError, as_sentence
from tedder.evals.case import Case, digest
from tedder.evals.checks import plain, process, verdicts
from tedder.evals.checks.check import Check, Verdict
from tedder.evals.imports import UsersFunction, load_object
from tedder.evals.resources import Bench
from tedder.evals.targets.target import Response

DEFAULT = "judge"
_SCORERS: dict[str, tuple[Callable[[str, str], float], float]] = {
    "exact": (plain.exact, 1),
    "contains": (plain.contains, 1),
    "f1": (plain.f1, 0.5),
    "set": (plain.same_set, 1),
}
"""Each with the score that passes, unless another is given."""
SIMILAR_ENOUGH = 0.75
NAMES = (
    *_SCORERS,
    "not_contains",
    "regex",
    "number",
    "similarity",
    "judge",
    "grounded",
    "rubric",
    "assert",
    *process.MEASURES,
)


class CheckMaker:
    """``judge`` is the language model for rubrics, and its URL."""

    def __init__(self, bench: Bench, folder: Path, judge: str | None = None, judge_url: str | None = None) -> None:
        self._bench, self._folder, self._judge, self._judge_url = bench, folder, judge, judge_url
        self._made: dict[str, Check] = {}

    async def make(self, spec: Any, place: str = "") -> Check:
        """A spec is ``name``, ``name=value``, ``{name: value}``, ``python:FILE.py:FUNCTION`` or a function."""
        if (key := repr(spec)) not in self._made:
            try:
                self._made[key] = await self._make(spec)
            except UsageError as error:
                raise UsageError(f"{place}: {error}") if place else error from None
        return self._made[key]

    async def _make(self, spec: Any) -> Check:
        name, value = _parts(spec)
        label = name if value is None else f"{name}={value}"
        if name == "python":
            function = UsersFunction(
                load_object(value, self._folder) if isinstance(value, str) else value, verdicts.OFFERED
            )
            return Check(function.name, partial(verdicts.custom, function), needs_expected=function.takes("expected"))
        if name == "contains" and value is not None:
            return Check(label, _at_once(partial(verdicts.has_all, _texts(name, value))), needs_expected=False)
        if name == "not_contains":
            texts = [] if value is None else _texts(name, value)
            lacks = _at_once(partial(verdicts.has_none, texts))
            return Check(label, lacks, needs_expected=not texts, is_extra=bool(texts))
        if name == "assert":
            from tedder.evals.checks.assertions import assertion

            return await assertion(value, self.make, bool(self._judge) or self._bench.settings.model != "none")
        if name in _SCORERS:
            scorer, least = _SCORERS[name]
            return Check(label, _at_once(partial(verdicts.scored, name, scorer, _figure(name, value, least, 1))))
        if name in process.MEASURES:
            most = _figure(name, value, None, math.inf)
            return Check(label, _at_once(lambda _, response: process.capped(name, most, response)), "process", False)
        if name == "regex":
            patterns = [] if value is None else [verdicts.compiled(str(value))]
            return Check(label, _at_once(partial(verdicts.matches, patterns)), needs_expected=not patterns)
        if name == "number":
            is_share = str(value).endswith("%")
            tolerance = Decimal(str(_figure(name, str(value).rstrip("%") if is_share else value, 0, math.inf)))
            return Check(label, _at_once(partial(verdicts.number, tolerance, is_share)))
        if name == "similarity":
            return Check(label, _off_the_loop(partial(self._similar, _figure(name, value, SIMILAR_ENOUGH, 1))))
        if name == "judge":
            return self._local_judge(label, value)
        return await (self._grounded(label, value) if name == "grounded" else self._rubric(value))

    async def _grounded(self, label: str, value: Any) -> Check:
        from tedder.answers.grounding.support import LEAST
        from tedder.evals.checks import grounded

        run = _off_the_loop(partial(grounded.locally, self._bench.local, _figure("grounded", value, LEAST, 1)))
        if self._judge:
            model = await self._bench.model(self._judge, self._judge_url)
            label, run = f"grounded {digest(model.label)[:6]}", partial(grounded.by_model, model, self._bench)
        return Check(label, run, needs_expected=False, is_extra=True)

    def _local_judge(self, label: str, value: Any) -> Check:
        from tedder.evals.judge.local import LocalJudge

        judge, least = LocalJudge(self._bench.local), _figure("judge", value, 0.5, 1)

        def verdict(case: Case, response: Response) -> Verdict:
            found = judge.judge(case.question, case.good_answers, response.answer)
            if found.correct is None or found.score is None:
                return Verdict("error", reason=f"{as_sentence(found.reason)} {TRY_JUDGE}")
            return Verdict.of(found.score >= least, found.score, found.reason)

        return Check(label, _off_the_loop(verdict))

    def _similar(self, least: float, case: Case, response: Response) -> Verdict:
        from tedder.evals.checks.similarity import similarity

        score = similarity(case, response.answer, self._bench.local) if response.answer.strip() else 0
        return Verdict.of(score >= least, score)

    async def _rubric(self, value: Any) -> Check:
        from tedder.evals.checks.rubric import RUBRIC, judge_by_rubric

        given = value if isinstance(value, dict) else {"text": value}
        if unknown := given.keys() - {"text", "model", "base_url"}:
            raise UsageError(f"A rubric has text, model and base_url, and no {min(unknown)}.")
        name = self._judge or given.get("model") or self._bench.settings.model
        if name == "none":
            raise UsageError(f"The check rubric needs a language model. {GIVE_JUDGE}")
        model = await self._bench.model(str(name), self._judge_url or given.get("base_url"))
        judge = partial(judge_by_rubric, model, str(given.get("text") or RUBRIC), self._bench)
        return Check(
            f"rubric {digest(model.label, given.get('text'))[:6]}", judge, needs_expected=not given.get("text")
        )


def is_own_code(spec: Any) -> bool:
    return _parts(spec)[0] == "python"


def names_a_model(spec: Any) -> bool:
    name, value = _parts(spec)
    return name == "rubric" and isinstance(value, dict) and bool(value.keys() - {"text"})


def _parts(spec: Any) -> tuple[str, Any]:
    if callable(spec) or (isinstance(spec, str) and spec.startswith("python:")):
        return "python", spec
    if isinstance(spec, dict):
        if len(spec) != 1:
            raise UsageError("Give several checks as a list, with a dash before each.")
        ((name, value),) = spec.items()
    else:
        name, _, value = str(spec).partition("=")
    name = name.strip().lower().replace("-", "_")
    if name not in (*NAMES, "python"):
        close = difflib.get_close_matches(name, NAMES, 1)
        advice = f"Did you mean {close[0]}?" if close else f"There are {', '.join(NAMES)} and python:FILE.py:FUNCTION."
        raise UsageError(f"There is no check {name[:80]!r}. {advice}")
    return name, None if value == "" else value


def _texts(name: str, value: Any) -> list[str]:
    given = value if isinstance(value, list | tuple) else [value]
    if not given or not all(type(each) in (str, int, float) and str(each).strip() for each in given):
        raise UsageError(f'The check {name} takes a text or a list of texts, as in {name}: "free of charge".')
    return [str(each) for each in given]


def _figure(name: str, value: Any, default: float | None, most: float) -> float:
    value = default if value is None else value
    try:
        figure = float(value)
    except (TypeError, ValueError):
        figure = -1
    if not 0 <= figure <= most:
        raise UsageError(f"The check {name} takes a number from 0{' to 1' if most == 1 else ''}, as in {name}=1.")
    return figure


def _at_once(work: Callable[[Case, Response], Verdict]) -> Any:
    async def run(case: Case, response: Response) -> Verdict:
        return work(case, response)

    return run


def _off_the_loop(work: Callable[[Case, Response], Verdict]) -> Any:
    """For a check that may run a local model. One thread takes all that wait, which costs far less than one each."""

    def guarded(asked: tuple[Case, Response]) -> Verdict:
        try:
            return work(*asked)
        except Exception as error:
            return Verdict.of_error(error)

    batcher = Batcher[tuple[Case, Response], Verdict](lambda waiting: list(map(guarded, waiting)))
    return lambda case, response: batcher.submit((case, response))
