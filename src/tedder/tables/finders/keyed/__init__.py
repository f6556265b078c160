"""Repeated blocks of keys and values in one file: one row a block."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import PurePath

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.tables.finders.keyed import boundaries, builder, inline, mails, record
from tedder.tables.finders.keyed.lines import KEY_LINE, Line, lines_of
from tedder.tables.finders.keyed.record import MIN_RECORDS, Record
from tedder.tables.finders.keyed.run_together import with_line_ends
from tedder.tables.table import Table

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")

_KEY_LINES = regex(f"\n{KEY_LINE}")
_MAX_TEXT_FOR_A_KEY = 3000
_MAX_TEXT_TO_KEYS = 40
"""Beyond this much free text for each character of its keyed lines, a file is prose with labels in it."""

Found = tuple[list[Record], list[Line]]


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    (parted,) = with_line_ends([blocks])
    text = "\n" + "\n".join(block.text for block in parted if isinstance(block, Paragraph | Lines))
    if not _has_keys(text):
        return [], blocks
    groups = _groups(lines_of(parted, name.lower().endswith(MARKDOWN_ENDINGS)))
    tables = []
    used: set[int] = set()
    for heading, lines in groups:
        records, own = _inline_records(lines) or _block_records(lines) or ([], [])
        if records:
            stem = PurePath(name).stem
            table = builder.build(f"{stem} {heading}".strip() if len(groups) > 1 else stem, "blocks", records)
            titles = {found.title for found in records} | ({found.section for found in records} - {records[-1].section})
            above = (block.text for block in blocks[: own[0].block] if isinstance(block, Heading))
            table.about = [heading] if heading else [title for title in above if title not in titles][-3:]
            tables.append(table)
            used.update(line.block for line in own)
    return tables, [block for n, block in enumerate(blocks) if n not in used or isinstance(block, Heading)]


def find_mails(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    records = [mails.read_mail(own) for own in mails.split_mails(blocks)]
    if len(records) < 2:
        return [], blocks
    table = builder.build(PurePath(name).stem, "blocks", records)
    table.about = ["emails", "mails", "messages"]
    return [table], [block for block in blocks if not isinstance(block, Paragraph | Lines)]


def _has_keys(text: str) -> bool:
    counts = Counter(key.lower() for _, key in _KEY_LINES.findall(text))
    if sum(count for count in counts.values() if count >= MIN_RECORDS) * _MAX_TEXT_FOR_A_KEY > len(text):
        return True
    lines = text.split("\n")
    return sum(map(inline.is_record, lines[:: len(lines) // 100 + 1])) >= max(MIN_RECORDS, min(len(lines), 100) / 4)


def _groups(lines: list[Line]) -> list[tuple[str, list[Line]]]:
    """Sections whose records have different keys hold different tables."""
    levels = Counter(line.level for line in lines if line.level)
    level = min((level for level, count in levels.items() if count > 1), default=0)
    starts = [0, *(n for n, line in enumerate(lines) if n and 0 < line.level <= level)]
    groups: list[tuple[set[str], str, list[Line]]] = []
    before: list[Line] = []
    for start, end in pairwise([*starts, len(lines)]):
        own = lines[start:end]
        counts = boundaries.key_counts(own)
        least = max(2, 0.6 * max(counts.values(), default=0))
        keys = {key for key, count in counts.items() if count >= least}
        like = next((group for group in groups if 2 * len(keys & group[0]) >= len(keys | group[0])), None)
        if len(keys) > 1 and not like and len(groups) < 50:
            groups.append((keys, own[0].value if own[0].level else "", own))
        elif groups:
            like = like or max(reversed(groups), key=lambda group: len(group[0] & counts.keys()))
            like[2].extend(own)
        else:
            before += own
    if len(groups) < 2:
        return [("", lines)]
    groups[0][2][:0] = before
    return [(heading, own) for _, heading, own in groups]


def _inline_records(lines: list[Line]) -> Found | None:
    keyed = [line for line in lines if not line.level and (line.key or line.text.count(":") > 1)]
    sample = keyed[:: len(keyed) // 200 + 1]
    if sum(inline.is_record(line.text) for line in sample) <= 0.7 * len(sample):
        return None
    records, own = inline.read_lines(lines)
    record.mark_unlike(records)
    return (records, own) if len(records) >= MIN_RECORDS and record.are_records(records) else None


def _block_records(lines: list[Line]) -> Found | None:
    inline.note_further_pairs(lines)
    counts = boundaries.key_counts(lines)
    if sum(count > 1 for count in counts.values()) < 2 or max(counts.values()) < MIN_RECORDS:
        return None
    common = {key for key, count in counts.items() if count >= max(2, max(counts.values()) / 20)}
    parts = _trimmed(boundaries.parts_of(lines, counts), common)
    records = []
    for part in parts:
        records.append(record.read_record(part.lines, common))
        records[-1].section = part.section
    record.mark_unlike(records)
    _mark_hidden_records(records)
    own = [line for part in parts for line in part.lines]
    keyed_length = sum(len(line.text) for line in own if line.key)
    is_prose = sum(len(found.free_text) for found in records) > _MAX_TEXT_TO_KEYS * keyed_length
    return (records, own) if len(records) >= MIN_RECORDS and not is_prose and record.are_records(records) else None


def _trimmed(parts: list[boundaries.Part], common: set[str]) -> list[boundaries.Part]:
    """Without what is no record: a preface, the words that open a section, and whatever follows the last record."""
    usual = Counter(key for part in parts for key in part.keys)
    keyed = [n for n, part in enumerate(parts) if any(usual[key] > 1 for key in part.keys & common)]
    if not keyed:
        return []
    word = builder.numbered_word(parts[keyed[0]].lines[0].value) if parts[keyed[0]].lines[0].level else ""
    kept = []
    for n, part in enumerate(parts):
        title = part.lines[0].value if part.lines[0].level else ""
        is_inside = keyed[0] <= n <= keyed[-1] and (part.keys or title)
        if is_inside or (word and builder.numbered_word(title) == word) or (n > keyed[-1] and len(part.keys) > 2):
            kept.append(part)
    # A key with no value, above all the records, only names their list.
    if (first := kept[0].lines[0]).key and not first.value and first.key not in common:
        del kept[0].lines[0]
    if kept[0].lines and not kept[0].lines[0].level:
        _drop_preface(kept)
    if not any(_closing_text(part) for part in kept[:-1]):
        del kept[-1].lines[len(kept[-1].lines) - _closing_text(kept[-1]) :]
    return [part for part in kept if part.lines]


def _drop_preface(parts: list[boundaries.Part]) -> None:
    for part in parts:
        first = next((n for n, line in enumerate(part.lines) if line.key), 0)
        del part.lines[: max(n for n, line in enumerate(part.lines[: first + 1]) if line.opens or not n)]


def _closing_text(part: boundaries.Part) -> int:
    """How many lines stand apart, after the last key."""
    last = max((n for n, line in enumerate(part.lines) if line.key), default=len(part.lines))
    if last < len(part.lines) and not part.lines[last].value:
        return 0
    apart = (n for n, line in enumerate(part.lines) if n > last and line.opens and not line.is_frame)
    return len(part.lines) - next(apart, len(part.lines))


def _mark_hidden_records(records: list[Record]) -> None:
    """Where free text is rare and has no heading to hold it, one that gives other records' values may be a record."""
    noted = [found for found in records if found.free_text and not found.title]
    if not noted or 2 * len(noted) > len(records):
        return
    values = {value.lower() for found in records for value in found.values.values()}
    keys = record.core_keys(records)
    for found in noted:
        words = set(re.findall(r"\w+", found.free_text.lower())) - {value.lower() for value in found.values.values()}
        found.is_fit &= len(words & (values | keys)) < 2
