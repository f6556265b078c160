"""The lexical index of a long table, made from each column's distinct values."""

import string
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tedder.store.entries import BRIEF, BUCKETS, HASHED, bucket_of, term_hash
from tedder.text.date_codes import may_hold_date, with_date_codes
from tedder.text.packed import Cells, Codes, coded, new_places
from tedder.text.terms import LONGEST_TERM, THOUSANDS, chunk_terms

RARE = 2
_SPACES = str.maketrans(string.punctuation, " " * len(string.punctuation))

_Numbers = NDArray[np.int64]


def row_postings(
    columns: Sequence[Cells], passage_of: _Numbers, shared: Sequence[str], language: str
) -> tuple[dict[str, bytes], int]:
    """Each term's brief entries, and the number of terms in all. Every passage holds the ``shared`` terms."""
    size, terms = int(passage_of[-1]) + 1, new_places()
    pairs = [(coded(shared, terms)[:, None].astype(np.int64) * size + np.arange(size)).ravel()]
    for column in columns:
        is_used = np.bincount(column.codes, minlength=len(column.values)) > 0
        values = list(map(column.values.__getitem__, np.flatnonzero(is_used).tolist()))
        own, counts = _expanded(*_terms_of(values, terms, language), (np.cumsum(is_used) - 1)[column.codes])
        pairs.append(own.astype(np.int64) * size + np.repeat(passage_of, counts))
    every = np.sort(np.concatenate(pairs, dtype=np.min_scalar_type(len(terms) * size), casting="unsafe"))
    term, passage = np.divmod(every[np.append(True, every[1:] != every[:-1])[: len(every)]].astype(np.int64), size)
    names, holders = list(terms), np.bincount(term, minlength=len(terms))
    is_hashed = (holders <= RARE) & ~np.fromiter(map(str.isalpha, names), bool, len(names))
    is_hashed[: len(set(shared))] = False
    length = np.array(min(len(every) // size, 65_535), BRIEF).tobytes()

    numbers, ends = passage.astype(BRIEF), np.cumsum(holders)
    kept = np.flatnonzero(~is_hashed)
    spans = zip(kept.tolist(), (ends - holders)[kept].tolist(), ends[kept].tolist(), strict=True)
    entries = {names[at]: length + numbers[start:end].tobytes() for at, start, end in spans}
    rare = is_hashed[term]
    return entries | _buckets(list(map(names.__getitem__, term[rare].tolist())), numbers[rare], length), len(every)


def _terms_of(values: list[str], terms: dict[str, int], language: str) -> tuple[Codes, _Numbers]:
    """The numbers of all the values' terms in a row, and how many each value has."""
    joined = " \0 ".join(values)
    if all(map(str.isdigit, values)) and joined.isascii() and max(map(len, values)) <= LONGEST_TERM:
        return coded(values, terms), np.ones(len(values), np.int64)
    if may_hold_date(joined):
        joined = " \0 ".join(map(with_date_codes, values))
    places = new_places()
    between = places["\0"]
    chunks = coded(THOUSANDS.sub("", joined).translate(_SPACES).split(), places)
    analysed = [
        (each,) if each.isascii() and each.isdigit() and len(each) <= LONGEST_TERM else chunk_terms(each, language)
        for each in places
    ]
    sizes = np.fromiter(map(len, analysed), np.int64, len(analysed))
    found, counts = _expanded(coded(list(chain.from_iterable(analysed)), terms), sizes, chunks)
    return found, np.bincount(np.cumsum(chunks == between), counts, len(values)).astype(np.int64)


def _expanded(flat: Codes, sizes: _Numbers, picked: NDArray[np.integer]) -> tuple[Codes, _Numbers]:
    """``flat`` is lists of these sizes, end to end. Gives the picked ones in the same form."""
    own = sizes[picked]
    return flat[np.repeat(np.cumsum(sizes)[picked] - np.cumsum(own), own) + np.arange(own.sum())], own


def _buckets(names: list[str], passages: NDArray[np.integer], length: bytes) -> dict[str, bytes]:
    entries = np.empty(len(names), HASHED)
    entries["hash"], entries["passage"] = np.fromiter(map(term_hash, names), np.uint32, len(names)), passages
    buckets = (entries["hash"] % BUCKETS).astype(np.uint8)
    parts = np.split(entries[np.argsort(buckets, kind="stable")], np.cumsum(np.bincount(buckets))[:-1])
    return {bucket_of(number): length + part.tobytes() for number, part in enumerate(parts) if len(part)}
