"""Headings that no markup announces: dates over entries, chapter titles, lines in capitals."""

import re

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Paragraph

MAX_TITLE_LENGTH = 80
MAX_HEADING_LENGTH = 300
"""Longer text is a paragraph, even where markup calls it a heading."""
MAX_DATE_LENGTH = 56
UNPLACED = 0
"""The level of a heading whose depth ``place_headings`` has yet to work out."""

_MONTH = (
    r"(?:jan(?:uary?)?|jänner|feb(?:ruary?)?|mar(?:ch)?|m(?:ä|ae)rz?|mrz|apr(?:il)?|ma[iy]|jun[ei]?|jul[iy]?"
    r"|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|sonnabend|mo|di|mi|do|fr|sa|so)\.?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th|\.)?"
_DATE = regex(
    rf"""(?:{_WEEKDAY},?\ (?:the\ |den\ |der\ )?)?
    (?: \d{{4}}([-/.])[01]?\d\1[0-3]?\d
      | [0-3]?\d([-/])[0-3]?\d\2(?:\d\d){{1,2}}
      | [0-3]?\d\.\ ?[01]?\d\.\ ?\d{{4}} | [0-3]\d\.[01]\d\.\d\d
      | {_DAY}[ -]?(?:of\ )?{_MONTH}(?:,?[ -]\d{{4}}|-\d\d)?
      | {_MONTH}\ (?:the\ )?{_DAY}(?:,?\ \d{{4}})?
      | {_MONTH},?\ \d{{4}} )
    (?:,?\ \(?{_WEEKDAY}\)?)?
    (?:(?:,?\ (?:at\ |um\ |[-–]\ )?|T)\d\d?:\d\d(?::\d\d)?(?:\ ?(?:[ap]m|uhr|z))?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT = regex("[0-9]")
_ORDINALS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    "|(?:twen|thir|for|fif|six)ty(?:-[a-z]+)?|first|second|third|fourth|fifth|last"
    "|eins|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn"
)
_DIVISION = regex(
    rf"""(?:(?P<large>book|part|volume|act|buch|teil|band|akt)
        |chapter|section|scene|appendix|article|letter|canto|kapitel|abschnitt|szene|anhang|artikel|§)
        \ +(?:\d+[a-z]?|(?-i:[IVXLC]+|[A-Z])|{_ORDINALS})
        (?:\.?|(?:[.:]|\ ?[-–—]+)\ ?\S.*|\ +(?-i:[A-ZÄÖÜ]).*[^.])
    | (?:\d+\.|[a-zäöü]+te[sr])\ (?:(?P<large_german>buch|teil|band|akt)|kapitel|abschnitt)(?:[.:].*)?
    | (?:(?:first|second)\ )?(?:prologue|epilogue)
    | preface|foreword|introduction|vorwort|einleitung|nachwort""",
    re.IGNORECASE | re.VERBOSE,
)
_CAPITALS = regex(r"(?:\d[\d.]* +)?[A-ZÄÖÜ][A-ZÄÖÜ]{2}[A-ZÄÖÜ\d ,&'’/()-]*[A-ZÄÖÜ\d)]")
_NUMBERED = regex(r"(\d\d?(?:\.\d\d?)+)\.? +[A-ZÄÖÜ][^\t]*[^\W\d]")


def date_title(line: str) -> str | None:
    """The date, if the line holds nothing else but emphasis and punctuation."""
    if len(line) > MAX_DATE_LENGTH:
        return None
    date = line.strip(" \t*_=[]:.")
    return date if _DIGIT.search(date) and _DATE.fullmatch(date.replace("\xa0", " ")) else None


def title_level(line: str) -> int | None:
    """The level of a line of plain text that stands alone, if it reads as a title."""
    if len(line) > MAX_TITLE_LENGTH or not (line[:1].isalnum() or line.startswith("§")):
        return None
    if division := _DIVISION.fullmatch(line):
        if line[0].islower() or line.endswith((",", ";", ":", '"')):
            return None
        return 1 if division["large"] or division["large_german"] else 2
    if _CAPITALS.fullmatch(line):
        return 3
    if numbered := _NUMBERED.fullmatch(line):
        return 3 + numbered[1].count(".")
    return None


def place_headings(blocks: list[Block]) -> list[Block]:
    """Put each unplaced heading one level under the last real one. With nothing under it, it is text."""
    level, is_settled = 1, False
    for index, heading in [(index, block) for index, block in enumerate(blocks) if type(block) is Heading]:
        if heading.level != UNPLACED:
            # A heading inside an entry must not take in the next entry.
            if not is_settled or heading.level <= level:
                level, is_settled = heading.level + 1, False
            continue
        following = blocks[index + 1] if index + 1 < len(blocks) else None
        if following is None or (isinstance(following, Heading) and following.level <= level):
            blocks[index] = Paragraph(heading.text, heading.page, heading.line)
        else:
            heading.level, is_settled = level, True
    return blocks
