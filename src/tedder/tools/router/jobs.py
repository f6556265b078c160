"""Orders with a time, other than reminders: a question, a statement, a call or a sync."""

from datetime import datetime

from tedder.jobs.times.parser import split_when
from tedder.tools.router.lookups import URL, is_statement
from tedder.tools.router.phrases import QUESTION, as_command, has, starts, whole, without
from tedder.tools.router.route import Route, to_tool

_TIME_CUE = (
    r"\b(?:every|each|daily|weekly|monthly|hourly|nightly|tomorrow|tonight|weekdays|\w+days|"
    r"(?:on|next) \w+day|at (?:\d|noon|midnight)|in (?:\d+|an?|\w+) (?:sec|min|hour|day|week))"
)
_REPEATS = (
    r"\b(?:every|each|daily|weekly|monthly|hourly|nightly|weekdays|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b"
)
_JOB_VERB = (
    r"(?:tell (?:me|us)|let (?:me|us) know|ask|post(?! office| code)|send (?:me|us)|give (?:me|us)|show me|"
    r"report|review|summari[sz]e|"
    r"draft|brief|catch me|check|run|do a|count|list|prepare|write|call|hit|ping|sync|re-?sync|re-?index|refresh|"
    r"trigger)\b"
)


def job_route(text: str, now: datetime) -> Route | None:
    """An order with a time: a question, a statement, a call or a sync, to be run then."""
    if not has(_TIME_CUE, text) or starts(QUESTION, text):
        return None
    command = without(r"^schedule (?:an? )?(?:job to )?", as_command(text))
    if not has(rf"\b{_JOB_VERB}", command) and not has(URL, command):
        return None
    when, rest = split_when(command, now)
    rest = without(r"^\W*(?:please|(?:can|could) you)?", rest)
    if not when or not (starts(_JOB_VERB, rest) or is_statement(rest)):
        return None
    kind, what = _job(rest)
    if kind == "ask" and not _is_for_later(command, when, rest):
        return None
    return to_tool("schedule", "an order with a time", action="create", kind=kind, text=what, when=when)


def _job(order: str) -> tuple[str, str]:
    statement = without(r"^run(?: the| this)?(?: sql| query| statement)*:?", order).strip('`"')
    if is_statement(statement):
        return "sql", statement
    if (url := has(URL, order)) and starts(r"call|hit|ping|post|trigger", order):
        return "webhook", url[0]
    if starts(
        r"(?:run |do )?(?:an? )?(?:re-?)?(?:sync|index)|refresh (?:my|the|our) (?:files|sources|documents)", order
    ):
        return "sync", ""
    return "ask", without(r"^(?:tell (?:me|us)|let (?:me|us) know|ask)\b:?(?= (?:how|wh|if))", order)


def _is_for_later(command: str, when: str, order: str) -> bool:
    """Whether the time says when to run. In "tell me who works every Monday" it belongs to the question."""
    if starts("call|hit|ping|trigger|refresh", order):
        return False
    if command.split()[0] != order.split()[0]:
        is_day_only = whole(r"(?:on )?\w+days?", when) and starts("tell|list|count|show|give", order)
        return not is_day_only and bool(has(_REPEATS, when) or not starts("list|count|show", order))
    if starts(
        r"(?:tell|let|show|give|send) (?:me|us)(?: know)? (?:every|each|at|tomorrow|in|on|daily|weekly)\b", command
    ):
        return bool(has(r"\b(?:how|what|which|who|whether|if)\b", order)) and not has(r"\b(?:that|when)\b", order)
    is_timed = has(r"\bat (?:\d|noon)", when)
    if has(r"\b(?:wh(?:at|o|ich|ere|en|y)|if|whether|that)\b", order):
        return False
    if starts(r"post|send|brief|catch|review your|do a|draft|prepare|give (?:me|us) an? (?:brief|agenda|summ)", order):
        return bool(has(_REPEATS, when) or (is_timed and starts("post|send|brief|review", order)))
    return bool(has(_REPEATS, when) and (is_timed or has(r"morning|evening", when)))
