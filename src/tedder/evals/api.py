"""The Python API of the evals, and the CLI's only way to them. It loads Tedder's assistant only as a target."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Coroutine, Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tedder.core.async_bridge import wait_for
from tedder.core.errors import UsageError
from tedder.core.limits import Limits
from tedder.core.progress import Progress, silent
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.documents.user_files import require_new, write_text
from tedder.evals.case import digest
from tedder.evals.checks.registry import DEFAULT, CheckMaker
from tedder.evals.generation.result import Made
from tedder.evals.history import History, to_json
from tedder.evals.pool import AT_ONCE, Pool
from tedder.evals.resources import Bench
from tedder.evals.run import Run
from tedder.evals.session import Options, resumable, run_suite
from tedder.evals.suites.records import Record, lines_of
from tedder.evals.suites.subset import subset
from tedder.evals.suites.suite import Suite
from tedder.evals.suites.templates import items_in
from tedder.evals.targets.documents import documents_at
from tedder.evals.targets.registry import model_and_url
from tedder.store.store import Store

if TYPE_CHECKING:
    from tedder.app import Tedder
    from tedder.evals.agreement import Judged
    from tedder.evals.comparison import Side
    from tedder.evals.experiments.api import Experimenter
    from tedder.evals.gate import Gate
    from tedder.evals.monitor import Watch

RUNS_IN_TREND = 40
T = TypeVar("T")
Place = str | os.PathLike[str]
Cases = Place | Sequence[dict[str, Any]]
Named = Run | str | Path
"""A run, its id, ``last``, or an exported file."""


class Evals:
    """The eval runs of a home, as one user sees them. Any setting may be given by name.

    Wherever ``limits`` are taken, they are ``max_tokens``, ``max_calls``, ``max_cost`` and ``max_seconds``.
    """

    def __init__(
        self, home: Place | None = None, *, channel: str | None = None, progress: Progress = silent, **settings: Any
    ) -> None:
        self.settings = Settings.load(home=home, **settings)
        self.scope = Scope(self.settings.user, channel)
        self._progress = progress
        self._store = Store(self.settings.home, self.settings.database_url)
        self._history = History(self._store.eval_runs, self.scope)

    def run(self, suite: Cases, target: Any = None, **options: Any) -> Run:
        """Put a suite to a target. The options are the flags of ``tedder eval run``."""
        if isinstance(target, list | tuple):
            raise UsageError("A run has one target. For several, call compare.")
        chosen = Options.of(target=target, **options)
        bench = self._bench(chosen.limits)
        with resumable(lambda: bench.run_id):
            return wait_for(run_suite(_suite(suite, chosen.allow_files), chosen, bench, self._history, open_tedder))

    def compare(self, suite: Cases, targets: Sequence[Any], **options: Any) -> list[Side]:
        """Put a suite to each target, and hold each against the first. The limits cap them all together."""
        from tedder.evals.comparison import Series, sides_of

        if not isinstance(targets, list | tuple) or not targets:
            raise UsageError("Give a list of targets to compare.")
        series = Series(Options.of(**options), self._bench, self._history, open_tedder)
        with resumable(lambda: series.run_id):
            return sides_of(wait_for(series.compare(_suite(suite, options.get("allow_files")), targets)))

    @property
    def experiments(self) -> Experimenter:
        """The diary, the needles and the duel."""
        from tedder.evals.experiments.api import Experimenter

        return Experimenter(self.settings, self._bench, self._history, open_tedder, self.report)

    def get(self, run: Named = "last") -> Run:
        return self._history.find(run)

    def runs(self, limit: int = 20) -> list[dict[str, Any]]:
        """The summaries of the newest."""
        rows = self._history.recent(limit)
        return [(row.summary or {}) | {"monitor": row.details.get("monitor", {}).get("verdict")} for row in rows]

    def trend(self, run: Named = "last", limit: int = RUNS_IN_TREND) -> list[dict[str, Any]]:
        """The summaries of the scored runs up to this one that measure the same thing, oldest first."""
        return [row.summary or {} for row in reversed(self._history.trend(self.get(run), limit)[0])]

    def remove(self, *runs: str, cache: bool = False) -> None:
        for run in [self._history.get(name) for name in runs]:
            self._store.eval_runs.remove(self.scope, run.id)
        if cache:
            self._store.eval_runs.clear_cache(self.scope)

    def gate(
        self,
        run: Named,
        baseline: Named,
        *,
        strict: bool = False,
        junit: Place | None = None,
        markdown: Place | None = None,
    ) -> Gate:
        from tedder.evals.gate import gate
        from tedder.evals.reports.gate_files import as_junit, as_markdown

        now = self.get(run)
        found = gate(now, self.get(baseline), strict)
        for path, written in ((junit, as_junit), (markdown, as_markdown)):
            if path:
                write_text(Path(path), written(found, now))
        return found

    def report(self, run: Named, path: Place, *, baseline: Named | None = None, zone: tzinfo = UTC) -> None:
        """Write one self-contained HTML file, with its times in ``zone``."""
        from tedder.evals.reports.page import as_html

        now, findings = self.get(run), None
        group = self._history.group(now)
        if "experiment" in now.details:
            from tedder.evals.experiments.runner import findings_of

            findings = findings_of(group)
        trend = self._history.trend(now, RUNS_IN_TREND)
        write_text(Path(path), as_html(now, trend, self.get(baseline) if baseline else None, group, findings, zone))

    def export(self, run: Named, path: Place, *, brief: bool = False) -> None:
        """As CSV or JSON, by the name's ending. Brief JSON has only what a gate needs of its baseline."""
        ending = Path(path).suffix.lower()
        if ending == ".csv" and not brief:
            from tedder.evals.reports.export import as_csv

            write_text(Path(path), as_csv(self.get(run)))
        elif ending == ".json":
            write_text(Path(path), to_json(self.get(run), brief))
        else:
            raise UsageError(f"End the name {path} with .json{' or .csv' if not brief else ''}.")

    def monitor(
        self,
        suite: Place,
        target: Any = None,
        *,
        webhook: str | None = None,
        baseline: Named | None = None,
        accept: bool = False,
        **options: Any,
    ) -> Watch:
        """One round: run, compare with the baseline, and call the webhook if the verdict has changed."""
        from tedder.evals.monitor import Monitor

        chosen = Options.of(target=target, **options)
        about = target if isinstance(target, str | dict | None) else getattr(target, "__name__", "")
        name = digest(
            str(Path(suite).resolve()),
            about,
            chosen.base_url,
            chosen.tags,
            chosen.subset,
            chosen.judge,
            [each for each in chosen.checks if isinstance(each, str)],
        )
        watcher = Monitor(name, self._history, lambda: self.run(suite, target, **options | {"cache": False}), webhook)
        return watcher.watch(self.get(baseline) if baseline else None, accept)

    def judge(
        self,
        answers: str | Sequence[dict[str, Any]],
        name: str = "the answers",
        *,
        checks: Sequence[Any] = (),
        judge: str | None = None,
        judge_url: str | None = None,
        **limits: Any,
    ) -> list[Judged]:
        """``answers`` is JSON Lines or CSV as text, or a list: each with question, expected and answer."""
        from tedder.evals.agreement import judge_all

        numbered = [] if isinstance(answers, str) else [Record(each, name, n) for n, each in enumerate(answers, 1)]
        records = list(lines_of(answers, name)) if isinstance(answers, str) else numbered
        if not records:
            self._progress(f"There is no answer to judge in {name}", 0, 0)

        async def work(bench: Bench) -> list[Judged]:
            maker = CheckMaker(bench, Path(), judge, judge_url)
            made = [await maker.make(spec) for spec in checks or ["rubric" if judge else DEFAULT]]
            size = AT_ONCE if any(check.name.startswith("rubric") for check in made) else 2
            judged = await judge_all(records, made, bench, Pool(size, "Answers", self._progress))
            for note in bench.notes():
                self._progress(note.rstrip("."), 0, 0)
            return judged

        return self._on_bench(work, limits)

    def import_suite(
        self, file: Place, out: Place, *, allow_files: Place | None = None, overwrite: bool = False
    ) -> Made:
        """Write a promptfoo config, a Ragas or Inspect data set, or a workbook as a suite that stands alone."""
        from tedder.evals.formats.conversion import write_alone

        return write_alone(_suite(file, allow_files), Path(out), overwrite)

    def add_case(
        self,
        trace: str,
        suite: Place | None = None,
        *,
        expected: str | Sequence[str] = (),
        sources: str | Sequence[str] = (),
        unanswerable: bool = False,
        tags: str | Sequence[str] = (),
    ) -> Made:
        """Turn an answer's trace, or ``last``, into a case, and add it to the end of the suite if one is named.

        ``expected`` or ``unanswerable`` corrects the answer. Without either, it is taken to be right.
        """
        from tedder.evals.formats.appending import append_case
        from tedder.evals.generation.from_trace import case_from_trace

        texts, names, labels = ([each] if isinstance(each, str) else each for each in (expected, sources, tags))
        made = case_from_trace(trace, self._store, self.scope, texts, names, unanswerable)
        made.cases[0].tags += labels
        if suite is not None and (
            file := append_case(made.cases[0], Path(suite), self.settings.home / "locks")
        ) != Path(suite):
            made.notes.append(f"It is in {file}, which holds the suite's cases.")
        return made

    def subset(self, suite: Place, size: int, out: Place, *, run: Named | None = None, overwrite: bool = False) -> Made:
        """With a run that had repeats, the cases that were flaky in it are left out."""
        read = _suite(suite)
        read.check_place(Path(out), overwrite)
        tried = self.get(run).by_case if run else {}
        flaky = {id for id, results in tried.items() if {"passed", "failed"} <= {each.status for each in results}}
        made = Made(subset([case for case in read.cases if case.id not in flaky], size))
        if flaky:
            made.notes.append(f"Flaky cases that were left out: {len(flaky):,}.")
        read.write(made.cases, Path(out))
        return made

    def vary(
        self,
        suite: Place,
        out: Place,
        *,
        count: int = 1,
        stages: Sequence[str] = (),
        seed: int = 0,
        overwrite: bool = False,
        **limits: Any,
    ) -> Made:
        """Write the suite with variants of each question. The setting ``model`` writes the first two stages."""
        from tedder.evals.generation.variants import Varier

        read = _suite(suite)
        read.check_place(Path(out), overwrite)

        async def work(bench: Bench) -> Made:
            model = None if self.settings.model == "none" else await bench.model(self.settings.model)
            pool = Pool(AT_ONCE, "Questions", self._progress)
            return await Varier(bench, model, stages, seed).vary(read.cases, count, pool)

        made = self._on_bench(work, limits)
        read.write(made.cases, Path(out))
        return made

    def reference(
        self, suite: Place, out: Place, *, models: Sequence[str] = (), overwrite: bool = False, **limits: Any
    ) -> Made:
        """Write the suite with each model's answers. A model may be followed by its URL: ``openai:NAME@URL``."""
        from tedder.evals.generation.references import add_references

        read = _suite(suite)
        read.check_place(Path(out), overwrite)

        async def work(bench: Bench) -> Made:
            opened = [await bench.model(*model_and_url(name)) for name in dict.fromkeys(models or [self._model()])]
            pool = Pool(AT_ONCE, "Answers", self._progress)
            return await add_references(read.cases, documents_at(read.documents), opened, bench, pool)

        made = self._on_bench(work, limits)
        read.write(made.cases, Path(out))
        return made

    def grow(
        self, items: Place, out: Place, count: int, *, overwrite: bool = False, **limits: Any
    ) -> tuple[int, str | None]:
        """Write the items and more like them. Returns how many are new, and why that is fewer, if it is."""
        from tedder.evals.generation.context_items import grow

        examples, name = items_in(Path(items)), self._model()
        require_new(Path(out), overwrite)
        if Path(out).suffix.lower() != ".jsonl":
            raise UsageError(f"End the name {out} with .jsonl.")

        async def work(bench: Bench) -> tuple[list[dict[str, Any]], str | None]:
            return await grow(examples, count, await bench.model(name), bench)

        grown, stopped = self._on_bench(work, limits)
        # The examples' own values stay as they were written.
        lines = (json.dumps(each, ensure_ascii=False) for each in [*examples, *grown[len(examples) :]])
        write_text(Path(out), "".join(f"{line}\n" for line in lines))
        return len(grown) - len(examples), stopped

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _model(self) -> str:
        if self.settings.model == "none":
            raise UsageError("This needs a language model. Give --model local or another, or set TEDDER_MODEL.")
        return self.settings.model

    def _bench(self, limits: Limits) -> Bench:
        return Bench(self._store, self.settings, self.scope, limits, self._progress)

    def _on_bench(self, work: Callable[[Bench], Coroutine[Any, Any, T]], limits: dict[str, Any]) -> T:
        async def run() -> T:
            async with self._bench(Options.of(**limits).limits) as bench:
                return await work(bench)

        return wait_for(run())


def _suite(given: Cases, allow_files: Place | None = None) -> Suite:
    if not isinstance(given, str | os.PathLike):
        return Suite.of(given)
    return Suite.read(Path(given), allow_files=None if allow_files is None else Path(allow_files))


def open_tedder(**settings: Any) -> Tedder:
    from tedder.app import Tedder

    return Tedder(**settings)
