"""Why something counted over sources may fall short."""

import re
from collections.abc import Iterable, Sequence

from tedder.documents.document import LEFT_OUT
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.tables.part_names import are_kin, ending_of, is_data_file, numbers_of, period_of, series_of, split_location
from tedder.tables.storage import NO_TABLES
from tedder.tables.table import Layout, Table

_NOTHING_LOST = ("it is not a real .", LEFT_OUT)
_NOT_JSON = r"it is not valid JSON|line \d+ is not valid JSON|\d+ more lines are not valid JSON"
_HARMLESS = {"text": NO_TABLES, "json": _NOT_JSON, "log": _NOT_JSON}
"""A broken line of JSON is a row that does not fit. A log that starts with a bracket was taken for JSON at first."""
_EMPTY = "The file is empty"
_BLANK = "It holds no text; check"
_PLAIN_TEXT = ("csv", "tsv", "json", "jsonl", "ndjson", "log", "txt", "md")


def distinct_sources(snapshot: Snapshot) -> dict[int, Source]:
    """By generation. A file that is in several collections is taken once, in its newest version."""
    newest: dict[str, int] = {}
    for generation, source in snapshot.sources.items():
        newest[source.location] = max(generation, newest.get(source.location, 0))
    return {generation: snapshot.sources[generation] for generation in newest.values()}


def failed_sources(snapshot: Snapshot) -> list[Source]:
    """Those of which no copy was ever read. An empty file, such as a log just rotated, hides nothing."""
    read = {source.location for source in snapshot.sources.values()} if snapshot.failed else set()
    failed = (source for source in snapshot.failed if not _is_empty(source))
    return list({source.location: source for source in failed if source.location not in read}.values())


def _is_empty(source: Source) -> bool:
    reason = source.reason or ""
    return reason.startswith(_EMPTY) or (reason.startswith(_BLANK) and ending_of(source.name) in _PLAIN_TEXT)


def unread_sources(read: Iterable[Source], failed: list[Source]) -> list[Source]:
    """Those that may hold tables which are not stored."""
    broken = (s for s in read if s.state == "stale" or any(warning.startswith(NO_TABLES) for warning in s.warnings))
    return [*failed, *broken]


def gap_in(sources: Iterable[Source], layout: Layout | None = None, *, text_only: bool = False) -> str | None:
    """What these sources may lack for a table of some layout, or for a count of words. It follows "because"."""
    gaps = [gap for source in sources if (gap := _gap(source, "text" if text_only else layout))]
    if len(gaps) > 1:
        return f"{gaps[0]}, and {len(gaps) - 1:,} more of the sources may lack something too"
    return gaps[0] if gaps else None


def remarks_on(table: Table) -> list[str]:
    """For one who is handed the whole table, and so may meet any of its caveats."""
    return [*table.notes, *(f"A figure may be wrong, because {each.text}." for each in table.caveats)]


def may_be_part(source: Source, parts: Sequence[Source]) -> bool:
    """Whether an unread source could belong to a table.

    It could if it is named like a part, whatever its format. With the ending of a part, it is enough
    to be of its kin, or to lie among several that are named in different ways.
    """
    folder, name = split_location(source.location)
    beside = [place[1] for place in (split_location(part.location) for part in parts) if place[0] == folder]
    series, others = series_of(name), set(map(series_of, beside))
    if series in others and (series or period_of(name)):
        return True
    is_related = series in others or len(others) > 1 or any(are_kin(series, other) for other in others)
    return is_related and ending_of(name) in map(ending_of, beside)


def may_lack_rows(source: Source, parts: Sequence[Source], layout: Layout) -> bool:
    """Whether a file in which no table was found should have had rows of this one.

    Of a manual's numbered chapters that is not expected, nor of the notes in sales.md beside sales.csv.
    """
    folder, name = split_location(source.location)
    for part in parts:
        place, other = split_location(part.location)
        if place == folder and series_of(other) == series_of(name):
            is_like = ending_of(other) == ending_of(name) and (layout != "table" or is_data_file(other))
            is_next = period_of(name) not in ((), period_of(other)) and bool(period_of(other))
            is_next |= is_data_file(name) and is_data_file(other) and numbers_of(name) not in ([], numbers_of(other))
            if is_like or (is_next and (bool(series_of(name)) or len(parts) > 1)):
                return True
    return False


def _gap(source: Source, use: str | None) -> str | None:
    if source.state == "failed":
        return f"{source.name} could not be read"
    if source.state == "stale":
        return f"the newest version of {source.name} could not be read"
    if lost := [warning for warning in source.warnings if not _is_harmless(warning, source, use)]:
        cause = re.split(r"[.;] ", lost[0], maxsplit=1)[0].rstrip(".")
        return f"{source.name} may not have been read in full ({cause})"
    return None


def _is_harmless(warning: str, source: Source, use: str | None) -> bool:
    """Every warning names a loss, but for these few."""
    if use == "blocks" and source.format == "mbox" and "the attachment" in warning:
        return True
    return warning.startswith(_NOTHING_LOST) or bool(use in _HARMLESS and re.match(_HARMLESS[use], warning))
