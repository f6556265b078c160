"""The rows of an account that say how it stood, and are no entries."""

import re

import numpy as np

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.tables.finders.drawn.totals import digits_matched
from tedder.tables.table import Balance, Field, Mask
from tedder.text.dates import find_dates

_WHEN = "opening|closing|beginning|starting|start|ending|end|initial|final|previous|prior|new|old|statement|daily"
_BALANCE = regex(
    rf"""(?:(?:{_WHEN})(?:\ \w+){{0,2}}\ (?:bal|balance|stock|inventory)
        |bal(?:ance)?\.?\ (?:(?:brought|carried)\ \w+|forward|fwd|[bc]/?[fd])
        |balance\ (?:as\ )?(?:at|on|of|from)\ (?:\d|\w+\ \d|(?:the\ )?(?:{_WHEN}|last|close)\b).*
        |(?:anfangs|end|schluss|eröffnungs|start|abschluss|tages|begin|eind)(?:saldo|bestand|kontostand)
        |(?:alter|neuer)\ (?:saldo|kontostand)|saldovortrag|kontostand
        |(?:solde|saldo)\ (?:initial|inicial|iniziale|final|finale|anterior|précédent|d.ouverture|de\ clôture)
        |(?:ancien|nouveau)\ solde|[io]ngående\ saldo|utgående\ saldo|期[初末]余额)
    (?:\W+(?:as|at|on|of|for|per|am|vom|zum|au|al|[bc]/?[fd]|brought|carried|\d)\b.*|\W+\d.*|\W*|\ \(.*\))""",
    re.IGNORECASE | re.VERBOSE,
)
_HINT = regex(r"bal|stock|inventory|sald|stand|solde|余额")
_LONGEST = 80


def find_balances(fields: list[Field]) -> tuple[Mask, Mask]:
    """The rows that are balances, and those that may be."""
    count = len(fields[0].codes)
    found, unsure = np.zeros(count, bool), np.zeros(count, bool)
    amounts = [field for field in fields if field.kind == "number"]
    for field in (each for each in fields if each.kind in ("text", "date") and amounts):
        if _HINT.search("\n".join(field.values).lower()):
            found |= np.array([*map(_is_balance, field.values), False])[field.codes]
    # A list of nothing but balances has them for its records.
    if found.any() or count < 5:
        return found & (not found.all() and found.sum() <= 2 * (~found).sum()), unsure
    # In any language, the last row may be the first and all entries.
    for numbers in (field.row_numbers() for field in amounts if (field.numbers < 0).any()):
        for end, rest in ((numbers[-1:], numbers[:-1]), (numbers[:1], numbers[1:])):
            digits = digits_matched(end[None], np.nansum(rest, keepdims=True), 0)[0]
            if digits > 3 and _share_a_word(fields):
                found[[0, -1]] = True
            unsure[-1] |= digits > 3 and len(rest) and end[0] == numbers[-1]
    return found, unsure


def stated_balances(fields: list[Field], rows: dict[int, Row]) -> list[Balance]:
    """Those of these rows that have one figure, or one in a column of balances."""
    amounts = [(field, field.row_numbers()) for field in fields if field.kind == "number"]
    stated = []
    for index, row in rows.items():
        known = [(field, float(numbers[index])) for field, numbers in amounts if not np.isnan(numbers[index])]
        figures = {figure for field, figure in known if _HINT.search(field.name.lower())} or {it for _, it in known}
        if len(figures) == 1:
            stated.append((" ".join(row.cells), figures.pop(), row.text, row.page, row.line))
    return stated


def _is_balance(text: str) -> bool:
    if len(text) > _LONGEST or not _HINT.search(text.lower()):
        return False
    text = " ".join(text.split()).strip("*_=- ")
    dates = find_dates(text)
    return bool(_BALANCE.fullmatch(text) or (dates and _BALANCE.fullmatch(text[: dates[0].start])))


def _share_a_word(fields: list[Field]) -> bool:
    """Whether the first and the last row have a word that no other row has."""
    for field in (each for each in fields if each.kind == "text"):
        first, last = (set(re.findall(r"[^\W\d]{4,}", (field.text_at(row) or "").lower())) for row in (0, -1))
        if any(sum(word in value.lower() for value in field.values) <= 2 for word in first & last):
            return True
    return False
