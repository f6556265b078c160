"""Bytes to text with locations. Each reader, and its library, is imported when a file needs it."""

from tedder.documents.document import Block, Document, Heading, Lines, Paragraph, Row, Table
from tedder.documents.encoding import decode_text
from tedder.documents.limits import Limits
from tedder.documents.links import html_links
from tedder.documents.raw import RawFile
from tedder.documents.readers import read_document

__all__ = [
    "Block",
    "Document",
    "Heading",
    "Limits",
    "Lines",
    "Paragraph",
    "RawFile",
    "Row",
    "Table",
    "decode_text",
    "html_links",
    "read_document",
]
