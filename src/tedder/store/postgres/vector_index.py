"""Find the nearest passages among very many, from an index of the signs of their vectors.

A graph such as HNSW would read less, but loses the passage that resembles no other: see docs/postgres.md.
"""

import heapq
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, text

from tedder.store.columns import HalfVector
from tedder.store.postgres import vector_type

SHORTLIST = 2000
"""So many, the nearest by their signs, are compared in full."""

Key = tuple[int, int]
Values = dict[str, Any]

_SHORTLIST = f"""(
        SELECT generation, position FROM vectors WHERE generation = ANY(:generations) AND length(signs) = :size
        ORDER BY {{}} LIMIT {SHORTLIST}
    ) AS shortlist JOIN vectors USING (generation, position)"""
_CHOSEN = """unnest(CAST(:generations AS bigint[]), CAST(:positions AS bigint[])) AS chosen (generation, position)
    JOIN vectors USING (generation, position) WHERE length(signs) = :size"""


def nearest(
    connection: Connection, generations: Collection[int], question: Sequence[float], limit: int, also: Sequence[Key]
) -> dict[Key, float]:
    """The cosines of the nearest, and of some others. The index is ordered by generation, so a filter loses none."""
    among = {"generations": sorted(generations), "limit": limit}
    chosen = {"generations": [generation for generation, _ in also], "positions": [position for _, position in also]}
    # Joined in any other way, every vector would be read.
    connection.exec_driver_sql("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off")
    compare = _with_pgvector if vector_type.is_pgvectors(connection) else _without_pgvector
    return compare(connection, question, among, chosen)


def _with_pgvector(
    connection: Connection, question: Sequence[float], among: Values, chosen: Values
) -> dict[Key, float]:
    asked = {"question": str(list(question)), "size": len(question)}
    select = "SELECT generation, position, vector <#> CAST(:question AS halfvec) AS distance FROM"
    shortlist = _SHORTLIST.format("signs <~> (SELECT binary_quantize(CAST(:question AS halfvec)))")
    rows = [*connection.execute(text(f"{select} {shortlist} ORDER BY distance LIMIT :limit"), asked | among)]
    rows += connection.execute(text(f"{select} {_CHOSEN}"), asked | chosen)
    return {(row[0], row[1]): -row[2] for row in rows}


def _without_pgvector(
    connection: Connection, question: Sequence[float], among: Values, chosen: Values
) -> dict[Key, float]:
    """For a role that may not use pgvector's schema. The shortlist is the same, and is compared here."""
    asked = {"signs": "".join("1" if number > 0 else "0" for number in question), "size": len(question)}
    wanted = np.array(question, np.float32)

    def cosines(rows: str, values: Values) -> dict[Key, float]:
        query = text(f"SELECT generation, position, record_send(ROW(vector)) FROM {rows}")
        found = connection.execute(query, asked | values)
        return {(row[0], row[1]): float(np.frombuffer(HalfVector.received(row[2]), "<f2") @ wanted) for row in found}

    near = cosines(_SHORTLIST.format("bit_count(signs # (SELECT CAST(:signs AS varbit)))"), among)
    return dict(heapq.nlargest(among["limit"], near.items(), key=lambda each: each[1])) | cosines(_CHOSEN, chosen)
