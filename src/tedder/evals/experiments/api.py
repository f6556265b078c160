"""The Python API of the ready experiments."""

import json
import os
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from tedder.core.async_bridge import wait_for
from tedder.core.errors import UsageError
from tedder.core.limits import Amount, Limits
from tedder.core.settings import Settings
from tedder.documents.user_files import require_new, write_text
from tedder.evals.case import Case
from tedder.evals.experiments.diary import ENTRIES, diary_experiment
from tedder.evals.experiments.duel import by_model, duel_experiment
from tedder.evals.experiments.experiment import Experiment, Findings
from tedder.evals.experiments.needles import Grid, needles_experiment
from tedder.evals.experiments.runner import Conductor, Estimate, findings_of
from tedder.evals.generation.mixed import Mixer
from tedder.evals.generation.pairs import Generator
from tedder.evals.generation.result import Made
from tedder.evals.history import History
from tedder.evals.pool import AT_ONCE, Pool
from tedder.evals.reports.export import rows_as_csv
from tedder.evals.resources import Bench
from tedder.evals.run import Run
from tedder.evals.session import Options, resumable
from tedder.evals.suites.suite import Suite
from tedder.evals.suites.yaml_records import as_yaml
from tedder.evals.targets.assistant import OpenTedder
from tedder.models.remote.client import Tokens
from tedder.models.remote.model import Model
from tedder.models.tokens import likely_tokens

PAIR_TOKENS = 70
RULING_TOKENS = Tokens(500, 20)

Place = str | os.PathLike[str]
Approve = Callable[[list[Estimate]], bool]


@dataclass
class Outcome:
    """There are no runs if the estimates were not approved."""

    estimates: list[Estimate]
    runs: list[Run] = field(default_factory=list)
    findings: Findings | None = None
    folder: Path | None = None
    """It holds ``report.html``, ``rows.csv`` and the charts."""

    def summary(self) -> dict[str, Any]:
        about: dict[str, Any] = {"runs": [run.id for run in self.runs], "folder": self.folder and str(self.folder)}
        about |= {"run": self.runs[0].id, "errors": sum(run.errors for run in self.runs)} if self.runs else {}
        return about | (self.findings.figures if self.findings else {}) | {"estimates": list(map(vars, self.estimates))}


