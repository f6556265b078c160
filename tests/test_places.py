"""A citation's place is named in the words of its format."""

import io

import pytest
import xlsxwriter

pytestmark = pytest.mark.usefixtures("no_models")


def harbour(moorings=3):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        boats, hidden, fees = map(book.add_worksheet, ["Boats", "Drafts", "Fees 2026"])
        hidden.hide()
        for number, row in enumerate([["boat", "length"], ["Petrel", 9], ["Skua", 12], ["Tern", 7]]):
            boats.write_row(number, 0, row)
        fees.write(0, 0, "Harbour fees")
        fees.write_row(2, 0, ["mooring", "keeper", "fee"])
        for number in range(moorings):
            fees.write_row(3 + number, 0, [f"Quay {number}", "Ingrid" if number == 1 else "Olaf", 40 + number])
    return buffer.getvalue()


def test_the_commands_name_a_sheet_and_its_row(command, write):
    path = write("harbour.xlsx", harbour())
    command.json("add", path)
    (answer,) = command.json("ask", "Which mooring has the keeper Ingrid?")
    assert answer["citations"][0].items() >= {"page": 3, "line": 5, "where": 'sheet "Fees 2026", row 5'}.items()
    for call in (["ask", "Which mooring has the keeper Ingrid?"], ["rows"], ["search", "Ingrid"], ["trace"]):
        shown = command(*call).stdout
        assert 'harbour.xlsx, sheet "Fees 2026", row ' in shown and "page 3" not in shown
    assert 'sheet "Boats", row 2' in command("show", path).stdout


def test_a_long_sheet_is_read_near_a_row(lexical, write):
    lexical.add(write("harbour.xlsx", harbour(2000)))
    with lexical.reading(lexical.files()[0].id) as reading:
        assert reading.sheets == {1: "Boats", 3: "Fees 2026"}
        for line in (4, 777, 2003):
            near = [passage for _, passage in reading.passages(reading.near(3, line))]
            assert len(near) <= 3 and line in [part.line for each in near for part in each.parts]
