"""Questions about a table itself: what it shows."""

import re

from tedder.answers.statements.shortlist import READ_WHOLE
from tedder.core.answer import Answer, Citation
from tedder.core.regex import regex
from tedder.store.snapshot import Snapshot
from tedder.tables.statements.drawn import drawn_in

INTRODUCES = regex(r"\b(?:following table|table (?:below|above)|as follows)\b|:\s*$", re.IGNORECASE)

_ASKS = regex(
    r"\W*what (?:(?:\w+ ){0,2}does (?:the|this) table "
    r"(?:show|present|provide|represent|summari[sz]e|contain)(?: us| me)?"
    r"|(?:\w+ ){0,2}is (?:shown|presented|provided) in (?:the|this) table|is (?:the|this) table about)\W*$",
    re.IGNORECASE,
)
_OPENING = regex(r"^the (?:following table|table (?:below|above)) (?:sets? (?:forth|out)|\w+) ", re.IGNORECASE)
_ENDING = regex(
    r"(?:,? (?:(?:is|are|was|were) )?(?:(?:\w+ed )?as follows|(?:consist|compris)\w* of the following|shown below))?"
    r"(?: ?\([^)]*\))?\W*$"
)


def about_the_table(question: str, snapshot: Snapshot) -> Answer | None:
    """The sentence that introduces the table, where there is only one table that can be meant."""
    if not _ASKS.match(question) or sum(source.passages for source in snapshot.sources.values()) > READ_WHOLE:
        return None
    tables = [(source, each) for n, source in snapshot.sources.items() for each in drawn_in(snapshot.all_passages(n))]
    if len(tables) != 1:
        return None
    source, drawn = tables[0]
    sentences = [(each, start, each.body[start:end]) for each in drawn.prose for start, end in each.sentences()]
    introducing = sorted(
        (each for each in sentences if INTRODUCES.search(each[2])), key=lambda it: "table" not in it[2]
    )
    if not introducing:
        return None
    passage, start, sentence = introducing[0]
    quote = " ".join(sentence.split())
    subject = _ENDING.sub("", _OPENING.sub("", quote), count=1)
    citation = Citation(source.location, passage.page, passage.line_at(start), quote)
    return Answer(f"{subject} [1]", subject, resource=source.location, citations=[citation])
