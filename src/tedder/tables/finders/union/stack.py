"""Put the rows of like tables under each other."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tedder.tables.field_types import distinct, field_from_codes, fold
from tedder.tables.finders.union.columns import Column
from tedder.tables.table import MISSING, Field, Integers, Table, Units
from tedder.text.column import Numbers


def stack(name: str, parts: list[Table], columns: list[Column]) -> Table:
    sizes = [len(part) for part in parts]
    units = Units(
        [text for part in parts for text in part.units.texts],
        np.concatenate([part.units.pages for part in parts]),
        np.concatenate([part.units.lines for part in parts]),
        np.concatenate([part.units.fit for part in parts]),
        np.repeat(np.arange(len(parts), dtype=np.int32), sizes),
    )
    fields = [_stack_field(column, sizes) for column in columns]
    seen: Counter[str] = Counter()
    for field in fields:
        seen[field.name] += 1
        field.name += f" {seen[field.name]}" if seen[field.name] > 1 else ""
    constants: Counter[str] = Counter()
    for part in parts:
        constants.update(part.constants)
    about = [title for title in parts[0].about if all(title in part.about for part in parts)]
    left_out = [row for part in parts for row in part.left_out]
    sources = [part.sources[0] for part in parts]
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    return Table(name, parts[0].layout, fields, units, about, dict(constants), left_out, sources=sources, notes=notes)


def _stack_field(column: Column, sizes: list[int]) -> Field:
    """Typed anew, since one part's 25/03 settles what 04/03 means in another."""
    own = [field for field in column if field]
    values: list[str] = []
    codes = []
    for field, size in zip(column, sizes, strict=True):
        codes.append(
            np.where(field.codes == MISSING, MISSING, field.codes + len(values)) if field else np.full(size, MISSING)
        )
        values += field.values if field else []
    rows: Integers = np.concatenate(codes).astype(np.int32)
    names = Counter(field.name for field in own)
    first = max(own, key=lambda field: (field.named_by != "nothing", names[field.name], len(field.codes)))
    cues = dict.fromkeys(cue for field in (first, *own) for cue in field.cues)
    former = dict.fromkeys(field.name for field in own if field.named_by == "header" and field.name != first.name)
    whole = field_from_codes(first.name, rows, values, named_by=first.named_by, cues=cues)
    filled = [field for field in own if field.values]
    if len({field.kind for field in filled}) == 1 and filled[0].kind != "text":
        whole = _reconciled(whole, filled, rows, values)
    whole.aliases = list(former)
    return whole


def _reconciled(whole: Field, parts: list[Field], rows: Integers, values: list[str]) -> Field:
    """A part was read with what its file showed, such as a unit in the header or semicolons between cells."""
    units = {field.unit for field in parts if field.unit}
    numbers = np.concatenate([field.numbers for field in parts])
    doubts = [field.doubt for field in parts if field.doubt]
    agrees = whole.kind == parts[0].kind and np.array_equal(whole.row_numbers(), np.append(numbers, np.nan)[rows], True)
    is_settled = whole.kind == parts[0].kind and not whole.doubt and len(doubts) < len(parts)
    if not doubts and not (agrees and not whole.doubt):
        whole = _as_parts_read_it(whole, parts[0], rows, values, numbers)
    elif doubts and not is_settled:
        whole.doubt = whole.doubt or doubts[0]
    if len(units) > 1:
        whole.doubt = whole.doubt or f"the files give it in different units ({', '.join(sorted(units))})"
    whole.unit = whole.unit or (units.pop() if len(units) == 1 else "")
    return whole


def _as_parts_read_it(whole: Field, first: Field, rows: Integers, values: list[str], numbers: Numbers) -> Field:
    keys = (number if number == number else fold(value) for value, number in zip(values, numbers.tolist(), strict=True))
    firsts, merged = distinct(keys, len(values))
    codes = np.append(merged, MISSING).astype(np.int32)[rows]
    texts = [values[n] for n in firsts.tolist()]
    return replace(first, name=whole.name, cues=whole.cues, codes=codes, values=texts, numbers=numbers[firsts])
