"""A workbook with several sheets."""

import io

import xlsxwriter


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
