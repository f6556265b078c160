"""PDF files: text in reading order, with headings, tables and OCR for scans."""

from tedder.documents.pdf.reader import read_image, read_pdf

__all__ = ["read_image", "read_pdf"]
