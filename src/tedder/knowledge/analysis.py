"""What is worked out from a document before it is stored: its language, passages, postings and tables."""

from collections.abc import Iterator

from tedder.documents.document import Document, Table
from tedder.knowledge.splitter import RowRun, split_with_runs
from tedder.search.postings import IN_HEADING, MAX_BATCH, build_postings
from tedder.store.outline import Outline
from tedder.store.passage import Passage
from tedder.tables.storage import NO_TABLES, packed_tables
from tedder.text.language import detect_language

WORTH_A_CORE = 300_000
BATCH_CHARACTERS = 2_000_000
LANGUAGE_SAMPLES = 40

Postings = tuple[dict[str, bytes], int]
"""Each term's entries in a batch, and the number of its words."""
Tables = tuple[list[tuple[Outline, bytes]], str | None]


def postings_of(batch: list[Passage], label: str, language: str) -> Postings:
    entries, words = build_postings([f"{label} {passage.text}" for passage in batch], language)
    headings = [passage.headings[-1].text if passage.headings else "" for passage in batch]
    headed = build_postings(headings, language)[0] if any(headings) else {}
    return entries | {IN_HEADING + term: data for term, data in headed.items()}, words


def tables_in(document: Document, name: str, language: str) -> Tables:
    """With a warning in their place if a finder fails, since that must not cost the file."""
    try:
        return packed_tables(document, name, language), None
    except Exception as error:
        return [], f"{NO_TABLES} ({type(error).__name__}). Its text is still searched. Please report this."


def language_of(document: Document) -> str:
    """Judged from samples spread through the text."""
    blocks = document.blocks[:: max(1, len(document.blocks) // LANGUAGE_SAMPLES)]
    size = max(400, 16_000 // max(1, len(blocks)))
    texts = (
        " ".join(row.text for row in [*b.header, *b.rows[:40]]) if isinstance(b, Table) else b.text for b in blocks
    )
    return detect_language(" ".join(text[:size] for text in texts))


def batches_of(document: Document, name: str) -> Iterator[list[Passage] | RowRun]:
    batch: list[Passage] = []
    characters = 0
    for passage in split_with_runs(document, name):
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
