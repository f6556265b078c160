"""Grade one response at each level: right tool, right sources, right resource, right answer, and then what it took."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tedder.core.errors import ModelError, OverBudgetError, StoreError
from tedder.evals.case import Case
from tedder.evals.checks.check import Check, Verdict
from tedder.evals.retrieval import TOP_K, measured
from tedder.evals.run import Result
from tedder.evals.targets.documents import is_named
from tedder.evals.targets.target import Response

NOTHING_OBSERVED = "The target shows nothing that this case tests. Give the case an expected answer."


async def grade(case: Case, repeat: int, response: Response, checks: Sequence[Check], top_k: int = TOP_K) -> Result:
    result = Result(case.id, repeat, "passed", response=response)
    if case.tool:
        result.levels["tool"] = _found(case.tool, response.tools, lambda a, b: a.casefold() == b.casefold())
    if case.sources and response.sources is None:
        result.levels["sources"] = "not observed"
    elif case.sources and response.sources is not None:
        result.retrieval = measured(case.sources, response.sources, top_k)
        result.levels["sources"] = "failed" if result.retrieval["missing"] else "passed"
    if case.resource:
        result.levels["resource"] = _found(case.resource, response.resources, is_named)
    verdicts = [(check, await verdict_of(check, case, response)) for check in checks]
    result.checks = [{"name": it.name, **vars(verdict), "compares": it.needs_expected} for it, verdict in verdicts]
    for level in ("answer", "process"):
        if own := [verdict.outcome for check, verdict in verdicts if check.level == level]:
            result.levels[level] = _worst(own)
    for level, outcome in result.levels.items():
        if outcome == "failed":
            result.status, result.level = "failed", level
            break
        if outcome == "error":
            result.status = "error"
            result.error = next(f"{check.name}: {each.reason}" for check, each in verdicts if each.outcome == "error")
            break
    has_passed_any = any(outcome == "passed" for level, outcome in result.levels.items() if level != "process")
    if result.status == "passed" and (case.lacks or not (has_passed_any or result.levels == {"process": "passed"})):
        result.status, result.error = "error", case.lacks or NOTHING_OBSERVED
    if case.references and repeat == 1:
        deciding = [check for check in checks if check.level == "answer" and not check.is_extra]
        result.reference = await _reference_score(case, deciding)
    return result


async def verdict_of(check: Check, case: Case, response: Response) -> Verdict:
    """A check that breaks gives an error, and never a pass or a fail."""
    try:
        return await check.run(case, response)
    except (OverBudgetError, StoreError):
        raise
    except Exception as error:
        if isinstance(error, ModelError) and error.fatal:
            raise
        return Verdict.of_error(error)


def _found(wanted: list[str], seen: list[str] | None, is_same: Callable[[str, str], bool]) -> str:
    if seen is None:
        return "not observed"
    return "passed" if any(is_same(each, name) for each in seen or ["none"] for name in wanted) else "failed"


def _worst(outcomes: Iterable[str]) -> str:
    return min(outcomes, key=("failed", "error", "passed", "not observed").index)


async def _reference_score(case: Case, checks: list[Check]) -> float | None:
    """Each reference is held to people's answers, or else to the other references. A lone one counts as right."""
    outcomes = []
    for own in case.references:
        others = replace(case, references=[each for each in case.references if each is not own])
        verdicts = [await verdict_of(check, others, Response(own.answer)) for check in checks if others.good_answers]
        outcomes.append(_worst(["passed", *(verdict.outcome for verdict in verdicts)]))
    return None if "error" in outcomes or not checks else outcomes.count("passed") / len(outcomes)
