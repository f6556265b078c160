"""Write a document's passages, lexical index and tables as a draft."""

from collections.abc import Iterable, Iterator
from functools import partial

from tedder.core.errors import StoreError
from tedder.core.second_core import sidelined
from tedder.documents.document import Document, Table
from tedder.knowledge.finding import WORTH_A_CORE, Finding, language_of, tables_in
from tedder.knowledge.row_indexer import index_rows
from tedder.knowledge.splitter import RowRun, split_with_runs
from tedder.search.landmarks import landmarks
from tedder.search.postings import IN_HEADING, MAX_BATCH, build_postings
from tedder.store.generations import Draft, Intent
from tedder.store.passage import Passage
from tedder.store.source import Source, file_name
from tedder.store.store import Store
from tedder.tables.groups import LARGEST_FILE
from tedder.tables.stored_blocks import pack_blocks
from tedder.text.terms import label_of

BATCH_CHARACTERS = 2_000_000
UNSECTIONED = ("log", "code", "json", "jsonl")


def write_draft(
    store: Store, document: Document, intent: Intent, old: Source | None, ahead: Finding | None = None
) -> Draft:
    """A source's file name and title count as words of each of its passages.

    ``ahead`` gives its tables, if they are being found already.
    """
    name, language = file_name(intent.location), language_of(document)
    draft = store.sources.draft(intent, document.format, document.title, language)
    if old and old.embedded:
        draft.inherit_vectors(old)
    try:
        find = ahead or partial(tables_in, document, name, language)
        with sidelined(find, not ahead and _is_long(document)) as found:
            _index(draft, document, intent.location, language)
            tables, warning = found()
        draft.append_tables(tables, pack_blocks(document.blocks) if draft.characters <= LARGEST_FILE else None)
    except (StoreError, MemoryError):
        draft.discard()
        raise
    document.warnings += [warning] if warning and warning not in document.warnings else []
    return draft


def _index(draft: Draft, document: Document, location: str, language: str) -> None:
    name = file_name(location)
    label = label_of(name, document.title)
    for batch in _batches(split_with_runs(document, name)):
        if isinstance(batch, RowRun):
            index_rows(draft, batch, label, language)
            continue
        entries, words = build_postings([f"{label} {passage.text}" for passage in batch], language)
        headings = [passage.headings[-1].text if passage.headings else "" for passage in batch]
        headed = build_postings(headings, language)[0] if any(headings) else {}
        entries |= {IN_HEADING + term: data for term, data in headed.items()}
        draft.append(batch, entries | (landmarks(batch, location) if document.format not in UNSECTIONED else {}), words)


def _is_long(document: Document) -> bool:
    sizes = (100 * len(block.rows) if isinstance(block, Table) else len(block.text) for block in document.blocks)
    return sum(sizes) >= WORTH_A_CORE


def _batches(passages: Iterable[Passage | RowRun]) -> Iterator[list[Passage] | RowRun]:
    batch: list[Passage] = []
    characters = 0
    for passage in passages:
        if isinstance(passage, RowRun):
            yield from filter(None, [batch, passage])
            batch, characters = [], 0
            continue
        batch.append(passage)
        characters += len(passage.body) + len(passage.header)
        if len(batch) == MAX_BATCH or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
