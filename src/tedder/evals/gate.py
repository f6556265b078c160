"""Whether a run is worse than its baseline, beyond chance."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from tedder.core.advice import MEND_AND_RESUME, REPEAT_BOTH, RESUME
from tedder.core.errors import UsageError
from tedder.evals.breakdown import why
from tedder.evals.retrieval import MEASURES, label, means
from tedder.evals.run import Result, Run
from tedder.evals.statistics import Interval, chance_of_all_failing, chance_of_drop, difference_interval

# The chances of a false alarm. With repeats there are two tests, which must stay within 5% together.
ALARM = 0.035
ALARM_WITH_REPEATS = 0.02
ONE_CASE_ALARM = 0.015
LONE_CASE_ALARM = 0.05
"""Where no other case is as flaky. That is rare enough on a noisy target to keep the whole within 2%."""
RETRIEVAL_ALARM = 0.003
"""For each of three measures, out of what the other tests leave."""
MOST_ERRORS = 0.1

Decision = Literal["pass", "regression", "inconclusive"]


class Pair(NamedTuple):
    """A case's passes and graded tries, before and now."""

    cluster: str
    passed_before: int
    before: int
    passed_now: int
    now: int

    @property
    def change(self) -> Fraction:
        return Fraction(self.passed_now, self.now) - Fraction(self.passed_before, self.before)


@dataclass(frozen=True)
class Flip:
    case: str
    question: str
    before: str
    """Passes of tries, such as 3/3."""
    now: str
    level: str | None
    answer: str | None
    always_fails: bool = False
    """Whether this case alone is a regression."""
    why: str = ""
    """Why it fails, or for one that got better, why it failed."""
    answer_before: str | None = None


@dataclass(frozen=True)
class Shift:
    """A measure of retrieval, as the mean over the cases that both runs have it for."""

    measure: str
    label: str
    cases: int
    before: float
    now: float
    p_value: float
    """The chance of a change so large in this direction."""

    def __str__(self) -> str:
        return f"{self.label} {'fell' if self.now < self.before else 'rose'} from {self.before:.2f} to {self.now:.2f}"


