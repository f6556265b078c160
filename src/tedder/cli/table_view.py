"""Tables as people read them."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from tedder.cli.output import counted, say, say_indented, say_table, short
from tedder.core.figures import figure_style
from tedder.core.places import placed

if TYPE_CHECKING:
    from tedder.core.answer import ResultTable
    from tedder.tables.annotations import Definition
    from tedder.tables.export import Rows
    from tedder.tables.overview import FieldOverview, TableOverview

SHOWN_IN_FULL = 3
EXAMPLES_SHOWN = 5
WIDEST_CELL = 50
ROWS_SHOWN = 50
_BASES = {"user": "a user said so", "name": "by name and values", "values": "by values", "guess": "a guess"}
_NAMED_BY = {"meaning": " (guessed)", "nothing": " (unnamed)"}


def say_overviews(tables: list["TableOverview"], in_full: bool) -> None:
    if not tables:
        say("No tables. They are found in spreadsheets, logs, lists of like entries and folders of like files.")
    elif in_full or len(tables) <= SHOWN_IN_FULL:
        for n, table in enumerate(tables):
            if n:
                say()
            say_overview(table)
    else:
        rows = [
            (t.id, f"{t.rows:,}", f"{t.fit:,}", t.key or "", _sources(t), _clipped(", ".join(f.name for f in t.fields)))
            for t in tables
        ]
        say_table(("table", "rows", "fit", "key", "from", "fields"), rows)
        _say_relations(tables)
        say("`tedder tables TABLE` shows one in full.", dim=True)


def say_overview(table: "TableOverview") -> None:
    fit = "all fit" if table.fit == table.rows else f"{table.fit:,} fit"
    key = f"; key {table.key}" if table.key else ""
    say(f"{table.id}: {counted(table.rows, 'row')} ({table.layout}), {fit}; from {_sources(table)}{key}", fg="cyan")
    say_table(("field", "kind", "distinct", "missing", "commonest values"), [_field_row(each) for each in table.fields])
    _say_relations([table])
    doubts = [f"Rows may be missing, because {table.doubt}."] if table.doubt else []
    for field in table.fields:
        doubts += [f"{field.name} may be misread, because {field.doubt}."] if field.doubt else []
        doubts += [f"{field.name} is no {field.kind} in {counted(field.unread, 'row')}."] if field.unread else []
    for doubt in (*doubts, *table.notes):
        say(doubt, fg="yellow")
    _say_examples("Not read in full", table.unfit, table.rows - table.fit)
    _say_examples("Left out, as no records", table.left_out, len(table.left_out))
    if any(field.named_by in _NAMED_BY for field in table.fields):
        say(f"To name a field: tedder rename {table.id} FIELD NEW-NAME", dim=True)


def _say_relations(tables: list["TableOverview"]) -> None:
    links = [
        (f"{table.id}.{each.field}", f"{each.target}.{each.key}", _BASES[each.basis], f"{each.unmatched:,}")
        for table in tables
        for each in table.links
    ]
    if links:
        say()
        say_table(("link", "points at", "why", "unmatched rows"), links)
        say("To correct one: tedder link TABLE FIELD TARGET [KEY], or --remove", dim=True)
    if definitions := [each for table in tables for each in table.definitions]:
        say()
        say_definitions(definitions)


def say_definitions(definitions: list["Definition"]) -> None:
    if definitions:
        say_table(("term", "means", "table", "by"), [(it.term, it.meaning, it.table, it.user) for it in definitions])
    else:
        say('No definitions. To give one: tedder define revenue "price times quantity"')


def say_result(table: "ResultTable", marks: list[str]) -> None:
    """Figures stand to the right, with as many decimals in each row. ``marks`` are the rows' citations."""
    rows, columns = table.rows[:ROWS_SHOWN], []
    for n, heading in enumerate(table.headings()):
        cells = [row[n] for row in rows]
        is_figures = all(not isinstance(each, str) for each in cells)
        texts = [heading, *(_figures(cells, heading) if is_figures else map(_one_line, cells))]
        columns.append([each.rjust(max(map(len, texts))) for each in texts] if is_figures else texts)
    header, *others = zip(*columns, ["", *(marks + [""] * len(rows))[: len(rows)]], strict=True)
    say_table(header, others)
    if len(table.rows) > ROWS_SHOWN:
        say(f'and {len(table.rows) - ROWS_SHOWN:,} more. In a chat, "export that" saves them.', dim=True)


def _figures(cells: Sequence[object], heading: str) -> list[str]:
    places, has_separators = figure_style(heading, cells)
    comma = "," if has_separators else ""
    return ["" if each is None else f"{each:{comma}.{places}f}" for each in cells]


def say_rows(found: "Rows", places: list[str] | None) -> None:
    """A row's source, page and line are given as one place, and its text only where fields do not say it."""
    if places is None:
        say_table(found.columns, [[_one_line(cell) for cell in row] for row in found.rows])
    else:
        shorter = cache(lambda source: short(str(source)))
        rows = []
        for (*cells, source, _, _, text), where in zip(found.rows, places, strict=True):
            is_bare = sum(cell is not None for cell in cells) < 2
            told = [placed(shorter(source), where), _one_line(text) if is_bare else ""]
            rows.append([*(_clipped(_one_line(cell)) for cell in cells), *told])
        say_table([*found.columns[:-4], "place", "text" if any(row[-1] for row in rows) else ""], rows)
    say(f"{counted(len(found), 'row')}.", dim=True)


def _field_row(field: "FieldOverview") -> tuple[str, ...]:
    name = _one_line(field.name) + _NAMED_BY.get(field.named_by, "")
    kind = f"{field.kind} ({field.unit})" if field.unit else field.kind
    return name, kind, f"{field.distinct:,}", f"{field.missing:,}", _clipped(_one_line(" | ".join(field.samples)))


def _say_examples(label: str, texts: list[str], count: int) -> None:
    if count:
        say(f"{label}: {count:,}" + (", such as" if count > EXAMPLES_SHOWN else ""))
        for text in texts[:EXAMPLES_SHOWN]:
            say_indented(_clipped(text, 200))


def _sources(table: "TableOverview") -> str:
    return short(table.sources[0]) + (f" and {len(table.sources) - 1:,} more" if len(table.sources) > 1 else "")


def _one_line(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())


def _clipped(text: str, width: int = WIDEST_CELL) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."
