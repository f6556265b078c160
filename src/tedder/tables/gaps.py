"""Why something counted over sources may fall short."""

from collections.abc import Iterable

from tedder.documents.document import LEFT_OUT
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.tables.storage import NO_TABLES

_NOTHING_LOST = ("it is not a real .", LEFT_OUT)
_EMPTY = "The file is empty"


def distinct_sources(snapshot: Snapshot) -> dict[int, Source]:
    """By generation. A file that is in several collections is taken once, in its newest version."""
    newest: dict[str, int] = {}
    for generation, source in snapshot.sources.items():
        newest[source.location] = max(generation, newest.get(source.location, 0))
    return {generation: snapshot.sources[generation] for generation in newest.values()}


def failed_sources(snapshot: Snapshot) -> list[Source]:
    """Those of which no copy was ever read. An empty file, such as a log just rotated, hides nothing."""
    read = {source.location for source in snapshot.sources.values()} if snapshot.failed else set()
    failed = (source for source in snapshot.failed if not (source.reason or "").startswith(_EMPTY))
    return list({source.location: source for source in failed if source.location not in read}.values())


def unread_sources(read: Iterable[Source], failed: list[Source]) -> list[Source]:
    """Those that may hold tables which are not stored."""
    broken = (s for s in read if s.state == "stale" or any(warning.startswith(NO_TABLES) for warning in s.warnings))
    return [*failed, *broken]


def gap_in(sources: Iterable[Source], *, text_only: bool = False) -> str | None:
    """It follows "because". With ``text_only``, tables that could not be read are no loss."""
    harmless = (*_NOTHING_LOST, NO_TABLES) if text_only else _NOTHING_LOST
    gaps = [gap for source in sources if (gap := _gap(source, harmless))]
    if len(gaps) > 1:
        return f"{gaps[0]}, and {len(gaps) - 1:,} more of the sources may lack something too"
    return gaps[0] if gaps else None


def _gap(source: Source, harmless: tuple[str, ...]) -> str | None:
    if source.state == "failed":
        return f"{source.name} could not be read"
    if source.state == "stale":
        return f"the newest version of {source.name} could not be read"
    if lost := [warning for warning in source.warnings if not warning.startswith(harmless)]:
        return f"{source.name} may not have been read in full ({lost[0].partition('; ')[0].partition('. ')[0]})"
    return None
