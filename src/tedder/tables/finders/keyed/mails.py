"""A mail as a record."""

from itertools import pairwise

from tedder.documents.document import Block, Heading, Lines
from tedder.documents.nested import placed_parts
from tedder.tables.finders.keyed.record import Record

_HEADERS = ("From", "To", "Cc", "Bcc", "Date")


def read_mail(blocks: list[Block]) -> Record:
    """The reader gives the subject as a heading, then the headers as one block, then the text."""
    subject, *rest = blocks
    values = {"subject": subject.text} if isinstance(subject, Heading) else {}
    head = rest[0].text.split("\n") if rest and isinstance(rest[0], Lines) else []
    headers = {key.lower(): value for key, _, value in (line.partition(": ") for line in head) if key in _HEADERS}
    texts = [part.text for part in placed_parts(blocks)]
    body = "\n\n".join(texts[2 if headers else 1 :])
    return Record("\n\n".join(texts), values=values | headers, free_text=body, is_fit=bool(headers))


def split_mails(blocks: list[Block]) -> list[list[Block]]:
    starts = [n for n, block in enumerate(blocks) if isinstance(block, Heading) and block.level == 1]
    return [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]
