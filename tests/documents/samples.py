"""Small files of every format, and a short way to compare blocks."""

import io
import zipfile
from collections.abc import Callable
from email.message import EmailMessage

import docx
import pptx
import xlsxwriter

from tedder.documents import Document, Heading, Lines, Table, read_document
from tedder.documents.nested import placed_parts

PIXEL = bytes.fromhex("474946383961 0100 0100 800000 000000ffffff 2c 00000000 0100 0100 00 0202440100 3b")


def read(source: str | bytes, name: str, **options) -> Document:
    return read_document(source.encode() if isinstance(source, str) else source, name, **options)


def outline(document: Document) -> list:
    """Headings as "## text", Lines as a list of lines, tables as (header, rows), paragraphs as text."""

    def brief(block):
        if isinstance(block, Table):
            return [row.cells for row in block.header], [row.cells for row in block.rows]
        if isinstance(block, Heading):
            return f"{'#' * block.level} {block.text}"
        return block.text.split("\n") if isinstance(block, Lines) else block.text

    return [brief(block) for block in document.blocks]


def assert_verbatim(document: Document, source: str) -> None:
    lines = source.split("\n")
    for part in placed_parts(document.blocks):
        for offset, text in enumerate(part.text.split("\n")):
            assert text.strip() in lines[part.line - 1 + offset]


def zipped(parts: dict[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def saved(document) -> bytes:
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_file(text: str) -> bytes:
    document = docx.Document()
    document.add_paragraph(text)
    return saved(document)


def word_xml(body: str, **parts: str) -> bytes:
    namespace = 'xmlns="http://purl.oclc.org/ooxml/wordprocessingml/main"'
    links = "".join(f'<Relationship Id="{name}" Type="x/{name}" Target="{name}.xml"/>' for name in parts)
    return zipped(
        {
            "word/document.xml": f"<document {namespace}><body>{body}</body></document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}.xml": f"<{name} {namespace}>{xml}</{name}>" for name, xml in parts.items()},
        }
    )


def run(text: str, properties: str = "") -> str:
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def slides_file(text: str) -> bytes:
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = text
    return saved(deck)


def workbook(fill: Callable) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        fill(book, book.add_worksheet("Stock"))
    return buffer.getvalue()


def book(chapters: dict[str, str], extra: dict[str, str] | None = None) -> bytes:
    """The spine follows ``chapters``; the manifest and the zip list them backwards."""
    items = "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in reversed(chapters))
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    pages = {
        f"OPS/text/{name}.xhtml": f"<html><head><title/></head><body>{body}</body></html>"
        for name, body in reversed(chapters.items())
        if body
    }
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "OPS/book.opf": f"<package><title>Hay</title><manifest>{items}</manifest>{spine}</package>",
            **pages,
            **(extra or {}),
        }
    )


def email(subject: str, body: str) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = "Zoë <zoe@example.org>", "bob@example.org"
    message["Date"], message["Subject"] = "Tue, 05 Mar 2024 09:00:00 +0000", subject
    message.set_content(body)
    return message
