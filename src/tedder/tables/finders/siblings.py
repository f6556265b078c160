"""A folder of like small files as one table: one row a file."""

import json
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.documents.document import Table as Drawn
from tedder.documents.nested import placed_parts
from tedder.tables.field_types import make_field
from tedder.tables.finders import chats, json_records
from tedder.tables.finders.json_outline import rebuild, unwrapped
from tedder.tables.finders.keyed import MARKDOWN_ENDINGS, builder, inline, mails, record
from tedder.tables.finders.keyed.lines import Line, lines_of
from tedder.tables.finders.keyed.record import MIN_RECORDS, Record
from tedder.tables.finders.keyed.run_together import with_line_ends
from tedder.tables.finders.prose import Entry, find_in_entries
from tedder.tables.part_names import series_of
from tedder.tables.table import Table
from tedder.text.dates import find_dates

_SAMPLE = 40
_GLANCE = 1500
"""Characters of each sampled file that decide whether the folder is read at all."""
_MAX_PROSE_BLOCKS = 10
_ABOUT_THE_FOLDER = regex(r"(?:read.?me|licen[cs]e|copying|changelog|contributing|_?index|_?template)\b", re.I)
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_COPY = regex(r"\bcopy\b|\bkopie\b| \(\d+\)\.", re.IGNORECASE)
_WORD = regex(r"[^\W\d_]+|\d+")


class _File(NamedTuple):
    location: str
    name: str
    blocks: list[Block]


def find_in_files(folder_name: str, files: list[tuple[str, list[Block]]]) -> list[Table]:
    if len(files) < MIN_RECORDS:
        return []
    named = [_File(location, location.replace("\\", "/").rpartition("/")[2], blocks) for location, blocks in files]
    own, left_out = _without_strangers(sorted(named, key=_in_natural_order))
    if len(own) < MIN_RECORDS:
        return []
    sample = own[:: len(own) // _SAMPLE + 1]
    if _most_end_in(sample, ".json"):
        tables = _json_tables(folder_name, own, sample)
    elif _most_end_in(sample, ".eml"):
        tables = _tables(folder_name, [mails.read_mail(file.blocks or [Paragraph("")]) for file in own])
    else:
        tables = _keyed_tables(folder_name, own, sample) or _prose_tables(folder_name, own, sample)
    for table in tables:
        _finish(table, own)
        table.left_out += left_out
    return tables


def _in_natural_order(file: _File) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), file.location)


def _most_end_in(files: list[_File], ending: str) -> bool:
    return 2 * sum(file.name.lower().endswith(ending) for file in files) > len(files)


def _without_strangers(files: list[_File]) -> tuple[list[_File], list[str]]:
    """A README is no record, unless all files are called so. Nor is "a (1).txt" if it only repeats another."""
    strangers = {file.location for file in files if _ABOUT_THE_FOLDER.fullmatch(file.name.partition(".")[0])}
    if 2 * len(strangers) > len(files):
        strangers = set()
    if copies := [file for file in files if _COPY.search(file.name)]:
        originals = {_text(file) for file in files if not _COPY.search(file.name)}
        strangers |= {file.location for file in copies if _text(file) in originals}
    kept = [file for file in files if file.location not in strangers]
    return kept, [file.name for file in files if file.location in strangers]


def _text(file: _File) -> str:
    return "\n\n".join(part.text for part in placed_parts(file.blocks))


def _tables(name: str, records: list[Record]) -> list[Table]:
    table = builder.build(name, "files", records)
    table.units.files = np.arange(len(records), dtype=np.int32)
    return [table]


def _finish(table: Table, files: list[_File]) -> None:
    assert table.units.files is not None
    rows = table.units.files.tolist()
    table.sources = [file.location for file in files]
    names = [files[row].name for row in rows]
    if len(set(names)) < len(set(rows)):
        names = ["/".join(files[row].location.replace("\\", "/").split("/")[-2:]) for row in rows]
    taken = {field.name for field in table.fields}
    if all(field.kind != "date" for field in table.fields) and "date" not in taken and all(map(_date_in, names[:3])):
        table.fields.append(make_field("date", list(map(_date_in, names)), named_by="text"))
    name = "file" if "file" not in taken else "source file"
    table.fields.append(make_field(name, names, named_by="text", cues=("file", "filename", "document")))


