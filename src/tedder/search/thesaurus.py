"""Workplace terms that go by several names. The small models know few of these."""

import re
from collections.abc import Callable

from tedder.core.regex import regex

# One thing a line, its full name first.
_NAMES = """
    paid time off, PTO, vacation, annual leave, paid leave
    work from home, WFH, remote work
    out of office, OOO
    human resources, HR
    full-time equivalent, FTE
    chief executive officer, CEO
    chief financial officer, CFO
    chief operating officer, COO
    chief technology officer, CTO
    non-disclosure agreement, NDA
    service level agreement, SLA
    terms and conditions, T&C, T&Cs
    frequently asked questions, FAQ
    key performance indicator, KPI
    estimated time of arrival, ETA
    quality assurance, QA
    two-factor authentication, 2FA, MFA, multi-factor authentication
    single sign-on, SSO
    value added tax, VAT
    United States, US, USA, U.S.
    United Kingdom, UK, U.K.
    European Union, EU
    first quarter, Q1
    second quarter, Q2
    third quarter, Q3
    fourth quarter, Q4
    year over year, YoY
    year to date, YTD
    research and development, R&D
    mergers and acquisitions, M&A
    return on investment, ROI
"""
_LINES = [line.strip().split(", ") for line in _NAMES.strip().split("\n")]
_RELATED = {name: names for names in _LINES for name in names}
_BY_LETTERS = {name.casefold(): related for name, related in _RELATED.items()}
# Two capitals may be a word in lower case: "us", "hr".
_KNOWN = regex(
    r"(?<![\w&])("
    + "|".join(
        re.escape(name) if len(name) == 2 and name.isalpha() else f"(?i:{re.escape(name)})"
        for name in sorted(_RELATED, key=len, reverse=True)
    )
    + r")s?(?![^\W\d]|&)"
)


def spelt_out(text: str, is_known: Callable[[str], bool]) -> str:
    """The text with the abbreviations in full that the files do not use."""

    def in_full(match: re.Match[str]) -> str:
        name = _BY_LETTERS.get(match[0].casefold(), [""])[0]
        is_short = " " in name and len(match[0]) <= 5 and not text[match.end() :][:1].isdigit()
        return name if is_short and not is_known(match[0]) else match[0]

    return _KNOWN.sub(in_full, text)


def other_names(text: str) -> list[str]:
    """The other names of each known term in the text."""
    used = dict.fromkeys(match[1].casefold() for match in _KNOWN.finditer(text))
    return [name for found in used for name in _BY_LETTERS.get(found, ()) if name.casefold() not in used]
