"""Tell the words that say when from words that only look so, such as "table 5" and "the weekly report"."""

import re
from collections.abc import Iterator

from tedder.core.regex import regex
from tedder.jobs.times.days import DAY_SLOTS
from tedder.jobs.times.phrases import Phrase, phrases_from, slots_of
from tedder.jobs.times.words import DAY, DURATION, NUMBER, compiled, duration

Run = list[Phrase]
_DAY_SLOTS = DAY_SLOTS | {"every", "period", "iso", "plural", "vague"}
_CLEAR_SLOTS = {"period", "delay", "shift", "month", "monthly", "every", "later", "vague", "relative"}
_OPENING = compiled(r"(?:^|[,.:!?]|\b(?:me|us|for|everyone)) ?$")
_WORD = regex(r"(?<![\w'’/.:#$£€@=-])[\w@]")
_QUOTED = regex(r"\"[^\"\n]{1,500}\"|“[^”\n]{1,500}”|`[^`]{1,500}`|https?://\S+")
_LEAD = compiled(r"(?:on|at|in|by|around|after|every|each|once|next|this|between|from|over)\b|@")
_OWNED = compiled(
    r"(?:\b(?:the|an?|my|our|your|his|their|its|about|of|for|from|since|until|till|than|before|good|last|per"
    r"|is|are|was|were|be|due|starts|ends|opens|closes|leaves|arrives|expires)|\w['’]s) $"
)
_ASKED_FOR = compiled(r"\b(?:reminder|alarm|timer|job|schedule|schedule it|set it) for $")
_BREAK = compiled(
    r" ?(?:$|[,;:!?)\n–—]|[.-](?!\w))| (?:to|that|about|of the|and|then|please|pls|if|so|i|we|you|can|could|for|with"
    r"|re|remind|ping|tell|send|post|ask|check|run|call|give|let|show|fetch|summari[sz]e|say|message|nudge|email"
    r"|thanks|not|don['’]t|what|whether|except|until|unless|but|or)\b"
)
_PLAIN = compiled(
    r"\b(?:yesterday|today|tomm?orr?ow|tmrw?|toni|noon|midnight|midday|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r"|\d ?[ap]\.?m\b|clock|\d:\d\d|\d{4}-\d\d-\d\d"
)
_CONDITION = compiled(
    rf",? (?:(?:or|except|excluding|apart from|other than|but not|unless|until|till|skipping"
    rf"|for (?:the next )?{DURATION}"
    rf"|{NUMBER} times|[ecmp][sd]t|cest|cet|bst|ist|aest|(?:utc|gmt)[-+]\d+"
    r"|(?!(?:to|the|about|its?|my|on)\b)\w+ time)\b"
    r"(?:(?! (?:to|that|about|remind)\b)[^,.;!?\n]){0,60})"
)


def spans_saying_when(text: str) -> list[tuple[int, int]]:
    """The first words that say when, and any later ones that give the day or the time which those lack."""
    chosen: list[Run] = []
    for run in _runs(_QUOTED.sub(lambda match: "\0" * len(match[0]), text)):
        if not chosen or _completes(slots_of([phrase for each in chosen for phrase in each]), slots_of(run)):
            chosen.append(run)
    # A condition goes with the time, to be refused there rather than lost in the message.
    spans: list[tuple[int, int]] = []
    for run in chosen:
        condition = _CONDITION.match(text, run[-1].end)
        if not spans or run[0].start >= spans[-1][1]:
            spans.append((run[0].start, condition.end() if condition else run[-1].end))
    return spans


def _runs(text: str) -> Iterator[Run]:
    end = 0
    for word in _WORD.finditer(text):
        if word.start() < end or not (run := phrases_from(text, word.start())):
            continue
        if _is_owned(text, run[0].start):
            end = run[-1].end if run[0].slots.keys() & _DAY_SLOTS - {"period"} else run[0].end
            continue
        while run and not _ends_well(text, run):
            run.pop()
        if run and _starts_well(text, run):
            end = run[-1].end
            yield run


def _is_owned(text: str, start: int) -> bool:
    """Whether a time describes something else, as in "the 3pm train" and "that the rent is due on Friday"."""
    before = text[max(0, start - 30) : start]
    return bool(_OWNED.search(before)) and not _ASKED_FOR.search(before)


def _starts_well(text: str, run: Run) -> bool:
    first, slots = run[0], slots_of(run)
    words = text[first.start : run[-1].end]
    if not slots.keys() & (_DAY_SLOTS | {"clock", "part"}):
        return "later" in slots and bool(re.search(r"\b(me|us)\s$", text[max(0, first.start - 4) : first.start]))
    if _LEAD.match(words) or first.slots.keys() & _CLEAR_SLOTS or words.lower().startswith(("first thing", "end of")):
        return True
    if slots.keys() <= {"weekdays", "part", "clock"} and not _stands_apart(text, run):
        return False
    if first.slots.get("clock", "").isdecimal():
        return False
    if _PLAIN.search(words) or re.match(r"(?i)(the|weekdays|weekends|half past|(a )?quarter)\b", words):
        return True
    return len(run) > 1 and "weekdays" in first.slots


def _stands_apart(text: str, run: Run) -> bool:
    """Whether a time with no preposition is no part of a name, such as "Sunday roast" or "John 3:16"."""
    if _opens(text, run) or {"weekdays", "clock"} <= slots_of(run).keys():
        return True
    is_verse = text[run[0].start : run[-1].end].replace(":", "").isdecimal()
    return not is_verse and bool(_BREAK.match(text, run[-1].end))


def _opens(text: str, run: Run) -> bool:
    return bool(_OPENING.search(text[max(0, run[0].start - 30) : run[0].start]))


def _ends_well(text: str, run: Run) -> bool:
    """Whether the sentence moves on after doubtful words: "at 5 to call", but not "at 5 Mill Lane"."""
    last = run[-1]
    words = text[last.start : last.end]
    if last.slots.keys() <= {"starting", "shift", "relative"} or (len(run) == 1 and "loosely" in last.slots):
        return False
    if "of the" in text[last.end : last.end + 8] and ("dates" in last.slots or words.lower().endswith(" one")):
        return False
    if (
        _BREAK.match(text, last.end)
        or _PLAIN.search(words)
        or last.slots.keys() & {"delay", "span", "zone", "iso", "vague"}
    ):
        return True
    if "month" in last.slots:
        return last.slots["month"] not in ("may", "march", "mar") or not words.islower() or bool(_LEAD.match(words))
    if "part" in last.slots:
        return len(run) > 1 or "day" in last.slots or "every" in last.slots
    if last.slots.keys() & {"every", "monthly", "opens", "past"} or words.lower().startswith(("every", "each", "once")):
        return last.slots.get("period") != "every second"
    # "Tomorrow at 5 water the plants" opens with its time, so what follows is the request.
    is_opening = _opens(text, run) and words.lower().startswith("at ")
    return is_opening and text[last.end : last.end + 2].islower()


def _completes(known: dict[str, str], more: dict[str, str]) -> bool:
    if known.keys() & more.keys() or (known.keys() & _DAY_SLOTS and more.keys() & _DAY_SLOTS):
        return False
    both = known | more
    if both.keys() & {"iso", "exact", "later"} or duration(both.get("delay", ""))[1] % DAY:
        return False
    if "clock" in known and more.keys() == {"part"}:
        return False
    return not re.search(r"hour|min|\d ?[hm]\b", both.get("period", ""))
