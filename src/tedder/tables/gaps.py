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
    """Those that may hold rows which are not stored."""
    return [*failed, *(source for source in read if _gap(source, None))]


def gap_for(table: Table, own: Sequence[Source], unread: Iterable[Source]) -> str | None:
    """Why a table may lack rows: one of its own sources, or one that could belong to it, was not read in full."""
    beside, known = _Neighbours(own, table.layout), set(table.sources)
    others = (source for source in unread if source.location not in known and beside.may_include(source))
    return gap_in(own, table.layout) or gap_in(others)


def expected_of(sources: Iterable[Source], own: Sequence[Source], layout: Layout) -> list[Source]:
    """Of some files in which no table was found, those that should have had rows of this one."""
    return list(filter(_Neighbours(own, layout).expect_rows_in, sources))


def gap_in(sources: Iterable[Source], layout: Layout | None = None, *, text_only: bool = False) -> str | None:
    """What these sources may lack for a table of some layout, or for a count of words. It follows "because"."""
    gaps = [gap for source in sources if (gap := _gap(source, "text" if text_only else layout))]
    if len(gaps) > 1:
        return f"{gaps[0]}, and {len(gaps) - 1:,} more of the sources may lack something too"
    return gaps[0] if gaps else None


def remarks_on(table: Table) -> list[str]:
    """For one who is handed the whole table, and so may meet any of its caveats."""
    return [*table.notes, *(f"A figure may be wrong, because {each.text}." for each in table.caveats)]


class _Neighbours:
    """The files of a table, and what their names say of other files."""

    def __init__(self, parts: Sequence[Source], layout: Layout) -> None:
        self._layout = layout
        self._names: dict[str, dict[tuple[str, ...], list[str]]] = {}
        for folder, name in (split_location(part.location) for part in parts):
            self._names.setdefault(folder, {}).setdefault(series_of(name), []).append(name)

    def may_include(self, source: Source) -> bool:
        """A file that gave nothing could belong if it is named like a part, whatever its format.

        With the ending of a part, it is enough to be of its kin, or to lie among several that are named in
        different ways. A file that was read in part must be the next of a series.
        """
        folder, name = split_location(source.location)
        if source.state == "ready" and (source.tables or not is_data_file(name)):
            return self.expect_rows_in(source)
        series, others = series_of(name), self._names.get(folder, {})
        if series in others and (series or period_of(name)):
            return True
        is_related = series in others or len(others) > 1 or any(are_kin(series, other) for other in others)
        return is_related and any(ending_of(name) == ending_of(names[0]) for names in others.values())

    def expect_rows_in(self, source: Source) -> bool:
        """That is not so for a manual's numbered chapters, nor for the notes in sales.md beside sales.csv."""
        folder, name = split_location(source.location)
        others = self._names.get(folder, {}).get(series_of(name), [])
        is_series = bool(series_of(name)) or len(others) > 1

        def is_like(other: str) -> bool:
            is_dated = bool(period_of(other)) and period_of(name) not in ((), period_of(other))
            is_numbered = is_data_file(name) and is_data_file(other) and numbers_of(name) not in ([], numbers_of(other))
            holds_records = self._layout != "table" or is_data_file(other)
            return (holds_records and ending_of(other) == ending_of(name)) or (is_series and (is_dated or is_numbered))

        return any(map(is_like, others))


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
