"""OpenDocument, RTF, the old Office formats, Outlook, notebooks, XML, databases and the user's own readers."""

import datetime
import io
import json
import sqlite3
import struct
from contextlib import closing
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from documents.compound import compound_file
from documents.samples import outline, read, zipped

from tedder import Tedder, TedderError, reader

OFFICE = Path(__file__).parents[1] / "fixtures" / "office"
"""Saved by LibreOffice."""


def open_document(kind: str, body: str, styles: str = "") -> bytes:
    content = f"<document-content><styles>{styles}</styles><body><{kind}>{body}</{kind}></body></document-content>"
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def test_open_text():
    styles = """<style name="s"><text-properties text-line-through-style="solid"/></style>
        <style name="t" parent-style-name="s"/><style name="u"><text-properties text-position="33% 58%"/></style>
        <list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="."/>
        <list-level-style-number level="2" num-format="a" display-levels="2"/></list-style>"""
    inner = "<list><list-item><p>{}</p></list-item></list>".format
    body = f"""<tracked-changes><deletion><p>Gone</p></deletion></tracked-changes><h outline-level="2">Hay</h>
        <p>It is<s/><span style-name="t">9</span>10<span style-name="u">3</span><annotation><creator>Ada</creator>
        <p>Sure?</p></annotation> kilos.<note>
        <note-citation>1</note-citation><note-body><p>Dry.</p></note-body></note></p>
        <list style-name="L"><list-item><p>Mow</p>{inner("Early")}</list-item></list>
        <list style-name="L" continue-numbering="true"><list-item>{inner("Late")}</list-item></list>
        <table><table-header-rows><table-row>{"".join(f"<table-cell><p>{n}</p></table-cell>" for n in "ABC")}
        </table-row></table-header-rows><table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"/>
        <table-cell><p>4</p></table-cell></table-row></table>"""
    assert outline(read(open_document("text", body, styles), "a.odt")) == [
        *("## Hay", "It is 10^3 kilos.", "Comment by Ada: Sure?", "Footnote: Dry.", "1. Mow", "1.a Early", "1.b Late"),
        ([["A", "B", "C"]], [["", "", "4"]] * 2),
    ]


def test_open_slides():
    frame = '<frame class="{}" y="{}cm"><text-box><p>{}</p></text-box></frame>'.format
    first = frame("", 9, "Below") + frame("", 3, "Above") + frame("title", 1, "Hay") + frame("page-number", 20, "1")
    body = f"<page>{first}<notes>{frame('notes', 0, 'Smile')}</notes></page><page>{frame('', 1, 'Rye')}</page>"
    document = read(open_document("presentation", body), "a.odp")
    assert outline(document) == ["# Hay", "Above", "Below", "## Notes", "Smile", "# Slide 2", "Rye"]
    assert [block.page for block in document.blocks] == [1] * 5 + [2] * 2


def test_rtf():
    row = r"\trowd\cellx1\cellx2\cellx3\pard\intbl {}\cell {}\cell {}\cell\row ".format
    source = (
        r"{\rtf1\ansi\ansicpg1252{\header Mill\par}\pard Gr\'fc\'dfe, 10{\super 6} in C:\\i{\*\annotation Why?}\par "
    )
    assert outline(read(source + row("Crop", "Note", "Kilos") + row("Hay", "", 3) + "}", "a.doc")) == [
        *("Mill", "Grüße, 10^6 in C:\\i", "Comment: Why?"),
        ([["Crop", "Note", "Kilos"]], [["Hay", "", "3"]]),
    ]
    assert "cut off" in read(source, "a.rtf").warnings[0]


def test_old_word():
    document = read((OFFICE / "terms.doc.xz").read_bytes(), "terms.doc.xz")
    found = outline(document)
    assert {"# Supply terms", "Rent is 950", "2. Second item", "- A bullet"} <= set(map(str, found))
    assert "The store has 120 m² and 10^6 grains on the 1st floor." in found
    assert ([["Item", "Note", "Price"]], [["Rye", "", "3"], ["Oats", "dry", "4"], ["", "wet", "5"]]) in found
    assert found[-1] == "Comment by Ben: Check with Ada"
    assert "tick boxes" in document.warnings[-1]


def test_old_slides():
    blocks = read((OFFICE / "talk.ppt.xz").read_bytes(), "talk.ppt.xz").blocks
    assert {("Title 1", 1), ("Note 1", 1), ("Untitled box", 2), ("Title 3", 3)} <= {(b.text, b.page) for b in blocks}


