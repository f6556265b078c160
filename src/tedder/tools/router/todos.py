"""Cut the arguments out of a request about the user's todo list."""

from datetime import datetime

from tedder.jobs.times.parser import split_when
from tedder.memory.due_dates import split_due
from tedder.tools.router.phrases import (
    CHANGE,
    REMOVE,
    as_command,
    first_of,
    has,
    item,
    starts,
    with_plain_time,
    without,
)

_TODO = r"to[- ]?do(?:'?s)?"
_NAME = (
    rf"(?:(?:my|the|our|a|to(?:day|morrow)'?s) (?:(?!(?:on|to|from|off|in|my)\b)\S+ ){{0,2}}?|(?=to.?do))"
    rf"(?:(?:{_TODO} ?|check)?list(?: of (?:\w+ ){{1,4}}?to do| of (?:\w+ )?(?:chores|tasks|errands|things))?"
    rf"|{_TODO}|tasks|chores|errands|things (?:i have )?to do)\b"
)
_OWN = rf"my|our|^{_TODO} ?list|the (?:{_TODO} ?list|to.?dos|(?:task |chore )?list|whole|entire)"
_PLACE = r"(?:(?:at|to|on) the (?:top|end|bottom) of|on ?to|in ?to|to|on|in|for|off(?: of)?|from|out of)"
# The patterns below see the list, with the preposition before it, as this one sign.
_LIST = "§"
_VERB = (
    rf"(?:(?:{REMOVE}|add|put|place|stick|pop|throw|chuck|toss|slap|include|insert|append|enter|write|jot|note|log|save|"
    r"tack|list|cross|tick|check|mark|knock|flag|take|get|pull|cut|lose)(?:t?ing)?(?: down| off| out)?)"
)
_NEED = (
    r"(?:that )?i(?:'ve| have| still)? (?:no longer |don'?t |do not )?(?:need|have|got|gotta|want|must|should)(?: to)?"
)
_DID = r"(?:i(?:'?ve|'?m| have| am)? )?(?:just |already )?(?:finished|completed|did|done(?: with)?)"
_ITEM = rf"(?:(?:the|an?|another|new|one more) )*(?:task|chore|{_TODO}|entry|item|note|thing|one)\b(?! #?\d+\b)"
# The item stands first, and the order follows: "get milk, put it on my list", "milk should go on my list".
_ORDER_AFTER = (
    rf"(?:[,;]| -| so| and| by) (?:so |and |please |you can |can you )*{_VERB} (?:it|that|this|them|§)(?!\w).*"
    rf"| {_VERB} (?:it|that|this|them) (?:§|off\b).*"
    r"| (?:(?:needs? to|should|must|has to|can|to) )?(?:be|go|goes|gets|come|is|are)(?: \w+ed| put| taken)? §.*"
    r"| (?:added|needs adding|put|removed|taken) §.*"
)
_BEFORE_ITEM = rf"(?:{_DID}|{_NEED}|(?:remember|remind me) to|make sure(?: that)?|can|could|no need for)\b"
# The order stands first. Each part is taken off once, so that a verb of the item's own stays: "add get milk".
_ORDER_BEFORE = (
    r"(?:don'?t forget|remember) to|(?:update )?§\W*(?:please|can you|needs|with|(?:to|should) include)?",
    rf"(?:(?:{_VERB}|make|create) )?{_ITEM}(?! down)(?: §)?(?:\W*(?:to|for|called|about|of|saying|add)\b)?"
    rf"|(?:{_VERB}|set(?=.* to done$)|(?:finish|complete|close)(?=.*\d$))(?= )|{_BEFORE_ITEM}",
    rf"§?\W*{_NEED}\b|§\W*(?:to\b)?|the\b(?=.* (?:task|to-?do)$)",
)
_AFTER_ITEM = (
    r"(?: down)? ?§.*| added$|(?: (?:is|are|as|to|can be marked as))? (?:done|completed?|finished)(?= §|$)"
    r"|(?: down)? as (?:a task|a to.?do|something to do)$"
    r"| (?:off|task|to-?do|any ?more|later(?: on)?|at some point|sometime(?: this \w+)?)$"
)
_SOUGHT = (
    r"(?:.*\b(?:if|whether)(?: i \w+)?|is(?: there)?|are|(?:did|have|do) i(?: already| remember to)? \w+)"
    r" (?P<text>.+?)(?: is| are)?(?: already| still| listed| one of)* §.*",
    r"(?:does § \w+|(?:check|search|look) § for) (?P<text>.+?)(?: on it)?",
)
_EVERYTHING = (
    r"(?:everything|all|every \w+|the (?:contents(?: of)?|items|tasks)|all (?:of )?(?:the |my )?\w+|all of)"
    r"(?: (?:that )?i have| that is)?"
)
_CLEARING = (
    rf"(?:{REMOVE}|clean|throw(?= out))(?: out)?(?: {_EVERYTHING})? §(?: (?:completely|entirely|out|clean|now))*",
    rf"take(?: off)? {_EVERYTHING} §|{REMOVE} (?:all|every) (?:task|chore|{_TODO})s?(?: i have)?",
    rf"i(?:'?m| am) (?:done|finished) with §,? (?:so )?(?:please )?{REMOVE} it",
    r"(?:make (?:sure (?:that )?)?)?§ (?:is |needs to be )?(?:cleared|emptied|wiped|erased|blank|empty)",
)
_FINISHING = r"\b(?:done|did|complete|finish|close|cross|tick|mark\b|(?:check|knock|take)\w*\b.*\boff\b)"
_NOT = r"(?:\bnot|n'?t|\bnever|\bno longer)(?: (?:yet|quite|really|actually|been|fully|be))*"
_NOT_DONE = rf"{_NOT} (?:done|do|finish\w*|complete\w*)\b|\b(?:undone|unfinished|incomplete|un(?:tick|check|mark))\b"
_OPEN = (
    rf"(?:{_NOT} (?:done|finished|completed?)|undone|unfinished|incomplete|open|pending|outstanding|(?:still )?to.?do)"
)
_AFTER_ALL = r"(?:,? (?:yet|again|after all|actually))*"
_REOPENING = (
    rf"(?:mark|set|flag|change|put|move) (?P<text>.+?)(?: back)?(?: as| to)?(?: still)? {_OPEN}{_AFTER_ALL}",
    r"(?:re-?open|restore|un-?(?:tick|check|mark|finish|complete|cross|delete)|bring back)(?P<text>| .+?)"
    r"(?: as (?:done|finished|completed?))?",
    r"(?:put|add|bring) (?P<text>.+) back(?: on)?",
    rf"(?P<text>.+?) (?:is|was|are|were|has|have) ?(?:still )?{_OPEN}{_AFTER_ALL}",
    rf"(?:i|we)(?:'ve|'m| have| did| am)? ?{_NOT} (?:done(?: with)?|do|finish(?:ed)?|completed?)"
    rf" (?P<text>.+?){_AFTER_ALL}",
)
_WANTED_ON_LIST = r"\bi(?:'?d| would)? (?:like|want|need) .+ on(?: ?to)? (?:my|the)\b"
_REMOVING = rf"\b(?:{REMOVE}d?|taken?\b.*\boff|no longer (?:need|have))\b"
_REMOVING_FROM_LIST = r"\b(?:take|get|pull|cut|lose|come|taken|no need|i (?:don'?t|do not) (?:need|want))\b.*§"


