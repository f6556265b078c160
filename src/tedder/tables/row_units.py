"""The field that says, row by row, which currency or unit an amount is in."""

import re
from weakref import WeakKeyDictionary

from tedder.tables.table import Field, Table
from tedder.text.numbers import MIXED
from tedder.text.units import header_unit, is_known, is_money, plain_unit
from tedder.text.word_forms import name_words, singular

_CURRENCY_NAMES = frozenset("currency ccy curr cur wahrung waehrung devise moneda moeda valuta divisa".split())
_UNIT_NAMES = frozenset("unit uom measure einheit unite unidad unita eenheid".split())
_MONEY_NAMES = frozenset(
    """amount amt price cost value total subtotal fee charge revenue sale income expense spend salary wage pay paid net
    gross tax vat balance debit credit budget profit refund betrag preis kosten umsatz montant prix importe""".split()
)
_QUANTITY_NAMES = frozenset("quantity qty menge amount value weight volume result reading dose stock".split())
_UNITLESS_NAMES = frozenset("id no nr number code zip year age count rank population percent rating score".split())
_COUNTS = frozenset("quantity qty menge unit hour day night item".split())
_MOST_UNITS = 200

_units: WeakKeyDictionary[Field, list[str]] = WeakKeyDictionary()


def unit_field(table: Table, amount: Field) -> Field | None:
    """The nearest one that can belong to the amount."""
    fields = [each for each in table.fields if each.path == amount.path]
    if amount.kind != "number" or amount.unit or amount not in fields:
        return None
    place, words = fields.index(amount), _words(amount)
    # A unit more often follows its amount.
    others = sorted(fields, key=lambda each: (not words & _words(each), abs(fields.index(each) - place - 0.1)))
    return next((each for each in others if units_of(each) and _belongs(each, amount, fields)), None)


def units_of(field: Field) -> list[str]:
    """The unit that each value names, in one spelling. Empty if the field holds something else."""
    if field.kind != "text" or not 0 < len(field.values) <= _MOST_UNITS:
        return []
    if field not in _units:
        _units[field] = _read_units(field)
    return _units[field]


def _read_units(field: Field) -> list[str]:
    units = [plain_unit(value.upper() if is_money(value.upper()) else value) for value in field.values]
    known, words = sum(map(is_known, units)), _words(field)
    if words & _CURRENCY_NAMES or all(map(is_money, units)):
        return units
    if (words & _UNIT_NAMES and known * 3 >= len(units)) or (
        known == len(units)
        and max(map(len, units)) > 1
        and not any(map(str.isupper, units))
        and max(map(len, units)) < 4
    ):
        return [unit.lower() for unit in units]
    # The title of a sheet or section may name it.
    named = [header_unit(re.sub(r"\W*\d{4}\W*$", "", value)) for value in field.values]
    return named if field.named_by == "meaning" and all(named) else []


def _belongs(units: Field, amount: Field, fields: list[Field]) -> bool:
    is_currency = bool(_words(units) & _CURRENCY_NAMES) or is_money(units_of(units)[0])
    names, unlike = (_MONEY_NAMES, _UNITLESS_NAMES | _COUNTS) if is_currency else (_QUANTITY_NAMES, _UNITLESS_NAMES)
    words = _words(amount)
    if units.named_by == "meaning" and units.name.endswith(("currency", "unit")):  # It was taken from the amounts.
        return (amount.doubt or "").startswith(MIXED)
    if words & names and not words & {"id", "count", "number"}:
        return True
    if words & unlike or (not is_currency and words & _MONEY_NAMES):
        return False
    numbers = [each for each in fields if each.kind == "number" and not each.unit and not _words(each) & unlike]
    is_beside = abs(fields.index(units) - fields.index(amount)) == 1
    return is_beside or not any(_words(each) & names for each in numbers)


def _words(field: Field) -> set[str]:
    return set(map(singular, name_words(field.name)))
