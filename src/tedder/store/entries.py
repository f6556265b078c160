"""What a posting holds for each passage. Part of the stored format."""

import zlib

import numpy as np

ENTRY = np.dtype([("passage", "<u2"), ("count", "<u1"), ("length", "<u2")])
"""A passage's number in its batch, the term's count, the passage's terms."""
BRIEF = np.dtype("<u2")
"""For the rows of a long table: the passages' usual length, and then only their numbers. Such a batch is stored
under the complement of its first position."""
HASHED = np.dtype([("hash", "<u4"), ("passage", "<u2")])
"""There, rare terms with digits, such as ids, share a few buckets. These too begin with the usual length."""
BUCKETS = 256


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode())


def bucket_of(hashed: int) -> str:
    return f"~{hashed % BUCKETS}"


def in_full(brief: bytes, hashed: int | None = None) -> bytes:
    """The entries of a brief posting, or those of one term in a bucket."""
    if hashed is None:
        numbers = np.frombuffer(brief, BRIEF, offset=BRIEF.itemsize)
    else:
        bucket = np.frombuffer(brief, HASHED, offset=BRIEF.itemsize)
        numbers = bucket["passage"][bucket["hash"] == hashed]
    entries = np.ones(len(numbers), ENTRY)
    entries["passage"], entries["length"] = numbers, np.frombuffer(brief, BRIEF, 1)[0]
    return entries.tobytes()
