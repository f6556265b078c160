"""Write a document's passages, lexical index and tables as a draft."""

from functools import partial

from tedder.core.errors import StoreError
from tedder.core.second_core import sidelined
from tedder.documents.document import Document, Table
from tedder.knowledge.ahead import Ahead
from tedder.knowledge.analysis import WORTH_A_CORE, batches_of, language_of, postings_of, tables_in
from tedder.knowledge.row_indexer import index_rows
from tedder.knowledge.splitter import RowRun
from tedder.search.landmarks import landmarks
from tedder.store.generations import Draft, Intent
from tedder.store.source import Source, file_name
from tedder.store.store import Store
from tedder.tables.groups import LARGEST_FILE
from tedder.tables.stored_blocks import pack_blocks
from tedder.text.terms import label_of

UNSECTIONED = ("log", "code", "json", "jsonl")


def write_draft(
    store: Store, document: Document, intent: Intent, old: Source | None, ahead: Ahead | None = None
) -> Draft:
    """A source's file name and title count as words of each of its passages."""
    name, language = file_name(intent.location), language_of(document)
    draft = store.sources.draft(intent, document.format, document.title, language)
    if old and old.embedded:
        draft.inherit_vectors(old)
    try:
        find = ahead.tables if ahead else partial(tables_in, document, name, language)
        with sidelined(find, not ahead and _is_long(document)) as found:
            _index(draft, document, intent.location, language, ahead)
            tables, warning = found()
        draft.append_tables(tables, pack_blocks(document.blocks) if draft.characters <= LARGEST_FILE else None)
    except (StoreError, MemoryError):
        draft.discard()
        raise
    document.warnings += [warning] if warning and warning not in document.warnings else []
    return draft


def _index(draft: Draft, document: Document, location: str, language: str, ahead: Ahead | None) -> None:
    name = file_name(location)
    label = label_of(name, document.title)
    ready = iter(ahead.postings()) if ahead else None
    for batch in batches_of(document, name):
        if isinstance(batch, RowRun):
            index_rows(draft, batch, label, language)
            continue
        entries, words = next(ready) if ready else postings_of(batch, label, language)
        draft.append(batch, entries | (landmarks(batch, location) if document.format not in UNSECTIONED else {}), words)


def _is_long(document: Document) -> bool:
    sizes = (100 * len(block.rows) if isinstance(block, Table) else len(block.text) for block in document.blocks)
    return sum(sizes) >= WORTH_A_CORE
