"""What the names of files say about their being parts of one whole."""

import re

from tedder.store.source import UPLOAD, file_name

_MONTHS = (
    "jan|january|januar feb|february|februar mar|march|märz|maerz apr|april may|mai jun|june|juni jul|july|juli "
    "aug|august sep|sept|september oct|october|okt|oktober nov|november dec|december|dez|dezember"
).split()
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split("|")}
_PERIOD_WORDS = {*_MONTH_NUMBERS, *"monday tuesday wednesday thursday friday saturday sunday".split()}
_COUNTING_WORDS = {"q", "h", "w", "t", "fy", "kw", "week", "part", "page"}
_VERSION = re.compile(
    r"(?<![a-z])(?:v|ver|version|rev|draft)[ _.-]?\d|(?<![a-z])(?:old|backup|bak|draft|copy|final)(?![a-z])"
)
_PIECE = re.compile(r"[^\W\d_]+|\d+")


def split_location(location: str) -> tuple[str, str]:
    """The folder and the name. Folders such as 2024/03 only file things by date, and count as part of the name."""
    *folders, name = location.replace("\\", "/").split("/")
    while len(folders) > 1 and folders[-1] and not lasting_words(folders[-1]):
        name = f"{folders.pop()}/{name}"
    return "/".join(folders), name


def lasting_words(name: str) -> tuple[str, ...]:
    """A name's words without its numbers, dates and months."""
    pieces = _PIECE.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return tuple(
        piece
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False)
        if not (piece.isdigit() or piece in _PERIOD_WORDS or (piece in _COUNTING_WORDS and following.isdigit()))
    )


def is_version(name: str) -> bool:
    """Such as budget_v2: it replaces another file, and does not add to it."""
    return bool(_VERSION.search(name.lower()))


def order_of(name: str) -> tuple[list[int], list[tuple[int, str]]]:
    """By year, then by the other numbers and months as they come."""
    pieces = _PIECE.findall(name.lower())
    years = [int(piece) for piece in pieces if re.fullmatch(r"(?:19|20)\d\d", piece)]
    numbers = (int(piece[:18]) if piece.isdecimal() else _MONTH_NUMBERS.get(piece) for piece in pieces)
    return years, [(-1, piece) if n is None else (n, "") for piece, n in zip(pieces, numbers, strict=True)]


def folder_name(folder: str) -> str:
    """Uploads lie in a folder that is named by an id, which tells a reader nothing."""
    return "uploads" if folder.startswith(UPLOAD) else file_name(folder)