def properties(header: int, values: dict) -> dict:
    streams, listed = {}, bytes(header)
    for number, value in values.items():
        kind = {int: 0x03, str: 0x1F, bytes: 0x102}[type(value)]
        listed += struct.pack("<HH4xI4x", kind, number, value if kind == 3 else 0)
        if kind != 3:
            streams[f"__substg1.0_{number:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
    return streams | {"__properties_version1.0": listed}


def test_outlook_message_with_attachments():
    inner = properties(24, {0x37: "Rye", 0x1013: b"<p>It is <s>wet</s> dry.</p>"})
    message = properties(32, {0x37: "Grüße", 0xC1A: "Zoë", 0xC1F: "/O=MILL/CN=ZOE", 0x1000: "See these."}) | {
        "__recip_version1.0_#0": properties(8, {0xC15: 1, 0x3001: "Bob", 0x39FE: "bob@example.org"}),
        "__recip_version1.0_#1": properties(8, {0xC15: 3, 0x3003: "eve@example.org"}),
        "__attach_version1.0_#0": properties(8, {0x3707: "größe.csv", 0x3701: "Crop,Kilos\nHäy,3\n".encode()}),
        "__attach_version1.0_#1": properties(8, {}) | {"__substg1.0_3701000D": inner},
    }
    assert outline(read(compound_file(message), "a.msg")) == [
        *("# Grüße", ["From: Zoë", "To: Bob <bob@example.org>", "Bcc: eve@example.org"], "See these."),
        *("## Attachment: größe.csv", ([["Crop", "Kilos"]], [["Häy", "3"]]), "## Rye", "It is dry."),
    ]


def test_notebook():
    outputs = [{"text": ["3\n"]}, {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Hay\n", "\n", "It is dry."]},
        {"cell_type": "code", "source": "# weigh\nprint(3)", "outputs": outputs},
    ]
    document = read(json.dumps({"cells": cells}), "a.ipynb")
    assert outline(document) == ["# Hay", "It is dry.", ["# weigh", "print(3)"], ["3"]]
    assert [block.page for block in document.blocks] == [1, 1, 2, 2]


def test_xml_records_are_tables():
    source = """<?xml version="1.0" encoding="ISO-8859-1"?><export xmlns="urn:x"><by>Zoë</by>
        <order id="A"><to><town>Hull</town></to><fee>2</fee><line kilos="1"/><line kilos="4"/></order>
        <order id="B"><field name="fee">3</field><line kilos="5"/></order></export>"""
    document = read(source.encode("latin-1"), "a.xml")
    assert outline(document) == [
        *("# export", ["by: Zoë"], "# order", ([["id", "to town", "fee"]], [["A", "Hull", "2"], ["B", "", "3"]])),
        *(
            "# line",
            ([["order id", "order to town", "kilos"]], [["A", "Hull", "1"], ["A", "Hull", "4"], ["B", "", "5"]]),
        ),
    ]
    assert [row.line for row in document.blocks[3].rows] == [2, 3]


def test_xml_prose_is_text():
    part = "<part><title>{}</title><para>Turn it <b>twice</b>.</para></part>".format
    found = outline(read(f"<book>{part('Hay')}{part('Rye')}</book>", "a.xml"))
    assert found == ["# book", "## Hay", "Turn it twice.", "## Rye", "Turn it twice."]
    assert "not well-formed" in read("<a><b>Hay</a>", "a.xml").warnings[0]


def test_parquet():
    stamps = pyarrow.array([datetime.datetime(2024, 3, 5, 9), None], pyarrow.timestamp("ns", "+02:00"))
    columns = {"cut": stamps, "kilos": pyarrow.array([0.1, float("nan")], "float32"), "tags": [["a", "b"], []]}
    pyarrow.parquet.write_table(pyarrow.table(columns | {"__index_level_0__": [7, 8]}), file := io.BytesIO())
    rows = [["2024-03-05 11:00:00+02:00", "0.1", "a, b"], ["", "", ""]]
    assert outline(read(file.getvalue(), "a.parquet")) == [([["cut", "kilos", "tags"]], rows)]


def test_a_database_in_use_is_read_whole_and_without_its_secrets(lexical, folder):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "farm.db", isolation_level=None)) as database:
        database.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE buyers (name, town, password_hash); CREATE TABLE sellers (name, town);
            CREATE VIEW everyone AS SELECT name FROM buyers; CREATE VIRTUAL TABLE finder USING fts5(name);
            INSERT INTO buyers VALUES ('Ada', 'Hull', 'xyzzy'), ('Ben', 'York', 'plugh');
            INSERT INTO sellers VALUES ('Cleo', 'Ely'), ('Dan', 'Bath'), ('Eva', 'Ely');"""
        )
        report = lexical.add(folder)
    assert (len(report.added), report.failed) == (1, [])
    assert "password_hash" in report.warnings[0].reason
    assert {table.name: table.rows for table in lexical.tables()} == {"buyers": 2, "sellers": 3}
    assert not lexical.search("xyzzy")


def test_a_copy_of_a_store_is_never_read(lexical, write, folder):
    write("notes.md", "Hay is dry.")
    lexical.export_store(folder / "backup.db")
    assert "Tedder store" in lexical.add(folder).failed[0].reason


@reader("srt")
def subtitles(file):
    return "\n\n".join(line for line in file.text().splitlines() if line[:1].isalpha())


def test_a_registered_reader_reads_stored_files_again(lexical, write, folder):
    write("film.srt", "1\n00:01 --> 00:02\nHay is dry.")
    write("films.zip", zipped({"short.SRT": "2\n00:03 --> 00:04\nHay is wet."}))
    lexical.add(folder)
    lexical.register(subtitles)
    assert len(lexical.add(folder).updated) == 2
    assert sorted(match.text for match in lexical.search("hay")) == ["Hay is dry.", "Hay is wet."]


def test_a_reader_that_fails_is_named(lexical, write):
    lexical.register(reader(".dat")(lambda file: 1 / 0))
    assert "ZeroDivisionError" in lexical.add(write("a.dat", "Hay")).failed[0].reason
    with pytest.raises(TedderError, match="extensions"):
        reader(subtitles)


def test_a_plug_in_brings_a_reader(tmp_path, write, monkeypatch):
    module = write("shouts.py", "import tedder\nloud = tedder.reader('txt')(lambda file: file.text().upper())")
    monkeypatch.syspath_prepend(module.parent)
    with Tedder(tmp_path / "home", plugins="shouts") as tedder:
        assert tedder.show(write("a.txt", "Hay.")).passages[0].body == "HAY."
