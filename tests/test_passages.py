import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.documents import Document, Heading, Lines, Paragraph, read_document
from tedder.knowledge.splitter import LONGEST, split
from tedder.text.language import detect_language
from tedder.text.sentences import sentence_spans


def passages(text, name):
    return list(split(read_document(text.encode(), name)))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Amin paid $3.50 on Jan. 5.", "Was it enough?", "No!"],
        ['"Why?" she asked.', "J. R. Hartley left the U.S. in May."],
        ["The owner is Quay Ltd.", "The tenant is not."],
        ["Am 3. Mai kamen z. B. ca. 20 Gäste.", "Es regnete im 19. Jahrhundert."],
        ["it rained.", "we stayed in."],
        ["東京は大きい。", "大阪も大きい。"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Where is the key?", "en"),
        ("Wo ist der Schlüssel?", "de"),
        ("When did the war die down?", "en"),
        ("La boulangerie ouvre à sept heures et ferme le soir dans la rue.", "fr"),
        ("id,country\n1,de\n2,de\n3,no", "en"),
        ("name,deck\nUna Bell,Galley\nRavi Das,Bridge", "en"),
        ("東京は大きい", "und"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


def test_every_piece_of_a_long_entry_keeps_its_date():
    found = passages("# Log\n\n## 2025-04-01\n\n" + "The wind rose again in the night. " * 200, "log.md")
    assert len(found) > 5
    assert all(passage.text.startswith("Log\n2025-04-01\nThe wind") for passage in found)


def test_dated_entries_are_not_gathered_together():
    found = passages("2025-04-01: Rain.\n\n2 April 2025. Sun.\n\nApril 3, 2025 - Fog.", "log.txt")
    assert [passage.line for passage in found] == [1, 3, 5]


def test_every_row_stays_whole_and_under_its_header():
    rows = [f"boat {n},{n * 7} metres" for n in range(300)]
    found = passages("name,length\n" + "\n".join(rows), "boats.csv")
    assert len(found) > 5
    assert all(passage.text.startswith("name,length\n") for passage in found)
    assert [(p.line_at(a), p.body[a:b]) for p in found for a, b in p.sentences()] == list(enumerate(rows, 2))


def test_a_heading_with_nothing_beneath_it_is_kept():
    document = Document("test", [Heading("Cover", 1, 1), Heading("Plan", 1, 2), Paragraph("Sail at dawn.", 2)])
    assert [(passage.text, passage.page) for passage in split(document)] == [("Cover", 1), ("Plan\nSail at dawn.", 2)]


WORDS = st.sampled_from(
    ["tide", "Quay.", "Dr.", "é?", "\n", "\n", " ", " ", " ", "- ", "x" * 700, "Long one. " * 40, ":"]
)


@given(st.lists(st.tuples(st.sampled_from([Paragraph, Lines]), st.lists(WORDS, max_size=30).map("".join)), max_size=8))
def test_splitting_loses_nothing_and_every_sentence_is_on_its_line(blocks):
    source, made = "", []
    for kind, text in blocks:
        made.append(kind(text, None, source.count("\n") + 1))
        source += text + "\n\n\n"
    lines, quoted = source.split("\n"), ""
    for passage in split(Document("test", made)):
        assert 0 < len(passage.body) <= LONGEST
        for start, end in passage.sentences():
            assert passage.body[start:end].split("\n")[0] in lines[passage.line_at(start) - 1]
            quoted += passage.body[start:end]
    assert "".join(quoted.split()) == "".join(source.split())
