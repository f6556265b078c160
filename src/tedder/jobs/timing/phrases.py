"""Find the phrases of a text that say when."""

import re
from functools import cache
from typing import NamedTuple

NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
WEEKDAY = r"(?:(?:sun|mon|tues|wednes|thurs|fri|satur)days?|sun|mon|tues?|weds?|thu(?:rs?)?|fri|sat)\b"
UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|fortnight|month|year)s?\b"

_NUMBER = (
    rf"(?:\d{{1,6}}(?:\.\d+)?|(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(NUMBERS[1:10])})\b)?|"
    rf"(?:{'|'.join(NUMBERS[::-1])})\b)"
)
_AMOUNT = rf"(?:half an? |a quarter of an |(?:an?|a couple(?: of)?) |{_NUMBER}(?: and a half)?[ -]?)"
LENGTH = rf"(?P<amount>{_AMOUNT})(?P<unit>{UNIT}|(?<=\d)[hm]\b)(?P<half> and a half)?"
_LENGTH = re.sub(r"\?P<\w+>", "?:", LENGTH)
_LENGTHS = rf"(?P<lengths>{_LENGTH}(?:,? (?:and )?{_LENGTH}){{0,2}})"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t"
    r"(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAYS = (
    rf"(?P<days>(?:{WEEKDAY}|week ?days?|work(?:ing )?days?|weekends?)(?:(?:,? and |, ?| to | through "
    rf"| ?[-/&] ?){WEEKDAY}){{0,6}})"
)
_FULL_DAY = r"(?=(?:sun|mon|tues|wednes|thurs|fri|satur)day|weekdays|weekends)"
_HOUR = rf"(?:\d\d?(?!\d)|(?:{'|'.join(NUMBERS[1:13])})\b|noon|midday|midnight)"
_HALF_DAY = r"(?P<half_day> ?[ap]\.?m\b\.?)"
_CLOCK = (
    r"(?:(?:a )?(?P<offset>half|quarter|five|ten|twenty(?:[ -]five)?) (?P<side>past|after|to) "
    rf"(?={_HOUR}))?(?P<hour>{_HOUR})"
    r"(?:[:.h](?P<minute>\d\d)(?::00)?(?!\d)| (?P<spelt>fifteen|thirty|forty[ -]five))?"
    rf"(?P<sharp> ?o['’]?clock)?{_HALF_DAY}?"
)
_ENDS = (
    r"(?=\W*$|[,;.!?]\s| (?:to|that|about|(?<!one )of|on|in|and|for|every|each|this|next|please|i|we|remind"
    r"|tell|ask|post|run|call|send|ping|review|sync|give|show|today|tomorrow|tonight|daily|sharp|so|with|as)\b)"
)
_NO_NOUN = r"(?<!the )(?<!\ba )(?<!my )(?<!our )"
_ON = r"(?:(?:on|by|for|until|due|starting|from) )?"
_PART = r"(?P<part>morning|afternoon|evening|night)"


class Phrase(NamedTuple):
    kind: str
    match: re.Match[str]


