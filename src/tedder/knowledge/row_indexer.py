"""Write the regular rows of a long table as passages, without making an object of each."""

from itertools import pairwise

import numpy as np

from tedder.knowledge.splitter import GATHERED, RowRun
from tedder.search.postings import IN_HEADING
from tedder.search.row_postings import row_postings
from tedder.store.generations import Draft
from tedder.store.row_blocks import PER_BLOCK, pack_block
from tedder.text.terms import terms

BATCH = 128 * PER_BLOCK


def index_rows(draft: Draft, run: RowRun, label: str, language: str) -> None:
    rows, model, first = run.rows, run.model, draft.passages
    lengths = np.fromiter(map(len, rows.texts), np.int64, len(rows)) + 1
    starts = np.flatnonzero(np.diff((np.cumsum(lengths) - lengths) // GATHERED, prepend=-1, append=-2))
    sizes = np.diff(starts)
    shared = terms(f"{label} {model.text}", language)
    shared += [IN_HEADING + term for title in model.headings[-1:] for term in terms(title.text, language)]
    for start, end in _parts(0, len(sizes), first, BATCH):
        own = rows.only(slice(starts[start], starts[end]))
        entries, words = row_postings(own.cells, np.repeat(np.arange(end - start), sizes[start:end]), shared, language)
        blocks = {
            (first + a) // PER_BLOCK: pack_block(
                model,
                rows.delimiter,
                first + a,
                int(rows.lines[starts[a]]),
                sizes[a:b].tolist(),
                rows.texts[starts[a] : starts[b]],
            )
            for a, b in _parts(start, end, first, PER_BLOCK)
        }
        characters = int(lengths[starts[start] : starts[end]].sum()) - (end - start)
        draft.append_rows(blocks, entries, end - start, characters, words)


def _parts(start: int, end: int, first: int, size: int) -> list[tuple[int, int]]:
    """Cut where a position, counted on from ``first``, is a multiple of the size."""
    return list(pairwise([start, *range(start + size - (first + start) % size, end, size), end]))
