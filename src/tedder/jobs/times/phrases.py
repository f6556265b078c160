"""The phrases that say when. Each fills named slots with its words; what they mean is worked out elsewhere."""

import re
from dataclasses import dataclass
from functools import cache

from tedder.core.regex import regex
from tedder.jobs.times.clock import CLOCK
from tedder.jobs.times.words import AND, DURATION, MONTH, NUMBER, ORDINAL, THROUGH, UNIT, WEEKDAY, compiled
from tedder.jobs.times.zones import is_zone

_EVERY = r"(?:every|each)(?: single)?"
_PART = r"(?:morning|afternoon|evening|night|lunch(?:time)?)"
_KIND = r"(?:(?:week|work|working|business) ?day|weeknight|weekend)"
_DAYS = rf"(?:{WEEKDAY}(?:{THROUGH}{WEEKDAY})?|{_KIND}s?)"
_DAY_LIST = rf"(?P<weekdays>{_DAYS}(?:(?:{AND}| )(?:on |every )?{_DAYS}){{0,6}})"
_DAY = rf"(?:{ORDINAL}|\d\d?(?![\d:]|\.\d| ?[ap]\.?m\b))"
_YEAR = r"(?:,? (?P<year>[12]\d{3}|[3-9]\d{3}(?!\d)))?"
_OF_MONTH = rf"(?:of|in) (?:(?P<monthly>(?:the|every|each|a) month)|(?P<span>(?:this|next) month)|(?P<month>{MONTH}))"
_ON = rf"(?:(?:on )?(?P<every>{_EVERY}) |(?:on |by )?(?:the )?)"
_AT = r"(?:(?:at|by|around) (?:about |around |exactly )?|@ ?)"
_AREAS = "Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US"
_PATTERNS = (
    r"(?:on |at )?(?P<iso>\d{4}-\d\d-\d\d(?:T| )\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z| ?[-+]\d\d(?::?\d\d)?))",
    r"(?:on |at )?(?P<numeric>\d{4}-\d\d-\d\d)T(?P<exact>\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)",
    r"(?:on |at )?(?P<numeric>\d{4}-\d\d-\d\d) (?P<exact>\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(?! ?[ap]\.?m\b)",
    r"(?:on |by )?(?P<numeric>\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?(?:/\d{4}|/\d\d)?|\d\d?[-.]\d\d?[-.]\d{4})",
    rf"(?:in|after) (?:about |around |exactly |another )?(?P<delay>{DURATION})(?:['’]?s? time| from now| or so)?",
    rf"(?P<delay>{DURATION}) (?:from now|later|(?P<ago>ago))",
    rf"(?:in )?(?P<shift>(?:{NUMBER}|a) (?:day|week|fortnight)s?) (?:from|after|(?=on |tomorrow|today))",
    r"(?:by )?(?P<day>(?:the )?day after tomorrow|today|tomorrow|tomm?orr?ow|tmrw?|yesterday)",
    r"(?P<later>later)(?: on)?(?: (?P<day>today))?",
    rf"(?:later )?(?P<day>(?P<part>toni(?:ght|te)|this {_PART}|last night))",
    rf"(?:in the |at |on the )?(?P<part>{_PART})",
    rf"(?:in the )?(?P<part>(?P<plural>{_PART}s))",
    rf"(?P<every>{_EVERY}) (?P<part>{_PART}(?:{AND}{_PART})?)",
    r"(?P<every>(?P<part>nightly))",
    rf"{_AT}?(?P<clock>{CLOCK}(?:{AND}(?:at )?{CLOCK}){{0,5}})(?: sharp)?",
    rf"{_AT}(?P<clock>{CLOCK})",
    rf"(?:on |by |at the |over the |on the )?(?:(?P<which>this coming|this|next|coming|last) )?{_DAY_LIST}",
    rf"(?:on )?(?P<every>{_EVERY}) {_DAY_LIST}",
    rf"(?:on )?(?P<period>{_EVERY} (?:other|second|2nd)|alternate) (?P<weekdays>{WEEKDAY})",
    r"(?P<span>(?:next|this|last) (?:week|month|year))",
    rf"(?:once )?(?P<period>{_EVERY} (?:{DURATION}|(?:other |{ORDINAL} )?(?:{UNIT}|quarter)))",
    r"(?P<period>(?:once (?:an?|per) (?:minute|hour|day|week|fortnight|month|quarter|year))|everyday)",
    r"(?P<period>(?:half[-\s])?hourly|daily|weekly|fortnightly|monthly|quarterly|yearly|annually)",
    rf"(?P<past>on the hour|at (?:half|(?:a )?quarter|{NUMBER}(?: minutes)?) past(?: the hour)?|at :\d\d)",
    rf"(?:between|from) (?P<opens>{CLOCK})(?: and |{THROUGH})(?P<closes>{CLOCK})",
    rf"{_ON}(?P<dates>{_DAY})(?: of | ?)(?P<month>{MONTH}){_YEAR}",
    rf"{_ON}(?P<month>{MONTH}) (?:the )?(?P<dates>{_DAY}){_YEAR}",
    rf"{_ON}(?P<dates>{ORDINAL}(?:{AND}(?:the )?{ORDINAL}){{0,9}})(?:(?: day)? {_OF_MONTH})?",
    rf"(?:{_ON}|at (?:the )?)(?P<dates>last (?:day|{_KIND})|end|start|beginning) {_OF_MONTH}",
    rf"(?:{_ON}|at (?:the )?)(?P<dates>end|start|beginning) of (?P<monthly>month)",
    r"on the (?P<dates>last day)",
    rf"{_ON}(?P<place>{ORDINAL}|last) (?P<weekdays>{WEEKDAY}) {_OF_MONTH}",
    rf"(?:on the|(?P<every>{_EVERY})) (?P<place>first|1st|last) (?P<weekdays>{WEEKDAY})",
    rf"(?P<dates>in) (?P<month>{MONTH}){_YEAR}",
    r"(?:at |by )?(?:the )?(?P<part>end of (?:the )?(?:work(?:ing)? ?)?day|eod|close of business)",
    r"(?P<part>first thing)(?: in the morning)?",
    rf"(?P<vague>(?:in|every) (?:a )?(?:few|several) {UNIT}|in a (?:bit|while|moment)|bi-?(?:week|month)ly)",
    rf"(?P<vague>(?:twice|{NUMBER} times) (?:(?:an?|per|each|every) {UNIT}|daily|weekly))",
    r"(?P<zone>[a-z]{3,20}(?: [a-z]{3,20})?) time",
    rf"(?P<relative>(?:(?:the {UNIT}|the {_PART}|{DURATION}|just|right|shortly) )?(?:before|after))",
    r"(?P<vague>(?:on|every) (?:christmas|easter|new year['’]?s|halloween|thanksgiving|my birthday)(?: day| eve)?)",
    r"(?P<loosely>early|late|sometime|some time)",
    r"(?P<starting>starting|beginning)(?: from)?(?: now)?",
    rf"(?:in )?\(?(?P<zone>UTC|GMT|(?:{_AREAS})(?:/[\w+-]{{1,30}}){{1,2}})(?![-+])\)?",
)
_END = r"(?![\w%°]|['’]\w|[-:/.,]\d|[-/@][a-z])"
_GAP = regex(r"[\s,]{0,9}(?:of\s(?=next|this|every|each))?", re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    slots: dict[str, str]


def phrases_from(text: str, start: int) -> list[Phrase]:
    """The phrases that follow each other from here on, up to one that would fill a slot twice."""
    found: list[Phrase] = []
    while (phrase := _longest(text, start)) and not phrase.slots.keys() & slots_of(found).keys():
        found.append(phrase)
        gap = _GAP.match(text, phrase.end)
        start = gap.end() if gap else phrase.end
    return found


def slots_of(phrases: list[Phrase]) -> dict[str, str]:
    return {name: words for phrase in phrases for name, words in phrase.slots.items()}


def _longest(text: str, start: int) -> Phrase | None:
    matches = [match for pattern in _compiled() if (match := pattern.match(text, start))]
    matches = [each for each in matches if not (each.lastgroup == "zone" and _is_unknown_city(each))]
    if not matches:
        return None
    match = max(matches, key=lambda match: match.end())
    slots = {name: " ".join(words.lower().split()) for name, words in match.groupdict().items() if words}
    return Phrase(start, match.end(), slots)


def _is_unknown_city(match: re.Match[str]) -> bool:
    return match[0].lower().endswith("time") and not is_zone(match["zone"])


@cache
def _compiled() -> list[re.Pattern[str]]:
    # Without ASCII, "ſ" would match "s" and then be in no table of words.
    return [compiled(f"(?a:{pattern}){_END}") for pattern in _PATTERNS]
