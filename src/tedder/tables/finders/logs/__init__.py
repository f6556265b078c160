"""Logs and chat transcripts: one row an entry. No format is known; the columns are inferred from the lines."""

import re
from pathlib import PurePath

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.tables.finders.logs import builder, pairs, prefix
from tedder.tables.finders.logs.entries import read_entries
from tedder.tables.finders.logs.prefix import Prefix
from tedder.tables.table import Table

Text = Paragraph | Lines

_SAMPLE = 1500
_GLANCE = 300
_MIN_ENTRIES = 3
_MIN_AMID_PROSE = 20
_LOG_NAME = regex(r"\.log(?:[.-]|$)|^syslog|_log$", re.IGNORECASE)
_MAY_BE_ENTRY = regex(r"\d:\d\d|\d{6}|\d[-/.]\d\d?[-/.]\d|\d\.\d{3}|\w=|^\W?(?:[A-Z]{3,}\b|[VDIWEF]/|\w+\])")
_COMMA_IN_STAMP = regex(r"[\u200e\[]{0,2}[\d/.-]{6,10}(?:, \d\d?:\d\d[^,]{3}|[ T]\d\d:\d\d:\d\d,\d{3}[ \]])")
_TELLING = {"level", "process", "method", "sender"}


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    """Sentences with nothing but a time before them are left, since the finder for prose reads them better."""
    return _find(blocks, name, takes_sentences=False)


def find_any(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    """For a file in which no other finder found a table."""
    return _find(blocks, name, takes_sentences=True)


def has_comma_in_stamps(lines: list[str]) -> bool:
    return 2 * sum(bool(_COMMA_IN_STAMP.match(line)) for line in lines) > len(lines)


def _find(blocks: list[Block], name: str, takes_sentences: bool) -> tuple[list[Table], list[Block]]:
    texts = [block for block in blocks if isinstance(block, Paragraph | Lines)]
    lines = "\n".join(block.text for block in texts).replace("\xa0", " ").split("\n")
    glance = _spread(lines, _GLANCE)
    if sum(bool(_MAY_BE_ENTRY.search(line, 0, 160)) for line in glance) < max(_MIN_ENTRIES, len(glance) / 50):
        return [], blocks
    sample = lines[:10] + _spread(lines[10:], _SAMPLE)
    is_named = bool(_LOG_NAME.search(name))
    if 2 * sum(map(pairs.is_all_pairs, sample)) > len(sample):
        found: Prefix | None = prefix.ALL_PAIRS
    else:
        found = prefix.infer(sample)
    if not found or not _is_log(found, sample, is_named, takes_sentences):
        return [], blocks
    own = texts if is_named else _stretch(texts, found)
    entries = read_entries(own, found)
    count = len(entries.texts) - len(entries.strays)
    is_aside = count < _MIN_AMID_PROSE and 2 * sum(len(b.text) for b in own) < sum(len(b.text) for b in texts)
    if count < _MIN_ENTRIES or is_aside or len(entries.strays) > count / 2 + 1:
        return [], blocks
    table = builder.build(_table_name(name), entries, found)
    table.about = [block.text for block in blocks[: blocks.index(own[0])] if isinstance(block, Heading)][-3:]
    used = set(map(id, own))
    return [table], [block for block in blocks if id(block) not in used]


def _spread(lines: list[str], most: int) -> list[str]:
    """Evenly over the log, but not at a fixed step, which could keep pace with lines that alternate."""
    if len(lines) <= most:
        return lines
    step = len(lines) / most
    return [lines[int((n + n * 0.618 % 1) * step)] for n in range(most)]


def _is_log(found: Prefix, sample: list[str], is_named: bool, takes_sentences: bool) -> bool:
    if found is prefix.ALL_PAIRS:
        return True
    is_stamped = bool(found.spelling and found.spelling.is_telling)
    messages = [line[match.end() :].rstrip() for line in sample if (match := found.pattern.match(line))]
    if "sender" in found.names:
        return is_stamped or is_named or takes_sentences
    if _TELLING & set(found.names):
        return bool(found.spelling) or is_named or len(messages) >= _MIN_AMID_PROSE
    if not is_named and not (is_stamped and found.names[0] == "time"):
        return False
    are_sentences = 2 * sum(message.endswith((".", "!", "?")) for message in messages) > len(messages)
    has_pairs = 2 * sum("=" in message for message in messages) > len(messages)
    return takes_sentences or has_pairs or len(found.names) > 1 or (is_named and is_stamped and not are_sentences)


def _stretch(texts: list[Text], found: Prefix) -> list[Text]:
    """From the first block with an entry to the last, or to the end of a chat, whose last message may run on."""
    has_entry = [any(map(found.pattern.match, block.text.split("\n"))) for block in texts]
    if True not in has_entry:
        return []
    start, end = has_entry.index(True), len(texts) - has_entry[::-1].index(True)
    return texts[start:] if "sender" in found.names else texts[start:end]


def _table_name(name: str) -> str:
    return re.sub(r"\.log(?=[.-])", "", name) if ".log." in name else PurePath(name).stem
