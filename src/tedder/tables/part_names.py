"""What the names of files say about their being parts of one whole."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tedder.core.regex import regex
from tedder.store.source import UPLOAD, file_name

_MONTHS = """
jan|january|januar|jänner|janvier|enero|gennaio|januari|janeiro
feb|february|februar|février|fevrier|febrero|febbraio|februari|fevereiro
mar|march|märz|maerz|mär|mrz|mars|marzo|maart|março
apr|april|avril|abril|aprile
may|mai|mayo|maggio|mei|maio
jun|june|juni|juin|junio|giugno|junho
jul|july|juli|juillet|julio|luglio|julho
aug|august|août|aout|agosto|augustus
sep|sept|september|septembre|septiembre|settembre|setembro
oct|october|okt|oktober|octobre|octubre|ottobre|outubro
nov|november|novembre|noviembre|novembro
dec|december|dez|dezember|décembre|decembre|diciembre|dicembre|dezembro
""".split()
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split("|")}
_PERIOD_WORDS = {*_MONTH_NUMBERS, *"monday tuesday wednesday thursday friday saturday sunday".split()}
_SPANS = {"q", "h", "w", "fy", "kw", "wk", "week", "month", "quarter", "day"}
_COUNTING_WORDS = {*_SPANS, "t", "part", "page", "teil"}
_AFTER_NUMBERS = {"st", "nd", "rd", "th", "z", "am", "pm"}
_OLDER, _NEWER = "old|backup|bak|draft|alt", "final|new|neu|updated?|latest|corrected|revised|fixed"
_VERSION = regex(
    rf"(?<![a-z])(?:(?:v|ver|version|rev|draft)[ _.-]?\d+|(?:{_OLDER}|copy(?: of)?|kopie(?: von)?|final)(?![a-z]))"
    rf"|(?<=[ _.(-])(?:{_NEWER})(?=[\d _)-]*(?:\.|$))"
)
_ENDING = regex(
    r"\.(?:[ctp]sv|tab|xls[xmb]?|od[st]|(?:nd)?jsonl?|xml|parquet|txt|log|md|pdf|docx?|rtf|html?|gz|bz2|xz|zst|zip|7z|"
    r"rar|tar|tgz|numbers|jpe?g|png)(?![a-z])",
    re.IGNORECASE,
)
_DATA_ENDINGS = "csv tsv psv tab xls xlsx xlsm xlsb ods parquet json jsonl ndjson xml".split()
_COMPRESSED = regex(r"\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_ARCHIVE = regex(r"\.(?:zip|tar|tgz|tar\.\w+)$", re.IGNORECASE)
_OF_ANY_FILE = frozenset(
    """download export exported data report sheet book untitled query result results table file output dump all full
    complete combined merged total master alle gesamt mappe tabelle daten""".split()
)
_PIECE = regex(r"[^\W\d_]+|\d+")
_YEAR = regex(r"(?:19|20)\d\d")
_PACKED_DATE = regex(r"(?<!\d)((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?")

Period = tuple[int, ...]
"""The year, or 0 if there is none; then the month, week or quarter, the day and the time, as far as they are given."""


@lru_cache(maxsize=10_000)
def split_location(location: str) -> tuple[str, str]:
    """The folder and the name. Folders such as 2024/03 only file things by date, and count as part of the name."""
    *folders, name = location.replace("\\", "/").split("/")
    if len(folders) > 1 and _ARCHIVE.search(folders[-1]) and series_of(folders[-1]) == series_of(name):
        archive = folders.pop()  # It only wraps its file, as a compressed one does.
        name = name if numbers_of(name) or period_of(name) else f"{archive}/{name}"
    while len(folders) > 1 and folders[-1] and not lasting_words(folders[-1]):
        name = f"{folders.pop()}/{name}"
    return "/".join(folders), name


def place_of(location: str, fields: Iterable[str]) -> tuple[str, str]:
    """The folder and the name of a table's file. A chat has a folder for each channel, which is part of the name."""
    folder, name = split_location(location)
    if not is_channel(name, fields):
        return folder, name
    above, _, channel = folder.rpartition("/")
    return above, f"{channel}/{name}"


def is_channel(name: str, fields: Iterable[str]) -> bool:
    """Whether it is one day of a chat."""
    return bool(re.search(r"(?:^|/)\d{4}-\d\d-\d\d\.json$", name)) and {"type", "text"} <= set(fields)


