"""Read a file that is too short to show a table, such as a day with one record, by the example of a longer one."""

import re
from dataclasses import replace

import numpy as np

from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.documents.nested import placed_parts
from tedder.tables.finders import json_records, keyed, logs, prose
from tedder.tables.part_names import plain_name
from tedder.tables.table import Table

_EXAMPLES = 200
_FINDERS = {"log": logs.find_any, "blocks": keyed.find, "prose": prose.find}


def read_short(model: Table, model_blocks: list[Block], files: dict[str, list[Block]]) -> dict[str, Table | None]:
    """By location, the rows of each file that is like the model, or None if it plainly has none.

    ``model_blocks`` are those of the model's file, if it is small enough for them to be kept.
    """
    found: dict[str, Table | None] = {place: None for place, blocks in files.items() if _has_no_rows(model, blocks)}
    files = {place: blocks for place, blocks in files.items() if place not in found}
    if model.layout == "json" and not model.about:
        found |= {place: table for place, blocks in files.items() if (table := _one_record(model, blocks))}
    elif model.layout in _FINDERS and files:
        found |= _after(model, model_blocks if model.layout != "log" and model_blocks else _examples(model), files)
    for place, table in found.items():
        if table:
            table.name, table.sources = model.name, [place]
    return found


def _has_no_rows(model: Table, blocks: list[Block]) -> bool:
    """It has only a header, an empty list or comments."""
    if model.layout == "json":
        return bool(model.about) and json_records.lone_record(blocks) is not None
    parts = (part for part in placed_parts(blocks) if not isinstance(part, Heading))
    lines = [line for part in parts for line in part.text.split("\n") if line.strip()]
    if model.layout == "log":
        return bool(lines) and all(line.startswith("#") for line in lines)
    header = "".join(re.findall(r"\w", plain_name("".join(field.name for field in model.fields))))
    return len(lines) == 1 and header.startswith("".join(re.findall(r"\w", plain_name(lines[0]))) or " ")


def _one_record(model: Table, blocks: list[Block]) -> Table | None:
    table = json_records.lone_record(blocks)
    names, known = ({field.name for field in each.fields} for each in (table or model, model))
    return table if 2 * len(names & known) > min(len(names), len(known)) else None


def _examples(model: Table) -> list[Block]:
    header = model.left_out[:1] if model.layout == "log" else []
    gap = "\n" if model.layout == "log" else "\n\n"
    text = gap.join([*header, *model.units.texts[:_EXAMPLES]])
    if model.layout != "prose":
        return [Lines(text, line=1)]
    date = next((field for field in model.fields if field.name == "date"), None)
    blocks: list[Block] = []
    for row, entry in enumerate(model.units.texts[:_EXAMPLES]):
        day = date.text_at(row) if date else None
        blocks += [*([Heading(day, 1, line=1)] if day and day not in entry else []), Paragraph(entry, line=1)]
    return blocks


def _after(model: Table, examples: list[Block], files: dict[str, list[Block]]) -> dict[str, Table]:
    """The files are read as if they followed the examples. Their lines are numbered on, to tell their rows apart."""
    blocks, starts = list(examples), {}
    end = _last_line(examples)
    for place, own in files.items():
        texts = [block for block in own if isinstance(block, Heading | Paragraph | Lines) and block.line]
        if own and len(texts) == len(own):
            blocks += [replace(block, line=(block.line or 0) + end) for block in texts]
            starts[place] = end, (end := end + _last_line(own))
    tables, _ = _FINDERS[model.layout](blocks, "parts.log" if model.layout == "log" else "parts.txt")
    found = {}
    for place, (start, end) in starts.items() if tables else ():
        rows = np.flatnonzero((tables[0].units.lines > start) & (tables[0].units.lines <= end))
        if tables[0].units.fit[rows].any():
            found[place] = table = replace(tables[0].only(rows), left_out=[], notes=[], about=model.about)
            table.units.lines -= start
            table.constants = dict.fromkeys(table.constants, len(rows)) if model.layout == "prose" else {}
    return found


def _last_line(blocks: list[Block]) -> int:
    return max(((part.line or 0) + part.text.count("\n") + 1 for part in placed_parts(blocks)), default=0)
