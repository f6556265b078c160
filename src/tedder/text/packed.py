"""Very many texts, held in little memory."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, count, islice
from typing import overload

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]
Picks = NDArray[np.integer] | NDArray[np.bool_] | slice
PER_CHUNK = 512


class Texts(Sequence[str]):
    """Texts with no NUL in them, joined in chunks. A chunk of bytes is compressed. ``order`` picks among them."""

    def __init__(self, chunks: list[str | bytes], order: Codes) -> None:
        self.chunks, self.order = chunks, order
        self._last: tuple[int, list[str]] = -1, []

    @classmethod
    def of(cls, texts: Iterable[str], compress: bool = False) -> "Texts":
        chunks: list[str | bytes] = []
        source, total = iter(texts), 0
        while some := list(islice(source, PER_CHUNK)):
            chunks.append(_compressed("\0".join(some)) if compress else "\0".join(some))
            total += len(some)
        return cls(chunks, np.arange(total, dtype=np.int32))

    def only(self, rows: Picks) -> "Texts":
        return Texts(self.chunks, self.order[rows])

    def compressed(self) -> list[bytes]:
        return [each if isinstance(each, bytes) else _compressed(each) for each in self.chunks]

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        if isinstance(at, slice):
            return list(self.only(at))
        number, place = divmod(int(self.order[at]), PER_CHUNK)
        return self._chunk(number)[place]

    def __iter__(self) -> Iterator[str]:
        numbers, places = np.divmod(self.order, PER_CHUNK)
        starts = np.flatnonzero(np.diff(numbers, prepend=-1))
        runs = zip(numbers[starts].tolist(), np.split(places, starts[1:]), strict=False)
        return chain.from_iterable(map(self._chunk(number).__getitem__, own.tolist()) for number, own in runs)

    def _chunk(self, number: int) -> list[str]:
        if (last := self._last)[0] != number:
            chunk = self.chunks[number]
            self._last = last = (
                number,
                (chunk if isinstance(chunk, str) else zlib.decompress(chunk).decode()).split("\0"),
            )
        return last[1]


def _compressed(text: str) -> bytes:
    return zlib.compress(text.encode(), 1)


@dataclass(eq=False)
class Cells:
    """A column: each text once, and each row's place among them. A text may be there twice, or for no row."""

    codes: Codes
    values: list[str]

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Cells":
        places = new_places()
        return cls(coded(cells, places), list(places))

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        *firsts, total = accumulate((len(each.values) for each in parts), initial=0)
        kind = narrowest(total)
        codes = np.concatenate([each.codes.astype(kind) + first for each, first in zip(parts, firsts, strict=True)])
        return cls(codes, list(chain.from_iterable(each.values for each in parts)))

    def only(self, rows: Picks) -> "Cells":
        return Cells(self.codes[rows], self.values)

    def texts(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def filled(self) -> NDArray[np.bool_]:
        return ~self.equal_to("")

    def equal_to(self, text: str) -> NDArray[np.bool_]:
        if text not in self.values:
            return np.zeros(len(self.codes), bool)
        return np.fromiter(map(text.__eq__, self.values), bool, len(self.values))[self.codes]


def narrowest(most: int) -> np.dtype[np.int32]:
    """The smallest signed type that holds this number."""
    return np.min_scalar_type(-most - 1)


def new_places() -> dict[str, int]:
    """It gives each new text the next number."""
    return defaultdict(count().__next__)


def coded(texts: Sequence[str], places: dict[str, int]) -> Codes:
    return np.fromiter(map(places.__getitem__, texts), np.int32, len(texts))