@dataclass
class Gate:
    verdict: Decision
    reason: str
    run: str
    baseline: str
    compared: int
    errors: int
    """Cases that both have, but that one of them did not grade."""
    baseline_score: float | None = None
    score: float | None = None
    change: float | None = None
    interval: Interval | None = None
    p_value: float | None = None
    worse: list[Flip] = field(default_factory=list)
    better: list[Flip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    improved: bool = False
    """Whether it passed with a gain beyond chance."""
    retrieval: list[Shift] = field(default_factory=list)
    retrieved_worse: list[Flip] = field(default_factory=list)
    """Cases whose result is as it was, but whose sources were found less well."""

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        flips = (f"- {each.question} ({each.before} -> {each.now}) {each.why}" for each in self.worse[:20])
        return "\n".join([f"{self.verdict}: {self.reason}", *flips])


def gate(run: Run, baseline: Run, strict: bool = False) -> Gate:
    """``strict`` fails on any case that got worse, which suits a target that always answers alike."""
    shared = [case for case in run.cases if case.id in baseline.by_id]
    if not shared:
        raise UsageError(f"The run {run.id} and its baseline have no case in common. Run the same suite for both.")
    every = {
        case.id: Pair(case.cluster, *_tally(baseline.by_case[case.id]), *_tally(run.by_case[case.id]))
        for case in shared
    }
    pairs = {id: pair for id, pair in every.items() if pair.before and pair.now}
    found = Gate("pass", "", run.id, baseline.id, len(pairs), len(every) - len(pairs), notes=_notes(run, baseline))
    broken = always_failing(pairs)
    if pairs:
        _measure(found, list(pairs.values()))
    for id, pair in sorted(pairs.items(), key=lambda each: (each[0] not in broken, each[1].change)):
        if pair.change:
            (found.worse if pair.change < 0 else found.better).append(_flip(run, baseline, id, pair, id in broken))
    _compare_retrieval(found, run, baseline)
    found.verdict, found.reason = _decide(found, run, baseline, every, len(broken), strict)
    if found.passed and (gain := _gain(found, list(pairs.values()))):
        found.improved, found.reason = True, gain
    is_suspect = any(pair.passed_before == pair.before and not pair.passed_now for pair in pairs.values())
    if found.passed and is_suspect:
        found.notes.append(f"Some cases passed before and fail now. To tell them from noise, {REPEAT_BOTH}")
    return found


def dropped(pairs: list[Pair]) -> tuple[bool, float]:
    """Whether the average fell beyond chance, and that chance."""
    changes: dict[str, Fraction] = defaultdict(Fraction)
    for pair in pairs:
        if pair.passed_now * pair.before != pair.passed_before * pair.now:
            changes[pair.cluster] += pair.change
    chance = chance_of_drop(list(changes.values()))
    return chance <= (ALARM if all(pair.before == pair.now == 1 for pair in pairs) else ALARM_WITH_REPEATS), chance


def always_failing(pairs: dict[str, Pair]) -> set[str]:
    """Cases that fail every try now, where the flakiness of the others makes that unlikely to be chance."""

    def chance(pair: Pair) -> float:
        return chance_of_all_failing(pair.passed_before + pair.passed_now, pair.before, pair.now)

    flaky = [chance(pair) for pair in pairs.values() if pair.passed_before and pair.passed_now]
    found = set()
    for id, pair in pairs.items():
        if not pair.passed_now and (own := chance(pair)) <= LONE_CASE_ALARM:
            others = sum(each for each in flaky if each <= own)
            if not others or own + others <= ONE_CASE_ALARM:
                found.add(id)
    return found


def _decide(
    found: Gate, run: Run, baseline: Run, every: dict[str, Pair], broken: int, strict: bool
) -> tuple[Decision, str]:
    pairs = [pair for pair in every.values() if pair.before and pair.now]
    moved = _moved(found)
    if dropped(pairs)[0]:
        return "regression", f"The score fell {moved}, which chance would hardly do (p = {found.p_value:.2g})."
    if broken:
        cases = "1 case that passed now fails" if broken == 1 else f"{broken:,} cases that passed now fail"
        return "regression", f"{cases} every time. The score went {moved}."
    if fallen := [each for each in found.retrieval if each.now < each.before and each.p_value <= RETRIEVAL_ALARM]:
        return "regression", f"Retrieval got worse: {_beyond_chance(fallen)}. The score went {moved}."
    if strict and (worse := len(found.worse) + len(found.retrieved_worse)):
        return "regression", f"{worse:,} got worse, and the gate is strict. The score went {moved}."
    if unfinished := [each.id for each in (run, baseline) if not each.is_finished]:
        return "inconclusive", f"The run {unfinished[0]} is unfinished, so it has no score. {RESUME}"
    as_failures = [pair._replace(now=run.repeats) for pair in every.values() if pair.before]
    lost = max(found.errors / len(every), run.errors / len(run.results))
    if lost > MOST_ERRORS or dropped(as_failures)[0] or (strict and found.errors):
        return ("inconclusive", f"Errors took {lost:.0%} of the results, which could hide a drop. {MEND_AND_RESUME}")
    if (found.score or 0) < (found.baseline_score or 0):
        return "pass", f"The score fell {moved}, which could be chance."
    return "pass", f"No regression: the score went {moved}."


def _gain(found: Gate, pairs: list[Pair]) -> str | None:
    """By the tests that a drop must pass, the other way round."""
    rose, chance = dropped([Pair(it.cluster, it.passed_now, it.now, it.passed_before, it.before) for it in pairs])
    if rose:
        return f"A real gain: the score rose {_moved(found)}, which chance would hardly do (p = {chance:.2g})."
    if risen := [each for each in found.retrieval if each.now > each.before and each.p_value <= RETRIEVAL_ALARM]:
        return f"A real gain in retrieval: {_beyond_chance(risen)}. The score went {_moved(found)}."
    return None


def _moved(found: Gate) -> str:
    compared = "1 case" if found.compared == 1 else f"{found.compared:,} cases"
    return f"from {found.baseline_score or 0:.1%} to {found.score or 0:.1%} on {compared}"


def _beyond_chance(shifts: list[Shift]) -> str:
    return ", and ".join(f"{each} (p = {each.p_value:.2g})" for each in shifts)


def _compare_retrieval(found: Gate, run: Run, baseline: Run) -> None:
    """Only like with like: the same expected sources, and for recall and precision, the same k."""
    before, now = _retrieval_by_case(baseline), _retrieval_by_case(run)
    ids = [id for id in now if id in before and set(run.by_id[id].sources) == set(baseline.by_id[id].sources)]
    measures = MEASURES if run.top_k == baseline.top_k else ("mrr",)
    for name in measures if ids else ():
        changes: dict[str, Fraction] = defaultdict(Fraction)
        for id in ids:
            changes[run.by_id[id].cluster] += Fraction(round(100 * (now[id][name] - before[id][name])), 100)
        old, new = (round(sum(side[id][name] for id in ids) / len(ids), 4) for side in (before, now))
        chance = chance_of_drop([each if new < old else -each for each in changes.values()])
        found.retrieval.append(Shift(name, label(name, run.top_k), len(ids), old, new, chance))
    flipped = {flip.case for flip in (*found.worse, *found.better)}
    for id in (id for id in ids if id not in flipped):
        if fallen := [name for name in measures if now[id][name] < before[id][name]]:
            ranks = (f"rank {round(1 / side[id]['mrr'])}" if side[id]["mrr"] else "no rank" for side in (before, now))
            said = "; ".join(f"{label(it, run.top_k)}: {before[id][it]:.2f} to {now[id][it]:.2f}" for it in fallen)
            found.retrieved_worse.append(
                Flip(id, run.by_id[id].question, next(ranks), next(ranks), None, None, why=said)
            )


def _retrieval_by_case(run: Run) -> dict[str, dict[str, float]]:
    measured = {id: [each.retrieval for each in results if each.retrieval] for id, results in run.by_case.items()}
    return {id: means(own) for id, own in measured.items() if own}


def _tally(results: list[Result]) -> tuple[int, int]:
    return sum(each.status == "passed" for each in results), sum(each.status != "error" for each in results)


def _measure(found: Gate, pairs: list[Pair]) -> None:
    found.baseline_score = sum(pair.passed_before / pair.before for pair in pairs) / len(pairs)
    found.score = sum(pair.passed_now / pair.now for pair in pairs) / len(pairs)
    found.change, found.p_value = round(found.score - found.baseline_score, 6), dropped(pairs)[1]
    found.interval = difference_interval([pair.cluster for pair in pairs], [float(pair.change) for pair in pairs])


def _flip(run: Run, baseline: Run, id: str, pair: Pair, always_fails: bool) -> Flip:
    statuses = ("failed", "passed") if pair.change < 0 else ("passed", "failed")
    now, before = (
        next(each for each in side.by_case[id] if each.status == status)
        for side, status in zip((run, baseline), statuses, strict=True)
    )
    tries = f"{pair.passed_before}/{pair.before}", f"{pair.passed_now}/{pair.now}"
    answer, old = (each.response.answer[:300] if each.response else None for each in (now, before))
    reason = why(now, run.by_id[id]) if pair.change < 0 else why(before, baseline.by_id[id])
    return Flip(id, run.by_id[id].question, *tries, now.level, answer, always_fails, reason, old)


def _notes(run: Run, baseline: Run) -> list[str]:
    both = [(case, baseline.by_id[case.id]) for case in run.cases if case.id in baseline.by_id]
    asked = ("question", "good_answers", "history", "lead_in", "sources")
    counts = {
        "Cases that the baseline lacks, and that were not compared": len(run.cases) - len(both),
        "Cases of the baseline that this run lacks": len(baseline.cases) - len(both),
        "Cases whose question or expected answer has changed": sum(
            any(getattr(now, name) != getattr(before, name) for name in asked) for now, before in both
        ),
        "Cases with a level that the target no longer shows, and so cannot fail": sum(
            bool(_levels(baseline, case.id, "passed", "failed") & _levels(run, case.id, "not observed"))
            for case, _ in both
        ),
        "Answers that came from the cache, and so cannot show a change": sum(each.cached for each in run.results),
    }
    notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
    if run.details.get("checks") != baseline.details.get("checks"):
        notes.append("The two runs used different checks.")
    if run.top_k != baseline.top_k:
        notes.append(f"The baseline's top_k is {baseline.top_k}, so recall and precision were not compared.")
    if run.id == baseline.id:
        notes.append("The run is its own baseline, so nothing can differ.")
    return notes


def _levels(run: Run, id: str, *outcomes: str) -> set[str]:
    return {level for result in run.by_case[id] for level, outcome in result.levels.items() if outcome in outcomes}
