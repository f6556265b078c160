"""Find the nearest passages among very many, with pgvector's HNSW index. Each length of vector has its own."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, text

MOST_DIMENSIONS = 4000
"""pgvector indexes no longer ones. They are searched exactly."""
BREADTH = 400

Key = tuple[int, int]


def is_lacking(connection: Connection, dimensions: int) -> bool:
    return dimensions <= MOST_DIMENSIONS and not connection.scalar(text(f"SELECT to_regclass('vectors_{dimensions}')"))


def create(connection: Connection, dimensions: int) -> None:
    connection.exec_driver_sql(
        f"CREATE INDEX IF NOT EXISTS vectors_{dimensions} ON vectors USING hnsw "
        f"((vector::halfvec({dimensions})) halfvec_ip_ops) WHERE vector_dims(vector) = {dimensions}"
    )


def nearest(
    connection: Connection, generations: Collection[int], question: Sequence[float], limit: int, exactly: bool = False
) -> dict[Key, float]:
    """The index goes on until enough pass the filter. If it gives up first, every vector is compared."""
    size = len(question)
    values = {"question": str(list(question)), "generations": sorted(generations), "limit": limit}
    # The planner can use the index only for its own expression, and the key only for the bare generation.
    vector, generation = ("vector", "generation") if exactly else (f"vector::halfvec({size})", "generation + 0")
    query = text(
        f"SELECT generation, position, {vector} <#> CAST(:question AS halfvec) AS distance FROM vectors "
        f"WHERE vector_dims(vector) = {size} AND {generation} = ANY(:generations) ORDER BY distance LIMIT :limit"
    )
    connection.exec_driver_sql(
        f"SET LOCAL hnsw.ef_search = {BREADTH}; SET LOCAL hnsw.iterative_scan = relaxed_order; "
        "SET LOCAL hnsw.scan_mem_multiplier = 4; SET LOCAL plan_cache_mode = force_custom_plan"
    )
    found = {(row[0], row[1]): -row[2] for row in connection.execute(query, values)}
    return found if exactly or len(found) == limit else nearest(connection, generations, question, limit, True)


def cosines(connection: Connection, keys: Sequence[Key], question: Sequence[float]) -> dict[Key, float]:
    query = text(
        "SELECT generation, position, vector <#> CAST(:question AS halfvec) "
        "FROM unnest(CAST(:generations AS bigint[]), CAST(:positions AS bigint[])) AS wanted (generation, position) "
        f"JOIN vectors USING (generation, position) WHERE vector_dims(vector) = {len(question)}"
    )
    values = {"question": str(list(question)), "generations": [a for a, _ in keys], "positions": [b for _, b in keys]}
    return {(row[0], row[1]): -row[2] for row in connection.execute(query, values)}
