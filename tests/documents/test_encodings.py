import unicodedata

import pytest
from documents.samples import read

from tedder.documents import decode_text
from tedder.documents.user_files import read_text

FILES = {
    "a.txt": "Horaires\n\nLe café ouvre à sept heures.\nIl ferme tard.\n",
    "a.csv": 'name;price\nZoë;"1,50 €"\nRené;2\n',
    "a.json": '{\n"shop": "Größe",\n"staff": [{"name": "Zoë"}]\n}',
    "a.html": '<html><meta charset="utf-8">\n<h1>Café</h1>\n<p>Le café ouvre à sept heures.</p>',
    "b.html": '<html><meta charset="iso-8859-1">\n<p>Grüße aus Köln</p>',
    "a.eml": "Subject: Grüße\nFrom: a@example.org\n\nLe café ouvre à sept heures.\n",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_saved_another_way_reads_the_same(name, encoding, line_end):
    assert read(FILES[name].replace("\n", line_end).encode(encoding), name) == read(FILES[name], name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Le café ouvre à sept heures.", "cp1252"),
        ("The rent is £2,350 a month.", "cp1252"),
        ("The fee is 25 € per person.", "cp1252"),
        ("Use ½ cup of flour.", "cp1252"),
        ("Die Straße ist gesperrt.", "cp1252"),
        ("Größe", "cp1252"),
        ("„Maß“ für 5 €", "cp1252"),
        ("It’s “fine” – isn’t it…", "cp1252"),
        ("Søren, José, Müller and François ate crème brûlée", "cp1252"),
        ("Her résumé was naïve.", "cp1252"),
        ("Merci à tous.", "cp1252"),
        ("La città è bella.", "cp1252"),
        ("È vero.", "cp1252"),
        ("Tromsø is north.", "cp1252"),
        ("name,age\nNúñez,30\nBob,41\n", "cp1252"),
        ("item,price\nTea,£3\nCake,£4\n", "cp1252"),
        ("Mağaza saat yedide açılıyor, teşekkürler", "cp1254"),
        ("Το κατάστημα ανοίγει στις επτά το πρωί.", "cp1253"),
        ("名前,年齢\n田中,30\n鈴木,41", "cp932"),
        ("姓名,年龄\n张三,30\n李四,41", "gbk"),
        ("가게는 일곱 시에 문을 엽니다.", "cp949"),
        ("Привет, мир", "utf-16-le"),
        ("Магазин открывается в семь часов утра.", "cp1251"),
        ("Sklep otwiera się o siódmej. Zażółć gęślą jaźń, bo już późno.", "cp1250"),
        ("name,fee\n" + "Zoë,£5\nà Paris,£7\n" * 100, "cp1252"),
    ],
)
def test_code_pages_are_recognised(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_counts(encoding):
    text = "rye,4\n" * 100_000 + "Die Bäckerei öffnet früh."
    assert decode_text(text.encode(encoding))[-25:] == text[-25:]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_suites_and_histories_are_decoded_like_documents(tmp_path, encoding):
    (file := tmp_path / "cases.txt").write_bytes("Wann öffnet die Bäckerei?".encode(encoding))
    assert read_text(file) == "Wann öffnet die Bäckerei?"


def test_a_declared_charset_settles_short_text_but_not_against_utf8():
    assert decode_text("się".encode("cp1250"), "windows-1250") == "się"
    assert decode_text("się".encode(), "windows-1250") == "się"


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("5 €", "cp1252", "ISO-8859-1"),
        ("5 €", "iso8859-15", "ISO-8859-15"),
        ("Köln", "cp850", "ibm850"),
        ("Zażółć gęślą jaźń", "cp1250", "windows-1250"),
        ("Магазин открывается в семь часов утра.", "cp1251", "windows-1251"),
        ("Магазин открывается в семь часов утра.", "koi8-r", "KOI8-R"),
        ("商店七點開門。今天天氣很好。", "big5", "Big5"),
        ("①", "cp932", "Shift_JIS"),
        ("田中", "iso2022_jp", "iso-2022-jp"),
        *(("Die Straße ist gesperrt.", "cp1252", label) for label in ("no-such-charset", "utf-16", "us-ascii", "\0")),
    ],
)
def test_a_label_is_taken_as_its_writer_meant_it(text, encoding, label):
    assert decode_text(text.encode(encoding), label) == text


def test_decomposed_accents_and_colour_codes_are_normalised():
    assert decode_text(unicodedata.normalize("NFD", "\x1b[31mZoë\x1b[0m").encode()) == "Zoë"
