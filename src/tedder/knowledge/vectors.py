"""Give passages their vectors, a few at a time, so that stopping loses nothing."""

from collections.abc import Sequence

from tedder.core.progress import Progress
from tedder.models.local import LocalModels
from tedder.search.semantic import STORED, embedded_passages
from tedder.store.source import Source
from tedder.store.store import Store

BATCH = 32


def unembedded(sources: Sequence[Source], models: LocalModels) -> list[Source]:
    """The sources that still lack vectors, those with least left first."""
    lacking = [
        source
        for source in sources
        if models.embedder_names(source.language) and embedded_passages(source, models) < source.passages
    ]
    return sorted(lacking, key=lambda source: characters_left(source, models))


def characters_left(source: Source, models: LocalModels) -> int:
    return round(source.characters * (1 - embedded_passages(source, models) / source.passages))


def within(allowance: int, sources: Sequence[Source], models: LocalModels) -> list[Source]:
    """As many whole sources as fit in an allowance of characters: half a book would skew a search."""
    chosen = []
    for source in sources:
        allowance -= characters_left(source, models)
        if allowance < 0:
            break
        chosen.append(source)
    return chosen


def embed(
    sources: Sequence[Source], store: Store, models: LocalModels, progress: Progress, part: range | None = None
) -> int:
    """Embed what these sources lack at these positions, where a model can be had. Returns how many that was."""
    total = sum(source.passages - embedded_passages(source, models) for source in sources)
    done = 0
    for source in sources:
        name = models.vector_model(source.language)
        start, stop = (part.start, part.stop) if part else (0, source.passages)
        while name and (batch := store.vectors.pending(source, name, start, BATCH, stop)):
            vectors = models.vectors([passage.text for passage in batch.values()], source.language)
            if vectors is None:
                return done
            pairs = zip(batch, vectors.astype(STORED), strict=True)
            store.vectors.add(source, name, [(at, batch[at].digest, vector.tobytes()) for at, vector in pairs])
            start, done = max(batch) + 1, done + len(batch)
            progress("Embedding passages", min(done, total), total)
    return done
