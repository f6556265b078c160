"""Where records begin and end: several paragraphs may be one record, and one paragraph may hold several."""

from itertools import pairwise

import numpy as np

from tedder.tables.finders.prose.columns import collect
from tedder.tables.finders.prose.entries import Dated
from tedder.tables.finders.prose.reader import Sentences
from tedder.tables.finders.prose.slot_groups import merge
from tedder.tables.finders.prose.tokens import sentence_starts
from tedder.tables.table import MISSING, Integers, Mask


def patterns_of(sentences: Sentences) -> Integers:
    """For each sentence, the pattern with slots that read it, or MISSING."""
    has_slots = np.array([not reading.matcher.is_statement for reading in sentences.readings] + [False])
    patterns = sentences.reading_of[sentences.ids]
    return np.where(has_slots[patterns], patterns, MISSING).astype(np.int32)


def rows_of_entries(dated: Dated, sentences: Sentences) -> Integers:
    """Each entry's row. A title or a preface has MISSING."""
    patterns = patterns_of(sentences)
    leads = np.full(len(dated.entries), MISSING, np.int32)
    leads[sentences.entries[patterns != MISSING][::-1]] = patterns[patterns != MISSING][::-1]
    has_date = np.array([date is not None for date in dated.dates])
    opens = np.array(dated.opens)
    is_within = np.array([date is not None for date in dated.dates_within(sentences.shapes)])
    if has_date.mean() < 0.2:
        opens |= is_within
    has_date |= is_within
    is_record = has_date | (leads != MISSING)
    first = int(is_record.argmax())
    opens[first] = True
    if _are_together(opens, leads, sentences):
        continues = ~opens
    else:
        opens |= is_within
        continues = ~opens & _never_open(opens, leads)
    if opens.mean() > 0.8:
        pages = np.array([entry.page or 0 for entry in dated.entries])
        continues |= ~opens & ~has_date & (pages != np.roll(pages, 1))
    rows = np.cumsum(~continues[first:], dtype=np.int32) - 1
    return np.concatenate([np.full(first, MISSING, np.int32), rows])


def _never_open(opens: Mask, leads: Integers) -> Mask:
    """The entries of patterns that follow too often for it to be chance that they never come first."""
    counts, opened = np.bincount(leads + 1), np.bincount(leads + 1, weights=opens)
    rate = opens[leads != MISSING].sum() / max((leads != MISSING).sum(), 1)
    follows: Mask = (opened <= 0.02 * counts) & (counts * rate >= 4)
    return follows[leads + 1]


def _are_together(opens: Mask, leads: Integers, sentences: Sentences) -> bool:
    """Whether the paragraphs under one date are always different sentences of one record."""
    sections = np.cumsum(opens)[leads != MISSING]
    crowded = int((np.bincount(sections) > 1).sum())
    repeats = len(sections) - len(np.unique(sections * (leads.max() + 1) + leads[leads != MISSING]))
    if crowded < 3 or repeats > 0.02 * crowded:
        return False
    fields: dict[int, set[int]] = {}
    for number, group in enumerate(merge(collect(sentences, sentences.entries).columns, len(leads))):
        for column in group.columns:
            fields.setdefault(column.pattern, set()).add(number)
    pairs = [(fields.get(leads[n - 1], set()), fields.get(leads[n], set())) for n in np.flatnonzero(~opens)[:2000]]
    return sum(len(one & two) > max(1, len(one | two) / 2) for one, two in pairs) <= 0.1 * len(pairs)


def one_record_each(dated: Dated, sentences: Sentences) -> Dated | None:
    """The entries cut into records, if many hold several and no sentence speaks for all the records of its entry."""
    patterns = patterns_of(sentences)
    is_read = patterns != MISSING
    read, entries = patterns[is_read], sentences.entries[is_read].astype(np.int64)
    size = len(sentences.readings)
    counts = np.bincount(read, minlength=size)
    repeats = counts - np.bincount(np.unique(entries * size + read) % size, minlength=size)
    if repeats.sum() < max(3, 0.02 * len(read)) or counts[repeats == 0].sum() > 0.1 * len(read):
        return None
    opened = np.bincount(read[np.diff(entries, prepend=MISSING) > 0], minlength=size)
    starts_record = np.append(opened > 0.05 * counts, False)[patterns].tolist()
    records = Dated()
    for index, (first, end) in enumerate(pairwise(sentences.starts.tolist())):
        entry, cuts = dated.entries[index], [place for place in range(first, end) if starts_record[place]][1:]
        # Counted from the end, as a date before the first sentence may look like one more.
        offsets = sentence_starts(entry.text)[first - end :] if cuts else []
        if len(offsets) < end - first:
            records.add(entry, dated.bodies[index], dated.dates[index], dated.places[index], dated.opens[index])
            continue
        bounds = [(first, 0), *((cut, offsets[cut - first]) for cut in cuts), (end, len(entry.text))]
        for (start, left), (stop, right) in pairwise(bounds):
            line = entry.line and entry.line + entry.text.count("\n", 0, left)
            part = entry._replace(text=entry.text[left:right].rstrip(), line=line)
            body = ". ".join(sentences.texts[number] for number in sentences.ids[start:stop])
            records.add(part, body, dated.dates[index], dated.places[index], dated.opens[index] or start > first)
    return records
