"""Tables as bytes: a line of JSON for the texts, then each array, all compressed. Part of the stored format."""

import json
import zlib
from itertools import accumulate, chain, islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tedder.documents.document import Document
from tedder.store.outline import Outline
from tedder.tables.table import Field, Table, Units
from tedder.text.packed import Texts, narrowest
from tedder.text.terms import terms

NO_TABLES = "Its tables could not be read"
WORTH_NARROWING = 10_000
CUES_KEPT = 4
CONSTANTS_KEPT = 40
VALUE_TERMS_KEPT = 150
IN_VALUES = "="
"""Marks the terms of an outline that come from values. They tell apart the tables of one source."""


def packed_tables(document: Document, name: str, language: str) -> list[tuple[Outline, bytes]]:
    """The tables in a document, ready to be stored."""
    from tedder.tables.finders.document import find_tables  # A question about stored tables needs no finder.

    tables = find_tables(document, name)
    return [(_outline(table, language, len(tables) > 1), pack(table)) for table in tables]


def _outline(table: Table, language: str, with_values: bool) -> Outline:
    names = [" ".join(field.name.split()) for field in table.fields]
    cues = [cue for field in table.fields for cue in field.cues[:CUES_KEPT]]
    constants = sorted(table.constants, key=table.constants.__getitem__, reverse=True)[:CONSTANTS_KEPT]
    found = terms(" ".join([table.name, *table.about, *names, *cues, *constants]), language)
    if with_values:
        columns = sorted((field.values for field in table.fields if field.kind == "text"), key=len)
        values = " ".join(value[:60] for value in islice(chain(*columns), VALUE_TERMS_KEPT))
        found += [IN_VALUES + term for term in dict.fromkeys(terms(values, language))][:VALUE_TERMS_KEPT]
    return Outline(table.name, table.layout, len(table), "\n".join(names), " ".join(dict.fromkeys(found)))


def pack(table: Table) -> bytes:
    arrays: list[bytes] = []

    def plain(value: object) -> object:
        if isinstance(value, Texts):
            chunks = value.compressed()
            arrays.extend(chunks)
            return {"@texts": {"@chunks": list(map(len, chunks))}, "order": value.order}
        if isinstance(value, np.ndarray):
            arrays.append((stored := _narrowed(value)).tobytes())
            return {"@array": [stored.dtype.str, len(value)]} | ({} if stored is value else {"as": value.dtype.str})
        return value.item() if isinstance(value, np.generic) else _stored(value)

    # The constants are users' words, so they must not be keys, which could be taken for an array.
    content = _stored(table) | {"constants": list(table.constants.items()), "sources": []}
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=plain)
    compressor = zlib.compressobj(1)
    parts = [text.encode("utf-8", "surrogatepass"), b"\n", *arrays]
    return b"".join([*map(compressor.compress, parts), compressor.flush()])


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype != np.int32 or len(array) < WORTH_NARROWING:
        return array
    return array.astype(narrowest(max(-int(array.min()), int(array.max()))))


def _stored(value: object) -> dict[str, Any]:
    return {name: each for name, each in vars(value).items() if name not in ("derived", "path", "caveats")}


def unpack(packed: bytes) -> Table:
    arrays = zlib.decompress(packed)
    offset = arrays.index(b"\n") + 1
    text = arrays[:offset]

    def restore(value: dict[str, Any]) -> object:
        nonlocal offset
        if "@chunks" in value:
            cuts = list(accumulate(value["@chunks"], initial=offset))
            offset = cuts[-1]
            return [arrays[start:end] for start, end in pairwise(cuts)]
        if "@texts" in value:
            return Texts(value["@texts"], value["order"])
        if "@array" not in value:
            return value
        dtype, count = value["@array"]
        array = np.frombuffer(arrays, dtype, count, offset)
        offset += array.nbytes
        return array.astype(value.get("as", dtype))

    content = json.loads(text.decode("utf-8", "surrogatepass"), object_hook=restore)
    content["fields"] = [Field(**field) for field in content["fields"]]
    content["units"] = Units(**content["units"])
    content["constants"] = dict(content["constants"])
    return Table(**content)
