"""An answer that was given, as a case."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

from tedder.core.answer import without_markers
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.core.scope import Scope
from tedder.core.trace import FORGOTTEN, REMOVED, Step, Trace
from tedder.evals.case import Case, digest
from tedder.evals.checks.plain import contains
from tedder.evals.generation.kinds import NO_ANSWER, UNANSWERABLE
from tedder.evals.generation.result import Made
from tedder.store.source import Selection
from tedder.store.store import Store

FROM_USE = "from-use"
PASSAGES_SEEN = 10
_WORKING = regex(r"(?m)^(?:Query: |Scan: |Not exact, because).*\n?")
_READING = (None, "search", "query")
_FROM_MEMORY = "It was answered from memory, which is off in a run, so Tedder will need the fact in a document."


def case_from_trace(
    name: str,
    store: Store,
    scope: Scope,
    expected: Sequence[str] = (),
    sources: Sequence[str] = (),
    unanswerable: bool = False,
) -> Made:
    """``expected`` and ``unanswerable`` correct the answer."""
    find = partial(store.traces.get, scope)
    if not (trace := find(None if name == "last" else name)):
        raise UsageError(f"There is no trace {name!r} here. Ask first, or give the --user and --channel that asked.")
    outcome, notes = _step(trace, "outcome"), list[str]()
    if "status" not in outcome:
        raise UsageError(f"Trace {trace.id} is of a search, or of a question that failed. Name an answer's trace.")
    if FORGOTTEN in trace.question or outcome.get("was_forgotten"):
        raise UsageError(f"The question of trace {trace.id} was forgotten. Name another.")
    if unanswerable and (expected or sources):
        raise UsageError("An unanswerable question has no expected answer or source. Give one or the other.")
    if not all(map(str.strip, [*expected, *sources])):
        raise UsageError("An expected answer or a source is empty. Give its text.")
    case = Case("", trace.question, [each.strip() for each in expected], tags=[FROM_USE])
    case.within = list(outcome.get("within", ()))
    if unanswerable or (not expected and outcome["status"] == "not_found"):
        case.expected, case.tags = [NO_ANSWER], [FROM_USE, UNANSWERABLE]
        notes += [] if unanswerable else ["It was declined, so the case expects that. If there is an answer, give it."]
    elif expected:
        case.tags.append("corrected")
        case.sources = list(sources) or _holders(trace, expected, store, scope)
        notes += [] if case.sources else ["No one file that it read shows that answer. To expect one, give --source."]
    else:
        case.expected, case.sources = [_answer(trace, outcome)], list(sources) or _names(outcome.get("cited", ()))
        case.tool = [] if outcome.get("tool") in _READING else [outcome["tool"]]
        notes += [_FROM_MEMORY] if outcome.get("tool") == "memory" else []
    case.extra = {"metadata": {"trace": trace.id, "asked": trace.time[:10]}}
    return Made([_in_its_conversation(case, _step(trace, "conversation"), find)], notes)


def _step(trace: Trace, name: str) -> Step:
    return next((step for step in trace.steps if step["name"] == name), {})


def _said(trace: Trace) -> str:
    """Empty if it has been erased."""
    is_gone = trace.reply == REMOVED or FORGOTTEN in trace.reply + trace.question
    return "" if is_gone else without_markers(_WORKING.sub("", trace.reply)).strip()


def _answer(trace: Trace, outcome: Step) -> str:
    if trace.is_stripped or not _said(trace):
        raise UsageError("What that answer rested on has changed or gone since. Give the right one with --expected.")
    if outcome["status"] != "answered":
        status = outcome["status"].replace("_", " ")
        raise UsageError(f"That answer was {status}. Give the right one with --expected, or --unanswerable.")
    return str(outcome.get("value") or _said(trace))


def _holders(trace: Trace, expected: Sequence[str], store: Store, scope: Scope) -> list[str]:
    """A wrong answer's citations may be wrong too. The source is the only one whose passages show the right answer."""
    found = [each for step in trace.steps for each in step.get("candidates", ()) if isinstance(each, dict)]
    places = {(each.get("source"), each.get("page"), each.get("excerpt", "")) for each in found[:PASSAGES_SEEN]}
    if not (locations := [str(place[0]) for place in places if place[0]]):
        return []
    with store.snapshot(scope, Selection(locations)) as snapshot:
        showing = {
            source.location
            for id, source in snapshot.sources.items()
            for passage in snapshot.all_passages(id)
            if any(
                (source.location, passage.page) == (location, page) and excerpt in " ".join(passage.body.split())
                for location, page, excerpt in places
            )
            and any(contains(passage.body, text) for text in expected)
        }
    return _names(list(showing)) if len(showing) == 1 else []


def _names(locations: Sequence[str]) -> list[str]:
    """A file goes by its name, so that the suite serves on another machine."""
    return list(dict.fromkeys(each if "://" in each else PurePath(each).name for each in locations))


def _in_its_conversation(case: Case, step: Step, find: Callable[[str], Trace | None]) -> Case:
    """Of turns that a caller passed in as text, a trace keeps only the last questions. A run asks those again."""
    earlier = [(trace := find(name)) and _said(trace) and trace for name in step.get("earlier", ())]
    if (earlier and not earlier[-1]) or (step.get("untraced") and not step.get("asked_before")):
        raise UsageError("It followed a turn that has been erased, and may mean something else alone. Ask it again.")
    history = [{"question": each.question, "answer": _said(each)} for each in earlier if isinstance(each, Trace)]
    lead_in = [Case("", text) for text in step.get("asked_before", ()) if FORGOTTEN not in text]
    id = digest(case.question, history, [each.question for each in lead_in], case.within)[:10]
    if not lead_in:
        case.id, case.history = id, history
        return case
    whole = Case(id, "", tags=case.tags, within=case.within, extra=case.extra, history=history, turns=[*lead_in, case])
    case.tags, case.within, case.extra = [], [], {}
    return whole
