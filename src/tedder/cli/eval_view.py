"""Runs, gates and judgements as people read them."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tedder.cli.output import counted, say, say_json, say_table, warn
from tedder.core.errors import UsageError
from tedder.core.limits import dollars

if TYPE_CHECKING:
    from tedder.evals.agreement import Judged
    from tedder.evals.comparison import Side
    from tedder.evals.gate import Gate
    from tedder.evals.monitor import Watch
    from tedder.evals.run import Run

LISTED = 10
GROUPS_LISTED = 6
_COLOURS = {"pass": "green", "regression": "red", "inconclusive": "yellow"}


def say_run(run: "Run", as_json: bool, html: str | None) -> None:
    from tedder.evals import breakdown

    summary = run.summary()
    if as_json:
        say_json(summary)
    else:
        _say_figures(run, summary)
        failures = list({each.case: each for each in run.results if each.status == "failed"}.values())
        if failures:
            say()
        for result in failures[:LISTED]:
            say(f"x {_line(run.by_id[result.case].question)}", fg="red")
            say(f"  {breakdown.why(result, run.by_id[result.case])}")
        if len(failures) > LISTED:
            say(f"and {len(failures) - LISTED:,} more")
        say(f"\nReport: {html or f'tedder eval report {run.id} --html report.html'}", dim=True)
    say_problems(run)


def say_comparison(sides: Sequence["Side"], as_json: bool, html: str | None) -> None:
    """With --json, a line for each target."""
    from tedder.evals import breakdown
    from tedder.evals.comparison import disputed

    first = sides[0].run
    if as_json:
        for side in sides:
            say_json(side.summary())
    else:
        rows = list(map(_side_row, sides))
        header = [name for name in rows[0] if any(row[name] != "" for row in rows)]
        say_table(header, [[row[name] for name in header] for row in rows])
        cases = disputed([side.run for side in sides])
        say(f"\nThey differ on {counted(len(cases), 'case')}.", bold=True)
        for case in cases[:LISTED]:
            say(_line(case.question))
            for side in sides:
                wrong = next((each for each in side.run.by_case[case.id] if each.status != "passed"), None)
                said = breakdown.why(wrong, case) if wrong else "passed"
                say(f"  {side.name}: {said}", fg="red" if wrong else "green")
        if len(cases) > LISTED:
            say(f"and {len(cases) - LISTED:,} more")
        say(f"\nReport: {html or f'tedder eval report {first.id} --html report.html'}", dim=True)
    for side in sides:
        say_problems(side.run, f"{side.name}: ")


def _side_row(side: "Side") -> dict[str, Any]:
    from tedder.evals.breakdown import duration

    summary, seconds = side.run.summary(), side.median_seconds
    found, cost = summary["retrieval"], (summary["usage"] or {}).get("cost")
    measures = {"mrr": "MRR", "recall": f"Recall@{side.run.top_k}", "precision": f"Precision@{side.run.top_k}"}
    return {
        "Target": side.name,
        "Score": _score(summary),
        "Against the first": side.standing or "",
        "Errors": summary["errors"] or "",
        **{title: f"{found[name]:.2f}" if found else "" for name, title in measures.items()},
        "Median": "" if seconds is None else duration(seconds),
        "Cost": dollars(cost) if cost else "",
        "Run": side.run.id,
    }


def say_problems(run: "Run", prefix: str = "") -> None:
    from tedder.evals.run import NOT_RUN

    summary = run.summary()
    errors = Counter(result.error for result in run.results if result.error not in (None, NOT_RUN, summary["stopped"]))
    lines = [*(f"{counted(count, 'error')}: {error}" for error, count in errors.most_common(3)), *summary["notes"]]
    if summary["stopped"]:
        lines.append(f"The run stopped early. {summary['stopped']}")
    if run.errors:
        lines.append(f"To redo the {run.errors:,} that erred or did not run, add --resume {run.id}")
    warn(*(prefix + line for line in lines))


def _say_figures(run: "Run", summary: dict[str, Any]) -> None:
    from tedder.evals import breakdown
    from tedder.evals.retrieval import MEASURES, label

    say(f"{run.suite} on {run.target}: {_score(summary)}", bold=True)
    counts = f"{run.passed:,} passed, {run.failed:,} failed, {counted(run.errors, 'error')}"
    say(counts + (f"; {summary['cached']:,} from the cache" if summary["cached"] else "") + f". Run {run.id}.\n")
    for stage in breakdown.funnel(run):
        tested = stage.passed + stage.failed
        name = "Within limits" if stage.level == "process" else f"Right {stage.level}"
        unseen = f"{stage.not_observed:,} not observed" if stage.not_observed else ""
        if figures := ", ".join(filter(None, [f"{stage.passed:,} of {tested:,}" if tested else "", unseen])):
            say(f"{name:16}{figures}")
    if found := summary["retrieval"]:
        say(f"{'Retrieval':16}" + ", ".join(f"{label(name, run.top_k)}: {found[name]:.2f}" for name in MEASURES))
    weak = [group for group in breakdown.by_tag(run) if group.score < 1]
    for title, groups in (("By variant", breakdown.by_variant(run)), ("Weakest tags", weak)):
        if groups and run.is_finished:
            say(f"{title:16}" + ", ".join(f"{_line(each.name)} {each.score:.0%}" for each in groups[:GROUPS_LISTED]))
    if seconds := breakdown.latencies(run):
        median, slow = (breakdown.duration(breakdown.percentile(seconds, share)) for share in (0.5, 0.95))
        say(f"{'Latency':16}median {median}, 95th percentile {slow}")
    if (usage := summary["usage"]) and usage["calls"]:
        cost = "cost unknown" if usage["cost"] is None else dollars(usage["cost"])
        tokens = counted(usage["input_tokens"] + usage["output_tokens"], "token")
        say(f"{'Spent':16}{counted(usage['calls'], 'call')}, {tokens}, {cost}")
    if standing := breakdown.standing(run):
        say(str(standing))


def say_gate(gate: "Gate") -> None:
    say(f"{gate.verdict.capitalize()}. {gate.reason}", bold=True, fg=_COLOURS[gate.verdict])
    if gate.interval and gate.change is not None:
        low, high = (f"{100 * each:+.1f}" for each in gate.interval)
        say(f"Change: {100 * gate.change:+.1f} points ({low} to {high}, at 95%)")
    for shift in gate.retrieval:
        say(f"{shift.label.capitalize()}: {shift.before:.2f} -> {shift.now:.2f}")
    for title, flips in (("Worse", gate.worse), ("Retrieved worse", gate.retrieved_worse), ("Better", gate.better)):
        if flips:
            say(f"\n{title}: {len(flips):,}", bold=True)
        for flip in flips[: 2 * LISTED]:
            where = f" [{flip.level}{', always' if flip.always_fails else ''}]" if flip.level else ""
            say(f"  {flip.before} -> {flip.now}  {_line(flip.question)}{where}")
            if title != "Better":
                say(f"      {flip.why}")
        if len(flips) > 2 * LISTED:
            say(f"  and {len(flips) - 2 * LISTED:,} more; --json lists them")
    warn(*gate.notes)


def say_watch(watch: "Watch", as_json: bool) -> None:
    summary = watch.run.summary()
    if as_json:
        say_json(summary | {"verdict": watch.verdict, "alerted": watch.alerted, "gate": watch.gate})
    else:
        unset = "This is the baseline." if watch.verdict == "baseline" else "It has errors, so it is no baseline."
        told = " The webhook was called." if watch.alerted else ""
        line = (
            f"{_when(summary)}  {watch.run.id}  {_score(summary)}. {watch.gate.reason if watch.gate else unset}{told}"
        )
        say(line, fg=_COLOURS.get(watch.verdict))
    warn(*watch.notes, *filter(None, [summary["stopped"]]))


def say_runs(summaries: list[dict[str, Any]]) -> None:
    if not summaries:
        say("There are no runs yet. Start one with `tedder eval run SUITE`.")
        return
    rows = [
        [
            each["run"],
            _when(each),
            each["suite"],
            each["target"],
            each["cases"],
            each["errors"],
            _score(each),
            each["monitor"] or "",
        ]
        for each in summaries
    ]
    say_table(["Run", "Time (UTC)", "Suite", "Target", "Cases", "Errors", "Score", "Monitor"], rows)


def say_judged(judged: Sequence["Judged"], only_agreement: bool, as_json: bool) -> None:
    """With --json, each line in has one line out, so the agreement then goes to standard error."""
    from tedder.evals.agreement import agreement

    found = agreement(judged)
    for each in judged:
        if each.error:
            warn(f"Error: {each.error}")
        if only_agreement:
            continue
        if as_json:
            say_json(
                {"correct": each.correct, "score": each.score, "reason": each.reason}
                | ({"error": each.error} if each.error else {})
            )
        elif not each.error:
            verdict = {True: "right", False: "wrong", None: "not judged"}[each.correct]
            against = ", against its label" if {each.label, each.correct} == {True, False} else ""
            say(f"Line {each.line}: {verdict}{against}" + (f" ({_line(each.reason)})" if each.reason else ""))
    if found is None:
        if only_agreement:
            raise UsageError("No answer has a label. Add `label`, true or false, to each.")
    elif as_json and only_agreement:
        say_json(found)
    else:
        kappa = "" if found.kappa is None else f", kappa {found.kappa:.2f}"
        figure = f"{found.agreement:.1%} ({found.interval[0]:.0%} to {found.interval[1]:.0%}){kappa}"
        say(f"Agreement with {counted(found.labelled, 'label')}: {figure}", err=as_json, bold=True)
        wrong = f"Wrong answers passed: {found.false_passes:,}. Right answers failed: {found.false_fails:,}."
        say(wrong + (f" Not judged: {found.unjudged:,}." if found.unjudged else ""), err=as_json)


def _score(summary: dict[str, Any]) -> str:
    low, high = summary["interval"]
    if summary["score"] is None:
        return "no score" if summary.get("finished", True) else "unfinished, no score"
    return f"{summary['score']:.1%} ({low:.0%} to {high:.0%})"


def _when(summary: dict[str, Any]) -> str:
    return str(summary["time"][:16].replace("T", " "))


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line[:110] + ("…" if len(line) > 110 else "")
