"""Sort tables into those that may be parts of one whole."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from tedder.tables.field_types import fold
from tedder.tables.finders.union.columns import has_header, match_fields
from tedder.tables.labels import is_keyish, is_unique
from tedder.tables.part_names import (
    are_kin,
    is_channel,
    is_data_file,
    period_of,
    place_of,
    plain_name,
    series_of,
    telling_words,
)
from tedder.tables.table import Field, Table

_MANY = 4
"""This many like tables in a folder are one, whatever their files are called."""
_CONTRASTS = frozenset("budget actual actuals forecast plan planned target before after train test soll ist".split())
_TABULAR = ("table", "json")


def file_of(table: Table) -> str:
    return place_of(table.sources[0], _names(table))[1]


def is_chat(table: Table) -> bool:
    return is_channel(file_of(table), _names(table))


def series(table: Table) -> tuple[str, ...]:
    return series_of(file_of(table))


def shelves(tables: list[Table]) -> list[list[Table]]:
    """Those of one folder and layout that have the same place in their files, such as a sheet's name."""
    own = [table for table in tables if len(table.sources) == 1 and len(table)]
    # The sheet's name shows only where a workbook has a second table.
    alone = {(series(table), _names(table)) for table in own if not _sheet(table)}
    in_file = Counter((table.sources[0], _names(table)) for table in own)
    found: dict[Hashable, list[Table]] = defaultdict(list)
    for table in own:
        goes_on = (series(table), _names(table)) in alone and in_file[table.sources[0], _names(table)] == 1
        layout = "table" if table.layout in _TABULAR else table.layout
        found[place_of(table.sources[0], _names(table))[0], layout, () if goes_on else _sheet(table)].append(table)
    return list(found.values())


def families(shelf: list[Table]) -> list[list[Table]]:
    """Like tables, with those of their series that have much the same columns."""
    kinds: list[list[Table]] = []
    for table in sorted(shelf, key=lambda table: (not has_header(table), -len(table))):
        if kind := next((kind for kind in kinds if _belongs(table, kind)), None):
            kind.append(table)
        else:
            kinds.append([table])
    # Of two like tables in one file, it cannot be told which goes on in the next.
    found = (own for kind in kinds for own in ([kind] if _are_of_different_files(kind) else by_series(kind)))
    return list(filter(_are_of_different_files, found))


def are_one_whatever_their_names(each_series: list[list[Table]]) -> bool:
    first = each_series[0][0]
    return len(each_series) == 1 or is_chat(first) or (len(each_series) >= _MANY and has_header(first))


def are_named_alike(one: Table, other: Table) -> bool:
    """Whether nothing in their names tells them apart, as with orders, orders-all and download."""
    first, second = telling_words(series(one)), telling_words(series(other))
    return (first == second or not (first and second)) and _is_data(one) and has_header(one)


def may_be_regions(one: Table, other: Table) -> bool:
    """Such as orders-uk and orders-us. But a budget and its actuals say two things of the same items."""
    if not (are_kin(series(one), series(other)) and _is_data(one) and has_header(one)):
        return False
    is_contrast = not _CONTRASTS.isdisjoint({*series(one)} ^ {*series(other)})
    return not is_contrast and not any(_list_the_same(*column) for column in match_fields([one, other]))


def by_series(tables: list[Table]) -> list[list[Table]]:
    found: dict[Hashable, list[Table]] = defaultdict(list)
    for table in tables:
        found[series(table)].append(table)
    return list(found.values())


def may_go_on_in(table: Table, other: Table) -> bool:
    """Whether two tables of a shelf are named as parts are, and have something in common."""
    one, two = period_of(file_of(table)), period_of(file_of(other))
    is_related = bool(one and two and one != two and (series(table) or _names(table) & _names(other)))
    return is_related and series(table) == series(other) and _is_data(table)


def _sheet(table: Table) -> tuple[str, ...]:
    """The words that tell the table from others of its file."""
    return tuple(word for word in series_of(table.name) if word not in series(table))


def _names(table: Table) -> frozenset[str]:
    return frozenset(plain_name(field.name) for field in table.fields)


def _is_data(table: Table) -> bool:
    return table.layout != "table" or is_data_file(file_of(table))


def _belongs(table: Table, kind: list[Table]) -> bool:
    if _are_alike(kind[0], table):
        return True
    model = next((other for other in kind if series(other) == series(table)), None)
    return model is not None and model.sources != table.sources and _continues(model, table)


def _are_alike(one: Table, other: Table) -> bool:
    names, others = _names(one), _names(other)
    if is_chat(one) and is_chat(other):
        return True
    if one.layout == "log":
        return _prefix(one) == _prefix(other)
    if one.layout == "prose":
        columns = match_fields([one, other])
        shared = one.constants.keys() & other.constants.keys()
        is_worded_alike = 2 * len(shared) >= min(len(one.constants), len(other.constants))
        return is_worded_alike and sum(map(all, columns)) >= 0.6 * len(columns)
    # A key may be optional, but a column is there or not.
    is_drawn = "table" in (one.layout, other.layout)
    return names == others or (not is_drawn and len(names & others) >= 0.6 * len(names | others))


def _continues(model: Table, table: Table) -> bool:
    """Whether a file of the same series has much the same columns, though some were added, dropped or renamed."""
    if model.layout == "log":
        return "time" in _prefix(model) & _prefix(table) and ("sender" in _prefix(model)) == (
            "sender" in _prefix(table)
        )
    if model.layout == "prose" or not _is_data(model):
        return False
    sizes = len(model.fields), len(table.fields)
    named, matched = len(_names(model) & _names(table)), sum(map(all, match_fields([model, table])))
    is_dated = bool(period_of(file_of(model)) and period_of(file_of(table)))
    if not (is_dated or series(table)):
        return model.layout == "json" and named >= 0.9 * min(sizes)
    if matched == max(sizes) and ((is_dated and bool(series(table))) or not has_header(table)):
        return True
    is_wide_enough = model.layout == "json" or 2 * matched >= max(sizes)
    return 2 * named >= min(sizes) and matched >= 0.6 * min(sizes) and matched > 1 and is_wide_enough


def _prefix(table: Table) -> set[str]:
    return {field.name for field in table.fields} & {"time", "level", "process", "component", "sender", "user agent"}


def _are_of_different_files(tables: list[Table]) -> bool:
    return len({table.sources[0] for table in tables}) == len(tables)


def _list_the_same(one: Field | None, other: Field | None) -> bool:
    if not (one and other and one.kind == "text" and is_keyish(one) and is_unique(one) and is_unique(other)):
        return False
    return len(set(map(fold, one.values)) & set(map(fold, other.values))) >= max(2, 0.8 * len(one.values))
