"""How strongly a cell's words say that its row sums up others."""

import re

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.tables.table import Field

_LABEL = regex(
    r"""(?P<sure>(?:(?:grand|sub|overall)[- ]?totals?|(?:zwischen|gesamt|end)summe|gesamtergebnis|übertrag
            |(?:carried|brought)\ forward)(?![-\w]).*|.*\ (?:sub-?total|zwischensumme)|totals|summe|insgesamt|totals?:)
    |(?P<total>(?:total|sum|gesamt|gesamtbetrag|totale|totaal|totalt|σ|∑)(?:\ ?\(.*\))?):?
    |(?P<statistic>(?:average|avg|mean|median|min|max|minimum|maximum|count|std\.?\ ?dev|durchschnitt|mittelwert|ø)
        \.?(?:\ (?-i:[a-z(]).*)?|(?:average|avg)\.?\ .*|.*\ (?:average|avg)):?
    |(?P<maybe>(?:totals?|sum|summe|gesamt\w*|all|alle|overall)\b.*|.*\b(?:totals?|gesamt|summe|ergebnis|insgesamt)
        |(?:opening|closing|ending)\ balance|\w*saldo):?""",
    re.IGNORECASE | re.VERBOSE,
)
_HINT = regex(
    r"total|sum|gesamt|ergebnis|balance|saldo|übertrag|forward|all|av|me|m[ia][nx]|count|std|schnitt|mittel|[øσ∑]"
)
NONE, MAYBE, STATISTIC, TOTAL, SURE = range(5)
_STRENGTHS = {"maybe": MAYBE, "statistic": STATISTIC, "total": TOTAL, "sure": SURE}
_MAX_LABEL_LENGTH = 60


def is_total_label(text: str) -> bool:
    return label_strength(text) >= TOTAL


def label_strength(text: str) -> int:
    if len(text) > _MAX_LABEL_LENGTH or not _HINT.search(text.lower()):
        return NONE
    match = _LABEL.fullmatch(" ".join(text.split()).strip("*_=- "))
    return _STRENGTHS[match.lastgroup or ""] if match else NONE


def row_strengths(field: Field) -> NDArray[np.int8]:
    strengths = np.zeros(len(field.values) + 1, np.int8)
    texts = np.arange(len(field.values)) if field.kind == "text" else np.flatnonzero(np.isnan(field.numbers))
    strengths[texts] = [label_strength(field.values[index]) for index in texts.tolist()]
    return strengths[field.codes]