def todo_arguments(action: str, message: str, now: datetime) -> dict[str, str] | None:
    """The todo tool's arguments, or None if the action would change the list and no words say so."""
    marked = _with_list_marked(as_command(message.replace(_LIST, " ")))
    if action in ("clear", "remove"):
        return _removal(marked, message)
    if action == "list":
        sought = first_of(_SOUGHT, marked)
        text = without(r"^(?:anything|something|an? \w+) about\b|^any.*", sought["text"]) if sought else ""
        return {"action": action, "text": item(text)}
    if action == "change":
        return _change(marked, now) if has(rf"\b{CHANGE}\b", marked) else None
    opening, marked = split_due(marked, now) if starts("(?:for|on|by) ", marked) else ("", marked)
    # In "add a todo for January 5: pay the rent", the "for" is the date's.
    text, after = _item_and_rest(marked)
    if not split_due(text, now)[0] and split_due(f"for {text}", now)[0] and f"for {text}" in marked:
        text = f"for {text}"
    if action == "finish":
        is_denied = has(_NOT_DONE, message) or reopened(message)
        return {"action": action, "text": text} if has(_FINISHING, message) and not is_denied else None
    if text and text == item(marked.partition(_LIST)[0]) and not has(_WANTED_ON_LIST, message):
        return None  # No word of it is an order, as in "latest addition to the list".
    due, rest = split_due(text, now)
    due = opening or due or split_due(after.strip(" ,"), now)[0] or split_when(with_plain_time(after), now)[0]
    return {"action": action, "text": item(rest), "due": due}