def _date_in(name: str) -> str:
    stem = name.rpartition(".")[0] or name
    if day := re.search(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(0[1-9]|1[0-2])\2([0-2]\d|3[01])(?!\d)", stem):
        return f"{day[1]}-{day[3]}-{day[4]}"
    stem = stem.replace("_", " ")
    return next((stem[date.start : date.end] for date in find_dates(stem)), "")


def _keyed_tables(name: str, files: list[_File], sample: list[_File]) -> list[Table]:
    glances = _lines([file._replace(blocks=_start(file.blocks)) for file in sample])
    counts = Counter(key for lines in glances for key in {line.key for line in lines} if key)
    if max(counts.values(), default=0) < 0.6 * len(sample):
        return []
    everything = _lines(files)
    inline.note_further_pairs([line for lines in everything for line in lines])
    counts = Counter(key for lines in everything for key in {line.key for line in lines} if key)
    common = {key for key, count in counts.items() if count >= max(2, len(files) / 20)}
    records = [_read_file(lines, common) for lines in everything]
    record.mark_unlike(records)
    return _tables(name, records) if record.are_records(records) else []


def _start(blocks: list[Block]) -> list[Block]:
    return [
        replace(block, rows=block.rows[:30]) if isinstance(block, Drawn) else replace(block, text=block.text[:_GLANCE])
        for block in blocks[:12]
    ]


def _lines(files: list[_File]) -> list[list[Line]]:
    names = [file.name.lower() for file in files]
    return [
        lines_of(blocks, name.endswith(MARKDOWN_ENDINGS), reads_forms=not name.endswith(_TABLE_ENDINGS))
        for name, blocks in zip(names, with_line_ends([file.blocks for file in files]), strict=True)
    ]


def _read_file(lines: list[Line], common: set[str]) -> Record:
    if not lines:
        return Record("", is_fit=False)
    found = record.read_record(lines, common)
    # Under front matter, the title comes after the keys.
    if not found.title and (title := next((line for line in lines if line.level == 1), None)):
        found.title, found.free_text = title.value, found.free_text.removeprefix(title.value).strip()
    if not found.title and not lines[0].key and len(lines[0].text) < 80 and not lines[0].text.endswith("."):
        found.title, _, found.free_text = found.free_text.partition("\n")
    return found


def _json_tables(name: str, files: list[_File], sample: list[_File]) -> list[Table]:
    def members(file: _File) -> dict[str, object]:
        value = unwrapped(rebuild(file.blocks))
        return value if isinstance(value, dict) else {}

    def likeness(objects: list[dict[str, object]]) -> list[Record]:
        records = [Record("", values=dict.fromkeys(value, "value")) for value in objects]
        record.mark_unlike(records)
        return records

    if not record.are_records(likeness([members(file) for file in sample])):
        return []
    objects = [members(file) for file in files]
    if chats.are_messages(objects):
        return []
    # Beside a day's list of records, those of one record are parts of its table.
    alone = {series_of(file.name) for file, value in zip(files, objects, strict=True) if value}
    lists = (
        rebuild(file.blocks)
        for file, value in zip(files, objects, strict=True)
        if not value and {series_of(file.name)} == alone
    )
    if any(isinstance(value, list) and value and isinstance(value[0], dict) for value in lists):
        return []
    tables, _ = json_records.find([Lines(json.dumps(value)) for value in objects], f"{name}.json")
    if not tables or tables[0].about or len(tables[0]) != len(files):
        return []
    table = replace(tables[0], name=name, layout="files")
    texts = [[block for block in file.blocks if isinstance(block, Lines | Paragraph)] for file in files]
    table.units.texts = [",\n".join(block.text for block in own) for own in texts]
    table.units.lines = np.array([own[0].line or 0 if own else 0 for own in texts], np.int32)
    table.units.fit = np.array([found.is_fit for found in likeness(objects)])
    table.units.files = np.arange(len(files), dtype=np.int32)
    return [table]


def _prose_tables(name: str, files: list[_File], sample: list[_File]) -> list[Table]:
    if not _are_templated(sample):
        return []
    entries = []
    for number, file in enumerate(files):
        titles = [block.text for block in file.blocks if isinstance(block, Heading)]
        texts = [block for block in file.blocks if isinstance(block, Paragraph | Lines)]
        page, line = (texts[0].page or 0, texts[0].line or 0) if texts else (0, 0)
        text = "\n\n".join(block.text for block in texts) or " ".join(titles)
        entries.append(Entry(text, page, line, tuple(filter(None, [_date_in(file.name), *titles[:2]])), number))
    return [table for table in find_in_entries(entries, name) if table.units.files is not None]


def _are_templated(sample: list[_File]) -> bool:
    """The files say much the same as each other, and each says it once: one that repeats itself has rows of its own."""
    sizes = [sum(isinstance(block, Paragraph | Lines) for block in file.blocks) for file in sample]
    if not 0 < median(sizes) <= _MAX_PROSE_BLOCKS:
        return False
    phrases = []
    for file in sample:
        text = " ".join(block.text for block in file.blocks[:_MAX_PROSE_BLOCKS] if isinstance(block, Paragraph | Lines))
        words = ["0" if word.isdigit() else word for word in _WORD.findall(text[:_GLANCE].lower())]
        phrases.append([pair for pair in pairwise(words) if pair != ("0", "0")])
    if median(len(set(own)) / max(1, len(own)) for own in phrases) < 0.75:
        return False
    counts = Counter(phrase for own in phrases for phrase in set(own))
    least = max(2, len(sample) / 10)
    return median(sum(counts[phrase] >= least for phrase in own) / max(1, len(own)) for own in phrases) >= 0.3
