"""Choosing a reader, refusing with a cause, and surviving any bytes."""

import contextlib
import gzip
import io
import subprocess
import sys
import time

import docx
import pytest
from documents import samples
from documents.samples import PIXEL, assert_verbatim, outline, read, unzipped, word_file, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from tedder.core.errors import UnreadableError
from tedder.documents import Limits, decode_text

QUICK = settings(derandomize=True, max_examples=200, deadline=None, database=None)
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
CONTAINERS = {
    "docx": word_file("Hay"),
    "pptx": samples.slides_file("Hay"),
    "xlsx": samples.workbook(lambda _, sheet: sheet.write_row(0, 0, ["Hay", 3])),
    "epub": samples.book({"a": "<p>Hay</p>"}),
}
PIECES = [
    *("\n", "\n", "\n\n", " ", "\t", "\x0c", "\u2028", "hay", "Oats are dry.", "é", "12", "2024-03-05", "CHAPTER I"),
    *("# ", "```", "~~~", "---", "===", "|", "|-|-|", "- ", "**", "a: ", ",", ";", '"', "{", "}", "[", "]", '"k":'),
]
TAGS = ["p", "table", "tr", "td", "th", "pre", "h1", "ol", "li", "br", "b", "td colspan=2", "caption", "div"]


def picture_only_document() -> bytes:
    document = docx.Document()
    document.add_picture(io.BytesIO(PIXEL))
    return samples.saved(document)


def forwarded(times: int) -> bytes:
    return b"Subject: Fwd\nContent-Type: message/rfc822\n\n" * times + b"Subject: Hay\n\nDry."


@pytest.mark.parametrize("kind", CONTAINERS)
def test_content_beats_the_name(kind):
    assert read(CONTAINERS[kind], "notes.txt").format == kind


@pytest.mark.parametrize(
    ("source", "name", "media_type", "kind"),
    [
        ("<!DOCTYPE html><p>Hay", "page.txt", None, "html"),
        ("<b>Hay</b>", "index.php", "text/html; charset=utf-8", "html"),
        ("# Hay", "README.md", "text/plain", "markdown"),
        ("a\tb\n1\t2\n3\t4\n5\t6\n", "export.xls", None, "tsv"),
        ("Hay, oats\nand rye, too\nare dry, now\nand then, too\n", "NOTES", None, "text"),
        ("#!/bin/sh\n# no heading", "run", None, "code"),
    ],
)
def test_text_formats_are_recognised(source, name, media_type, kind):
    assert read(source, name, media_type=media_type).format == kind


REFUSALS = [
    (b"", "a.txt", "empty"),
    (b" \n\n", "a.txt", "no text"),
    (b"\n", "a.csv", "no text"),
    (word_file(""), "a.docx", "no text"),
    (bytes(range(256)) * 4, "a.txt", "binary"),
    (bytes(5000), "a.txt", "binary|no text"),
    (PIXEL, "a.txt", "image|empty|no text"),
    (picture_only_document(), "a.docx", "only images"),
    (zipped({"META-INF/MANIFEST.MF": "Hay"}), "a.jar", "program"),
    (gzip.compress(gzip.compress(b"Hay")), "a.gz", "archive"),
    (CONTAINERS["docx"][:2000], "a.docx", "corrupt"),
    (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "a.xlsx", "password"),
    (COMPOUND_FILE + "WordDocument".encode("utf-16-le"), "a.doc", "corrupt"),
    (
        COMPOUND_FILE + "Workbook\0".encode("utf-16-le") + b"\t\x08\x10\0\0\x06\x05" + bytes(13) + b"/\0",
        "a.xls",
        "password",
    ),
    (b"<html><script>draw()</script>", "a.html", "scripts"),
    (b"[" * 100_000, "a.json", "raise max_nesting"),
    (b"<div>" * 100_000 + b"Hay", "a.html", "raise max_nesting"),
    (forwarded(120), "a.eml", "raise max_nesting"),
    (forwarded(3000), "a.eml", "raise max_nesting"),
]


@pytest.mark.parametrize(("data", "name", "cause"), REFUSALS, ids=[cause for *_, cause in REFUSALS])
def test_refusals_give_the_cause(data, name, cause):
    with pytest.raises(UnreadableError, match=cause) as refusal:
        read(data, name)
    assert name not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "unit"),
    [("a.html", "<!-- a>"), ("a.html", '<a b="'), ("a.py", "\n"), ("a.md", "-"), ("a.md", "|  "), ("a.csv", "a@")],
)
def test_repetition_does_not_make_reading_slow(name, unit):
    start = time.process_time()
    read(f"a|b,c\n{unit * 50_000} x,1\n2,3", name)
    assert time.process_time() - start < 3


def test_size_limits_name_their_setting():
    with pytest.raises(UnreadableError, match="raise max_file_mb"):
        read(b"a" * 1_000_001, "a.txt", limits=Limits(max_file_mb=1))
    with pytest.raises(UnreadableError, match="raise max_unpacked_mb"):
        read(zipped({"word/document.xml": bytes(2_000_000)}), "a.docx", limits=Limits(max_unpacked_mb=1))


def test_xml_entities_are_neither_expanded_nor_fetched(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    entities = f'<!DOCTYPE document [<!ENTITY a "grown"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    data = zipped({"word/document.xml": f"{entities}<document><p><r><t>Hay&a;&b; dries</t></r></p></document>"})
    assert outline(read(data, "a.docx")) == ["Hay dries"]


def test_importing_loads_no_parser():
    code = "import sys, tedder.documents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"lxml", "python_calamine", "chardet", "pypdfium2", "anydoc", "olefile"}.isdisjoint(loaded)


@QUICK
@given(
    st.binary(max_size=200), st.sampled_from(["txt", "md", "csv", "json", "html", "eml", "docx", "py", "xml", "ipynb"])
)
def test_any_bytes_are_read_or_refused(data, extension):
    decode_text(data).encode()
    with contextlib.suppress(UnreadableError):
        assert read(data, f"a.{extension}").blocks


@QUICK
@given(st.sampled_from(list(CONTAINERS)), st.integers(0, 99), st.integers(0, 9999), st.binary(max_size=4))
def test_any_damage_inside_a_container_is_read_or_refused(kind, part, position, damage):
    parts = {name: content for name, content in unzipped(CONTAINERS[kind]).items() if len(content) < 6000}
    name = list(parts)[part % len(parts)]
    position %= len(parts[name])
    parts[name] = parts[name][:position] + damage + parts[name][position + 2 :]
    with contextlib.suppress(UnreadableError):
        assert read(zipped(parts), f"a.{kind}").blocks


@pytest.mark.parametrize("extension", ["txt", "md", "csv", "py", "log", "jsonl"])
@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_text_is_complete_and_stands_on_its_line(extension, pieces):
    source = "".join(pieces) + "\n\nThe end"
    document = read(source, f"a.{extension}")
    assert_verbatim(document, source)
    assert "The end" in str(outline(document))


@QUICK
@given(st.lists(st.tuples(st.sampled_from(["<{}>", "</{}>", "<{}\n>", "<{}>\n"]), st.sampled_from(TAGS)), max_size=20))
def test_no_markup_loses_text(tags):
    source = "".join(f"{form.format(tag)} word{index}. " for index, (form, tag) in enumerate(tags))
    found = str(outline(read(f"<p>Start</p>{source}", "a.html")))
    assert all(f"word{index}." in found for index in range(len(tags)))