@lru_cache(maxsize=10_000)
def lasting_words(name: str) -> tuple[str, ...]:
    """A name's words without its numbers, dates and months."""
    pieces = _pieces(name)
    return tuple(
        piece
        for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False)
        if not (piece.isdigit() or piece in _PERIOD_WORDS)
        and not (piece in _COUNTING_WORDS and after.isdigit())
        and not (piece in _AFTER_NUMBERS and before.isdigit())
    )


@lru_cache(maxsize=10_000)
def series_of(name: str) -> tuple[str, ...]:
    """What the parts, copies and versions of one whole have in their names, whatever their formats."""
    return tuple(dict.fromkeys(lasting_words(_unversioned(name))))


def are_kin(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two series open or close with the same word, as orders-uk and orders-us do."""
    return bool(one and other) and (one[0] == other[0] or one[-1] == other[-1])


def telling_words(series: tuple[str, ...]) -> tuple[str, ...]:
    """Without those that any file may be called, such as "export"."""
    return tuple(word for word in series if word not in _OF_ANY_FILE)


def without_compression(name: str) -> str:
    return _COMPRESSED.sub("", name)


def ending_of(name: str) -> str:
    """That of a rotated or compressed log is "log"."""
    endings = without_compression(name).rpartition("/")[2].lower().split(".")[1:]
    return next((found[0] for ending in reversed(endings) if (found := re.match(r"[a-z]+", ending))), "")


def is_data_file(name: str) -> bool:
    return ending_of(name) in _DATA_ENDINGS


def is_version(name: str) -> bool:
    """Such as budget_v2: it replaces another file, and does not add to it."""
    return bool(_VERSION.search(name.lower()))


def version_of(name: str) -> tuple[int, list[int]]:
    """Higher for what the name calls newer."""
    marks = " ".join(_VERSION.findall(name.lower()))
    rank = -1 if re.search(_OLDER, marks) else 1 if re.search(_NEWER, marks) else 0
    return rank, [int(number[:18]) for number in re.findall(r"\d+", marks)]


@lru_cache(maxsize=10_000)
def period_of(name: str) -> Period:
    """Empty if the name gives no date. Where 03-04-2024 could be either, the day is taken to come first."""
    pieces = _pieces(_PACKED_DATE.sub(r"\1-\2-\3-", _unversioned(name)))
    year = next((piece for piece in pieces if _YEAR.fullmatch(piece)), "")
    months = [_MONTH_NUMBERS[piece] for piece in pieces if piece in _MONTH_NUMBERS]
    numbers = [int(piece) for piece in pieces if piece.isdecimal() and len(piece) <= 2]
    if not (year or months or (numbers and _SPANS.intersection(pieces))):
        return ()
    if year and not months and len(numbers) == 2 and pieces[-1] == year and numbers[1] <= 12:
        numbers.reverse()
    return (int(year or 0), *months[-1:], *numbers)


def numbers_of(name: str) -> list[str]:
    """Those that count the parts of a series, and not its copies or versions."""
    return re.findall(r"\d+", _unversioned(name))


def order_of(name: str) -> tuple[Period, tuple[int, list[int]], list[tuple[int, str]]]:
    """By date, then by version, then by the numbers as they come."""
    pieces = [(int(piece[:18]), "") if piece.isdecimal() else (-1, piece) for piece in _pieces(_ENDING.sub("", name))]
    return period_of(name), version_of(name), pieces


def plain_name(header: str) -> str:
    """Equal for Unit Price, unit_price and unitPrice."""
    return re.sub(r"[\s_.:-]+", "", header.casefold())


def folder_name(folder: str) -> str:
    """Uploads lie in a folder that is named by an id, which tells a reader nothing."""
    return "uploads" if folder.startswith(UPLOAD) else file_name(folder)


def _unversioned(name: str) -> str:
    return re.sub(r"\(\d{1,2}\)", "", _VERSION.sub(" ", " ".join(_humps(_ENDING.sub("", name))).lower()))


def _pieces(name: str) -> list[str]:
    return _PIECE.findall(" ".join(_humps(name)).lower())


def _humps(name: str) -> list[str]:
    return re.split(r"(?<=[a-z])(?=[A-Z])", name)