def reopened(message: str) -> tuple[str, bool] | None:
    """The item that a message says is not done, and whether its words can mean nothing but a todo."""
    marked = _with_list_marked(as_command(message.replace(_LIST, " ")))
    is_of_list = bool(has(r"§|\bto-?do\b", marked))
    if not (found := first_of(_REOPENING, without(r" ?§|^(?:no|sorry|oops|wait),", marked))):
        return None
    text = without(
        rf"^(?:the|my)\b(?=.* (?:task|{_TODO})$)| (?:task|{_TODO})$|^(?:the )?(?:task|{_TODO})\b:?", found["text"]
    )
    is_order = has(r"^(?:mark|set|un(?:tick|mark))\b.*\b(?:done|finished|completed?)$|\bundone$", found[0])
    return item(text), is_of_list or bool(is_order)


def _with_list_marked(text: str) -> str:
    """The last mention after a preposition is the list itself, as in "add print the guest list to my list"."""
    found = first_of((rf"(.*)\b{_PLACE} {_NAME}(.*)", rf"(.*?)\b(?={_OWN}){_NAME}(.*)"), text)
    return f"{found[1]}{_LIST}{found[2]}" if found else text


def _item_and_rest(marked: str) -> tuple[str, str]:
    """The item that is named, and what follows the list's name."""
    if order := has(_ORDER_AFTER, marked):
        text = without(f"^{_BEFORE_ITEM}", marked[: order.start()])
    else:
        text = marked
        for pattern in _ORDER_BEFORE:
            text = without(rf"^\W*?(?:{pattern})", text)
    return item(without(_AFTER_ITEM, text)), marked.partition(_LIST)[2]


def _removal(marked: str, message: str) -> dict[str, str] | None:
    if first_of(_CLEARING, marked):
        return {"action": "clear"}
    is_about_list = has(rf"§|\b(?:task|item|chore|errand|{_TODO})\b|^i no longer", marked)
    if not is_about_list or not (has(_REMOVING, message) or has(_REMOVING_FROM_LIST, marked)):
        return None
    return {"action": "remove", "text": _item_and_rest(marked)[0]}


def _change(marked: str, now: datetime) -> dict[str, str]:
    order = without(rf"^[\W§]*(?:please )?{CHANGE}\b| ?§$", marked)
    link = "(?:to|with|for|into|as|until)"
    found = first_of((rf"(.+?(?= §)|.+ task)(?: §)? {link} (.+)", rf"(.+?) {link} (.+)"), order)
    old, new = found.groups() if found else (order, "")
    old = without(r"^the (?:due )?date of\b|^(?:the|my)\b(?=.* (?:task|to-?do)$)| (?:task|to-?do)$", old)
    when, rest = split_due(f"for {new}", now)
    when, rest = (when, rest) if when and not item(rest) else split_when(new, now)
    changed = {"due": when} if when and not item(rest) else {"new_text": item(without(r"^(?:say|read)\b", new))}
    return {"action": "change", "text": item(old), **changed}