class Experimenter:
    """``approve`` is shown the estimates before anything is spent. ``options`` are those of a run."""

    def __init__(
        self,
        settings: Settings,
        bench: Callable[[Limits], Bench],
        history: History,
        open_tedder: OpenTedder,
        report: Callable[[Run, Path], None],
    ) -> None:
        self._settings, self._bench, self._history = settings, bench, history
        self._open_tedder, self._report = open_tedder, report

    def diary(
        self,
        target: Any = "tedder",
        *,
        entries: Sequence[int] = ENTRIES,
        dates: Sequence[str] = ("inline",),
        seed: int = 0,
        prompt: str | None = None,
        out: Place | None = None,
        approve: Approve | None = None,
        **options: Any,
    ) -> Outcome:
        """``target`` may be a list."""
        experiment = diary_experiment(entries, _listed(dates), seed, prompt)
        return self._conduct(experiment, _listed(target), self._conductor(options), out, approve)

    def needles(
        self, target: Any = "tedder", *, out: Place | None = None, approve: Approve | None = None, **options: Any
    ) -> Outcome:
        """It also takes the fields of ``Grid``."""
        grid = Grid(**{each.name: options.pop(each.name) for each in fields(Grid) if each.name in options})
        grid = replace(grid, haystack=list(map(os.fspath, _listed(grid.haystack))))
        return self._conduct(needles_experiment(grid), _listed(target), self._conductor(options), out, approve)

    def generate(
        self,
        files: Place | Sequence[Place],
        out: Place,
        *,
        kinds: str | Sequence[str] = (),
        count: int | None = None,
        seed: int = 0,
        overwrite: bool = False,
        approve: Approve | None = None,
        **limits: Any,
    ) -> Made | None:
        """Write a suite of questions about the files: by the setting ``model``, or else by rule.

        With ``kinds`` (plain, hard, unanswerable, follow-up or all), it has up to ``count`` of each, about the files as
        a whole. Without, it has pairs for each part of each file, as a duel takes them.
        """
        if count is not None and not kinds:
            raise UsageError("A count is for each kind of question. Give --kind too, such as --kind all.")
        require_new(Path(out), overwrite)
        if Path(out).suffix.lower() not in (".yaml", ".yml"):
            raise UsageError(f"End the name {out} with .yaml.")
        written = wait_for(
            self._questions(_listed(files), seed, self._conductor(limits), approve, kinds=_listed(kinds), count=count)
        )
        if not written:
            return None
        made, documents = written
        is_by_rule = self._settings.model == "none"
        if is_by_rule and approve and not approve([Estimate("By rule", len(made.cases), 0, 0, 0.0)]):
            return None
        _save(made.cases, documents, Path(out))
        return made

    def duel(
        self,
        files: Place | Sequence[Place],
        a: Any,
        b: Any,
        *,
        suite: Place | None = None,
        seed: int = 0,
        model: str | None = None,
        judge: str | None = None,
        judge_url: str | None = None,
        out: Place | None = None,
        approve: Approve | None = None,
        **options: Any,
    ) -> Outcome:
        """``b`` may be a list of rivals. With a ``suite``, no questions are written."""
        if bool(_listed(files)) == bool(suite):
            raise UsageError("Give either the files to write questions about, or --suite.")
        if not _listed(b):
            raise UsageError("A duel needs a rival. Give --b.")
        conductor, notes = self._conductor(options), list[str]()
        if suite:
            read = Suite.read(Path(suite))
        else:
            shown: list[Estimate] = []

            def approve_writing(estimates: list[Estimate]) -> bool:
                shown.extend(estimates)
                return not approve or approve(estimates)

            url = options.get("base_url")
            written = wait_for(self._questions(_listed(files), seed, conductor, approve_writing, model, url))
            if not written:
                return Outcome(shown)
            made, documents = written
            read, notes = Suite("generated", made.cases, documents=documents), made.notes
        cases, rivals = [replace(case) for case in read.cases], _listed(b)

        more, after = list[Estimate](), None
        if judge:
            more = [wait_for(_judges_estimate(conductor, judge, judge_url, len(cases) * len(rivals)))]
            after = partial(self._judge, conductor, judge, judge_url)
        outcome = self._conduct(duel_experiment(read), [a, *rivals], conductor, out, approve, more, notes, after)
        if outcome.folder and not suite:
            _save(cases, read.documents, outcome.folder / "suite.yaml")
        return outcome

    async def _judge(self, conductor: Conductor, judge: str, url: str | None, runs: list[Run]) -> None:
        async with conductor.bench() as bench:
            model, (own, *rivals) = await bench.model(judge, url), runs
            for run in rivals:
                pool = Pool(AT_ONCE, "Judging", bench.progress)
                run.details["rulings"] = await by_model(own, run, model, bench, pool)
                self._history.update(run)

    def _conductor(self, options: dict[str, Any]) -> Conductor:
        return Conductor(Options.of(**options), self._bench, self._history, self._open_tedder)

    async def _questions(
        self,
        files: list[Any],
        seed: int,
        conductor: Conductor,
        approve: Approve | None,
        writer: str | None = None,
        url: str | None = None,
        kinds: Sequence[str] = (),
        count: int | None = None,
    ) -> tuple[Made, list[Path]] | None:
        async with conductor.bench() as bench:
            generator = Generator(list(map(Path, files)), bench, seed)
            author = Mixer(generator, bench, seed, kinds, count) if kinds else generator
            name = writer or self._settings.model
            model = None if name == "none" else await bench.model(name, url if writer else None)
            calls = [Tokens(likely_tokens(text) + 200, PAIR_TOKENS * wanted) for text, wanted in author.calls()]
            if model and approve and not approve([_estimate("Writing the questions", model, calls)]):
                return None
            bench.budget.restart_clock()
            return await author.generate(model, Pool(AT_ONCE, "Parts", bench.progress)), generator.paths

    def _conduct(
        self,
        experiment: Experiment,
        targets: list[Any],
        conductor: Conductor,
        out: Place | None,
        approve: Approve | None,
        more: Sequence[Estimate] = (),
        remarks: Sequence[str] = (),
        after: Callable[[list[Run]], Coroutine[Any, Any, None]] | None = None,
    ) -> Outcome:
        if not targets:
            raise UsageError("There is no target. Give one, such as tedder.")
        if out and os.path.lexists(out) and not Path(out).is_dir():
            raise UsageError(f"{out} is a file. Give a folder as --out.")
        outcome = Outcome([*wait_for(conductor.estimate(experiment, targets)), *more])
        if approve and not approve(outcome.estimates):
            return outcome
        conductor.restart_clock()
        with resumable(lambda: conductor.run_id):
            outcome.runs = wait_for(conductor.run(experiment, targets, remarks))
            if after:
                wait_for(after(outcome.runs))
        outcome.findings = findings_of(outcome.runs)
        outcome.folder = folder = Path(out) if out else self._settings.home / "experiments" / outcome.runs[0].id
        write_text(folder / "rows.csv", rows_as_csv(outcome.findings.raw))
        for chart in outcome.findings.charts:
            write_text(folder / f"{experiment.kind}-{chart.name}.svg", chart.svg)
        self._report(outcome.runs[0], folder / "report.html")
        return outcome


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


async def _judges_estimate(conductor: Conductor, judge: str, url: str | None, pairs: int) -> Estimate:
    async with conductor.bench() as bench:
        return _estimate("The judge", await bench.model(judge, url), [RULING_TOKENS] * (2 * pairs))


def _estimate(what: str, model: Model, calls: list[Tokens]) -> Estimate:
    total = Amount.total(map(model.client.amount, calls))
    return Estimate(f"{what}, {model.label}", len(calls), total.calls, total.tokens, total.known_cost)


def _save(cases: list[Case], documents: list[Path], path: Path) -> None:
    names = [Path(os.path.relpath(each, path.absolute().parent)).as_posix() for each in documents]
    write_text(path, as_yaml(json.loads(json.dumps({"documents": names, "cases": [case.to_json() for case in cases]}))))