@cache
def _patterns(is_whole: bool) -> list[tuple[str, re.Pattern[str]]]:
    """Earlier ones win. Within a sentence, a phrase needs more to mark it than when it stands alone."""
    ends, no_noun, full_day = ("", "", "") if is_whole else (_ENDS, _NO_NOUN, _FULL_DAY)
    every, at = r"(?:every|each) ", r"(?:(?:at|by|around|for|@) ?(?:about |around )?)"
    is_clock = (
        r"(?=\d\d?:\d\d|\d\d?(?:\.\d\d)? ?[ap]\.?m\b|\w+ ?o['’]?clock|(?:noon|midday|midnight)\b"
        r"|\w+ [ap]m\b|(?:half|quarter) past )"
    )
    patterns = [
        (
            "monthly",
            rf"{_ON}(?:{every})?(?:the )?(?P<nth>first|second|third|fourth|last|\d\d?(?:st|nd|rd|th))(?: "
            rf"(?P<day>{WEEKDAY}|day))? of (?:{every}|the )month",
        ),
        (
            "period",
            rf"(?:{every}|once an? )(?:(?P<other>other|second) |(?P<amount>half (?:an )?|{_NUMBER} ?))?"
            rf"(?P<unit>{UNIT})",
        ),
        (
            "period",
            rf"{no_noun}(?P<adverb>hourly|daily|nightly|weekly|fortnightly|monthly|yearly|annually|everyday){ends}",
        ),
        ("days", rf"(?P<every>{every})(?P<other>other )?{_DAYS}(?!['’]s)"),
        (
            "days",
            rf"(?:on |by |{_ON}(?:this (?:coming )?|(?P<next>next) )|{no_noun}(?<!last ){_ON}{full_day}){_DAYS}"
            r"(?!['’]s)",
        ),
        ("delay", rf"(?:in|after|within) (?:about )?{_LENGTHS}(?:['’]? time)?(?: from now)?"),
        (
            "delay",
            rf"{_ON}{_LENGTHS} (?:from (?:now|today)|later)"
            if not is_whole
            else rf"(?:for )?{_LENGTHS}(?: from (?:now|today)| later)?",
        ),
        ("date", rf"{_ON}(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d)"),
        (
            "date",
            rf"{_ON}(?P<every>{every})?(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th|\.)? (?:of )?(?P<month>{_MONTH})"
            rf"(?:,? (?P<year>\d{{4}}))?",
        ),
        (
            "date",
            rf"{_ON}(?P<every>{every})?(?P<month>{_MONTH})\.? (?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\d:])"
            rf"(?:,? (?P<year>\d{{4}}))?",
        ),
        ("date", rf"(?:on |by ){'?' * is_whole}the (?P<day>\d\d?)(?:st|nd|rd|th){ends}"),
        ("unclear", r"(?:on|by) \d\d?[/.]\d\d?(?:[/.]\d{2,4})?"),
        (
            "near",
            rf"{_ON}(?P<near>(?:the )?day after tomorrow|tomm?orr?ow|tmrw|(?:later )?(?:today|tonight)|next "
            r"(?:week|month|year))(?!['’]s)",
        ),
        (
            "part",
            rf"(?:(?P<every>{every})|{_ON}(?:later )?(?P<today>this )|in the |at (?=night)|(?<=day )|(?<=row )"
            rf"|{'' if is_whole else '(?!)'}){_PART}(?P<plural>s)?",
        ),
        ("clock", rf"{at}?{is_clock}{_CLOCK}"),
        ("clock", rf"{at}?{_CLOCK}" if is_whole else rf"(?:at|around) (?:about )?{_CLOCK}{ends}"),
    ]
    return [(kind, re.compile(rf"(?<![\w/:.=-])(?:{pattern})(?![\w/])", re.I)) for kind, pattern in patterns]


def phrases_in(text: str, is_whole: bool) -> list[Phrase]:
    """In the order of the text, none overlapping. ``is_whole`` says that the text is nothing but a time."""
    found: list[Phrase] = []
    for kind, pattern in _patterns(is_whole):
        for match in pattern.finditer(text):
            if not any(match.start() < each.match.end() and each.match.start() < match.end() for each in found[:20]):
                found.append(Phrase(kind, match))
    return sorted(found[:20], key=lambda each: each.match.start())


def without(text: str, phrases: list[Phrase]) -> str:
    for phrase in reversed(phrases):
        text = f"{text[: phrase.match.start()].rstrip()} {text[phrase.match.end() :].lstrip()}"
    return re.sub(r" (?=[,.!?](?:\s|$))", "", text).strip(" ,")


def number_of(words: str) -> float:
    """Of an amount, such as "twenty-five", "half an" or "2 and a half"."""
    words = words.lower().strip(" -")
    if words.endswith(" and a half"):
        return number_of(words.removesuffix(" and a half")) + 0.5
    for word, value in (("half", 0.5), ("quarter", 0.25), ("couple", 2)):
        if word in words:
            return value
    if words[0].isdigit():
        return float(words)
    return sum(TENS.get(each) or (NUMBERS.index(each) if each in NUMBERS else 1) for each in re.split("[ -]", words))
