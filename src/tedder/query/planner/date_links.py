"""Link the words of dates and of times of day."""

from collections.abc import Iterator

from tedder.core.regex import regex
from tedder.message.tokens import Tokens
from tedder.query.planner.link import UNLIKELY, Link
from tedder.text.dates import Moment
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.word_forms import singular

_CLOCK = regex(
    r"(?<![\w:.])(\d\d?)(?::(\d\d)(?::(\d\d))?(\.\d+)? ?(?:([ap])\.?m\b)?| ?([ap])\.?m\b| o'clock| uhr)(?![\d:])"
)
_QUARTER = regex(r"\bq([1-4])\b|\b(first|second|third|fourth|last|1st|2nd|3rd|4th) (quarter|half)\b")
_UNITS = ("year", "quarter", "month", "day")
_LATEST = {
    ("latest",): "+",
    ("most", "recent"): "+",
    ("last",): "+",
    ("final",): "+",
    ("first",): "-",
    ("earliest",): "-",
}
_SHARED_YEAR = regex(r"(?:, [a-z]+)*,? (?:and|or) [a-z]+,? (\d{4})\b")
_QUARTERS = {"fir": 1, "1st": 1, "sec": 2, "2nd": 2, "thi": 3, "3rd": 3}
_MONTHS = {name.lower()[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, 4, 9)}
_MONTHS |= {"januar": 1, "februar": 2, "marz": 3, "mai": 5, "juni": 6, "juli": 7, "oktober": 10, "dezember": 12}
_WEEKDAYS = {name.lower(): number for number, name in enumerate(WEEKDAY_NAMES)}
_ALSO_NAMES = ("may", "march", "mar", "marc", "jan", "dec", "augu")


def date_links(tokens: Tokens) -> list[Link]:
    return [*_dates(tokens), *_date_parts(tokens), *_clocks(tokens), *_periods(tokens)]


def relative_times(tokens: Tokens) -> set[int]:
    """The words of "last year" and "the past 30 days", which depend on today's date."""
    return {position for each in tokens.periods if each.is_relative for position in range(each.start, each.end)}


def _periods(tokens: Tokens) -> Iterator[Link]:
    """Those that count from today, and those that count from the data's own first or last date."""
    for each in (it for it in tokens.periods if it.is_relative):
        yield Link(each.start, each.end, "date", sense="period", dates=(f"{each.first}/{each.last}",))
    for start in (n for n in range(len(tokens)) if tokens.before(n) in ("in", "during", "for", "over")):
        for words, sign in _LATEST.items():
            end = start + len(words)
            if tuple(tokens.words[start:end]) == words and tokens.at(end) in _UNITS and tokens.at(end + 1) != "of":
                yield Link(start, end + 1, "date", 0.1, sense="extreme", dimension=sign, unit=tokens.at(end))


def times_on_days(tokens: Tokens, links: list[Link]) -> Iterator[Link]:
    """In "since 18:00 on 2 March", the time belongs to the day."""
    for clock in (each for each in links if each.role == "clock" and tokens.at(each.end) == "on"):
        for day in (each for each in links if each.start == clock.end + 1 and each.dates):
            time = f"T{int(clock.number) // 3600:02}:{int(clock.number) % 3600 // 60:02}"
            if tokens.at(clock.start - 1) not in ("and", "to") and all(
                len(each) in (7, 10) and each[-3] == "-" for each in day.dates
            ):
                yield Link(clock.start, day.end, "date", -UNLIKELY, dates=tuple(each + time for each in day.dates))


def _dates(tokens: Tokens) -> Iterator[Link]:
    for place, readings in tokens.dates.items():
        yield Link(*place, "date", dates=tuple(map(_iso, readings)))


def _iso(moment: Moment) -> str:
    parts = zip("--T::", moment[1:], strict=True)
    year = "-" if moment.year is None else f"{moment.year:04}"
    return year + "".join(f"{mark}{part:02}" for mark, part in parts if part is not None)


def _date_parts(tokens: Tokens) -> Iterator[Link]:
    for start, word in enumerate(tokens.words):
        # In "May and June 2024", the year is May's too.
        year = _SHARED_YEAR.match(tokens.text, tokens.spans[start][1]) if word in _MONTHS else None
        if year:
            yield Link(start, start + 1, "date", dates=(f"{year[1]}-{_MONTHS[word]:02}",))
        if word in _MONTHS:
            yield Link(
                start,
                start + 1,
                "date",
                0.1 * (word in _ALSO_NAMES) + 0.5 * bool(year),
                sense="month",
                number=_MONTHS[word],
            )
        if singular(word) in _WEEKDAYS:
            yield Link(start, start + 1, "date", 0.1, sense="weekday", number=_WEEKDAYS[singular(word)])
        if singular(word) in ("weekend", "weekday"):
            yield Link(start, start + 1, "date", 0.1, sense=f"any {singular(word)}")
    for match in _QUARTER.finditer(tokens.text):
        if place := tokens.covering(*match.span()):
            number = int(match[1] or _QUARTERS.get(match[2][:3], 2 if match[3] == "half" else 4))
            yield Link(*place, "date", sense=match[3] or "quarter", number=number)


def _clocks(tokens: Tokens) -> Iterator[Link]:
    """The sense is the number of seconds that the time as written takes in."""
    for match in _CLOCK.finditer(tokens.text):
        hour, minute, second, fraction, half = *match.groups()[:4], match[5] or match[6]
        hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
        seconds = hours * 3600 + int(minute or 0) * 60 + int(second or 0)
        if place := tokens.covering(*match.span()):
            if fraction and not second:
                yield Link(*place, "clock", sense="0", number=seconds / 60 + float(fraction))
            else:
                width = "0" if fraction else "1" if second else "60"
                yield Link(*place, "clock", sense=width, number=seconds + float(fraction or 0))
    for start, word in enumerate(tokens.words):
        if word in ("noon", "midday"):
            yield Link(start, start + 1, "clock", UNLIKELY / 2, sense="60", number=43_200)
