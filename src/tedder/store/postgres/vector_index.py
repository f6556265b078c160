"""Find the nearest passages among very many, from an index of the signs of their vectors.

A graph such as HNSW would read less, but loses the passage that resembles no other: see docs/postgres.md.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, text

SHORTLIST = 2000
"""So many, the nearest by their signs, are compared in full."""

Key = tuple[int, int]

_DISTANCE = "vector <#> CAST(:question AS halfvec)"
_NEAREST = text(f"""
    SELECT generation, position, {_DISTANCE} AS distance FROM (
        SELECT generation, position FROM vectors WHERE generation = ANY(:generations) AND length(signs) = :size
        ORDER BY signs <~> (SELECT binary_quantize(CAST(:question AS halfvec))) LIMIT {SHORTLIST}
    ) AS shortlist JOIN vectors USING (generation, position) ORDER BY distance LIMIT :limit""")
_CHOSEN = text(f"""
    SELECT generation, position, {_DISTANCE}
    FROM unnest(CAST(:generations AS bigint[]), CAST(:positions AS bigint[])) AS chosen (generation, position)
    JOIN vectors USING (generation, position) WHERE length(signs) = :size""")


def nearest(
    connection: Connection, generations: Collection[int], question: Sequence[float], limit: int, also: Sequence[Key]
) -> dict[Key, float]:
    """The cosines of the nearest, and of some others. The index is ordered by generation, so a filter loses none."""
    asked = {"question": str(list(question)), "size": len(question)}
    chosen = {"generations": [generation for generation, _ in also], "positions": [position for _, position in also]}
    # Joined in any other way, every vector would be read.
    connection.exec_driver_sql("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off")
    rows = [*connection.execute(_NEAREST, asked | {"generations": sorted(generations), "limit": limit})]
    return {(row[0], row[1]): -row[2] for row in [*rows, *connection.execute(_CHOSEN, asked | chosen)]}
