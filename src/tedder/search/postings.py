"""The lexical index: for each term, the passages that hold it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from tedder.store.entries import ENTRY
from tedder.text.date_codes import with_date_codes
from tedder.text.terms import chunk_terms

MAX_BATCH = 20_000
IN_HEADING = "#"
"""Marks the terms of a passage's nearest heading, which is indexed a second time."""


def build_postings(texts: Sequence[str], language: str) -> tuple[dict[str, bytes], int]:
    """Each term's entries for up to ``MAX_BATCH`` texts, and the number of terms in all of them."""
    # Each distinct chunk between spaces is analysed once; numpy does the work for each occurrence.
    chunk_ids: dict[str, int] = defaultdict(count().__next__)
    occurrences: list[int] = []
    chunks_per_text = []
    for text in texts:
        chunks = with_date_codes(text).split()
        occurrences += map(chunk_ids.__getitem__, chunks)
        chunks_per_text.append(len(chunks))
    term_ids: dict[str, int] = defaultdict(count().__next__)
    analysed = [chunk_terms(chunk, language) for chunk in chunk_ids]
    flat = np.array([term_ids[term] for found in analysed for term in found], np.int64)
    if not term_ids:
        return {}, 0

    sizes = np.array([len(found) for found in analysed])
    chunk = np.fromiter(occurrences, np.int64, len(occurrences))
    size = sizes[chunk]
    term = flat[np.repeat(np.cumsum(sizes)[chunk] - np.cumsum(size), size) + np.arange(size.sum())]
    passage = np.repeat(np.repeat(np.arange(len(texts)), chunks_per_text), size)
    pairs, counts = np.unique(term * len(texts) + passage, return_counts=True)

    entries = np.empty(len(pairs), ENTRY)
    entries["passage"] = pairs % len(texts)
    entries["count"] = np.minimum(counts, 255)
    entries["length"] = np.minimum(np.bincount(passage), 65_535)[entries["passage"]]
    data = entries.tobytes()
    cuts = (np.searchsorted(pairs, np.arange(len(term_ids) + 1) * len(texts)) * ENTRY.itemsize).tolist()
    return {name: data[cuts[n] : cuts[n + 1]] for name, n in term_ids.items()}, len(term)
