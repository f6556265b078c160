"""A citation's place is named in the words of its format."""

import pytest
from conftest import ROOT
from sheet_samples import harbour

from tedder.knowledge.excerpt import Quote, excerpt_of

pytestmark = pytest.mark.usefixtures("no_models")


def test_the_commands_name_a_sheet_and_its_row(command, write):
    path = write("harbour.xlsx", harbour())
    for call in (["ask", "Which mooring has the keeper Ingrid?", path], ["rows"], ["search", "Ingrid"], ["trace"]):
        shown = command(*call).stdout
        assert 'harbour.xlsx, sheet "Fees 2026", row ' in shown and "page 3" not in shown


def test_a_long_sheet_is_read_near_a_row(lexical, write):
    lexical.add(write("harbour.xlsx", harbour(2000)))
    with lexical.reading(lexical.files()[0].id) as reading:
        assert reading.sheets == {1: "Boats", 3: "Fees 2026"}
        for line in (4, 777, 2003):
            near = [passage for _, passage in reading.passages(reading.near(3, line))]
            assert len(near) <= 3 and line in [part.line for each in near for part in each.parts]


def cited(tedder, path, *quote):
    tedder.add(path)
    with tedder.reading(tedder.files(within=path)[0].id) as reading:
        found = excerpt_of(reading, Quote(*quote))
    return found.is_lost or [(each.line, each.text[slice(*each.mark)]) for each in found.pieces if each.mark]


def test_an_excerpt_marks_what_was_quoted_where_it_was_quoted(lexical, write):
    rooms = write("rooms.csv", "room,state\n" + "112,free\n12,free\n" * 400)
    assert cited(lexical, rooms, "12,free", None, 601) == [(601, "12,free")]
    assert cited(lexical, rooms, "room,state", None, 1) == [(None, "room,state")]
    notes = write("notes.md", "# Gulls\n\nThey nest\non the roof. They fish.\n\n# Terns\n\nThey fish.\n\nThey dive.\n")
    assert cited(lexical, notes, "They nest on the roof.", None, 3) == [(3, "They nest\non the roof.")]
    assert cited(lexical, notes, "They fish. They dive.", None, 8) == [(8, "They fish."), (10, "They dive.")]
    assert cited(lexical, notes, "Terns", None, 6) == [(6, "Terns")]
    assert cited(lexical, notes, "They swim.", None, 8) is True
    book = write("harbour.xlsx", harbour(2000))
    assert cited(lexical, book, "Quay 1500\tOlaf\t1540", 3, 1504) == [(1504, "Quay 1500\tOlaf\t1540")]


@pytest.mark.parametrize("name", ["handbook.md", "lease.pdf", "minutes.docx", "people.html", "suppliers.xlsx"])
def test_every_sentence_of_a_source_is_found_again(lexical, name):
    lexical.add(ROOT / "examples" / name)
    with lexical.reading(lexical.files()[0].id) as reading:
        for _, passage in reading.passages(reading.positions):
            for start, end in passage.sentences():
                quote = Quote(passage.body[start:end], passage.page, passage.line_at(start))
                marked = [each.text[slice(*each.mark)] for each in excerpt_of(reading, quote).pieces if each.mark]
                assert " ".join(marked).split() == quote.text.split()
