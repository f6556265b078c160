"""The same records, laid out in different ways, give the same table."""

import datetime
import io
import textwrap
from itertools import groupby
from random import Random

import pytest
from tables.prose_corpora import LAYOUTS, cells, corpus, flights, misread, remark, shop

from tedder.documents.readers import read_document
from tedder.tables.finders import prose
from tedder.tables.finders.document import find_tables

SIZE = 90
GERMAN_MONTHS = {11: "November", 12: "Dez.", 1: "Januar", 2: "Februar"}


def tables_in(content, name="notes.md"):
    document = read_document(content if isinstance(content, bytes) else content.encode(), name)
    return find_tables(document, name)


def records(maker=flights, a_day=1):
    rng = Random(5)
    return [(datetime.date(2020, 11, 20) + datetime.timedelta(n // a_day), *maker(rng)) for n in range(SIZE)]


def by_day(made):
    return [(day, [text for _, text, _ in group]) for day, group in groupby(made, key=lambda record: record[0])]


def check(content, made, name="notes.md", has_dates=True):
    (table,) = tables_in(content, name)
    assert table.layout == "prose"
    assert table.units.fit.tolist() == [True] * len(made)
    assert misread(table, [values for _, _, values in made]) == []
    if has_dates:
        assert table.fields[0].name == "date"
        assert cells(table.fields[0]) == [str(day) for day, _, _ in made]
    if isinstance(content, str) and not name.endswith("html"):
        lines = content.split("\n")
        for text, line in zip(table.units.texts, table.units.lines, strict=True):
            assert text.split("\n")[0].strip() in lines[line - 1]
            assert " ".join(text.split()) in " ".join(content.split())
    return table


def apart(text, between):
    return text.replace(". It", f".{between}It").replace(". Cap", f".{between}Cap") + "\n\n"


ONE_EACH = {
    "wrapped": lambda day, text: textwrap.fill(f"{day:%B} {day.day}, {day.year}. {text}", 60) + "\n\n",
    "wrapped without blank lines": lambda day, text: textwrap.fill(f"{day}: {text}", 50) + "\n",
    "date on its own line": lambda day, text: f"{day:%A} {day.day} {day:%B %Y}\n{text}\n\n",
    "underlined": lambda day, text: f"{day}\n----------\n{text}\n\n",
    "ruled off": lambda day, text: f"Date: {day:%d %b %Y}\n{text}\n\n---\n\n",
    "numbered": lambda day, text: f"{day.toordinal() - 737748}. ({day:%m/%d/%Y}) {text}\n",
    "ordinal": lambda day, text: f"_{day:%A}, the {day.day}th of {day:%B}, {day.year}_ — {text}\n\n",
    "german": lambda day, text: f"Am {day.day}. {GERMAN_MONTHS[day.month]} {day.year}: {text}\n\n",
    "within": lambda day, text: f"{text} This was noted on {day:%d %B %Y}.\n\n",
    "sentences on lines": lambda day, text: f"### {day}\n" + apart(text, "\n"),
    "sentences as paragraphs": lambda day, text: f"## {day}\n\n" + apart(text, "\n\n"),
    "dated, then more paragraphs": lambda day, text: f"{day} - " + apart(text, "\n\n"),
}


@pytest.mark.parametrize("layout", [*LAYOUTS, *ONE_EACH])
def test_one_record_for_each_date(layout):
    made = records()
    check("".join((LAYOUTS | ONE_EACH)[layout](day, text) for day, text, _ in made), made, "notes.txt")


@pytest.mark.parametrize("between", ["\n\n", "\n", "\n- ", " "])
@pytest.mark.parametrize("maker", [flights, shop])
def test_several_records_under_one_date(maker, between):
    made = records(maker, a_day=3)
    mark = "- " * ("-" in between)
    check("".join(f"## {day}\n\n{mark}{between.join(texts)}\n\n" for day, texts in by_day(made)), made)


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_records_without_dates(separator):
    made = records()
    table = check(separator.join(text for _, text, _ in made), made, "notes.txt", has_dates=False)
    assert "date" not in [field.name for field in table.fields]


@pytest.mark.parametrize(
    ("year", "month", "entry"),
    [
        ("# {0:%Y}", "## {0:%B}", "### {0.day}th\n\n{1}"),
        ("", "# {0:%B %Y}", "- {0:%a} {0.day}: {1}"),
        ("# {0:%Y}", "", "{0:%b} {0.day} - {1}"),
        ("{0:%Y}", "{0:%B}", "{0.day}th: {1}"),
    ],
)
def test_date_split_over_headings(year, month, entry):
    made, parts = records(), []
    for number, (day, text, _) in enumerate(made):
        parts += [year.format(day)] * (not number or (day.month, day.day) == (1, 1))
        parts += [month.format(day)] * (not number or day.day == 1)
        parts.append(entry.format(day, text))
    check("\n\n".join(parts), made)


def test_title_and_preface_are_no_rows_and_other_headings_are_a_field():
    made = records()
    parts = ["# Charter book", "Kept at the front desk. Please write clearly."]
    for number, (day, text, _) in enumerate(made):
        parts += [f"## Crew {'ABC'[number // 30]}"] * (number % 30 == 0) + [f"{day}: {text}"]
    table = check("\n\n".join(parts), made)
    assert table.about == ["Charter book", "Kept at the front desk. Please write clearly."]
    assert (table.fields[-1].name, table.fields[-1].values) == ("crew", ["A", "B", "C"])


def test_html():
    made = records(a_day=2)
    days = (f"<h2>{day:%d %B %Y}</h2><ul><li>{'</li><li>'.join(texts)}</li></ul>" for day, texts in by_day(made))
    check(f"<html><body><h1>Charters</h1>{''.join(days)}</body></html>", made, "notes.html")


def test_word():
    import docx

    made, document, file = records(), docx.Document(), io.BytesIO()
    for day, text, _ in made:
        document.add_heading(f"{day:%B %d, %Y}", 2)
        document.add_paragraph(text)
    document.save(file)
    check(file.getvalue(), made, "notes.docx")


@pytest.mark.parametrize("space", [0, 10])
def test_pdf_whose_entries_break_across_pages(space):
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    made, file = records(), io.BytesIO()
    style = ParagraphStyle("entry", spaceAfter=space, allowOrphans=1)
    SimpleDocTemplate(file, pagesize=(330, 390)).build([Paragraph(f"{day}: {text}", style) for day, text, _ in made])
    table = check(file.getvalue(), made, "notes.pdf")
    assert table.units.pages[0] == 1 < table.units.pages[-1]


def test_entries_of_several_files():
    made = records()
    entries = [prose.Entry(text, 0, 1, (str(day),), number) for number, (day, text, _) in enumerate(made)]
    (table,) = prose.find_in_entries(entries, "days")
    assert table.units.files.tolist() == list(range(SIZE))
    assert misread(table, [values for _, _, values in made]) == []


def free_text(rng):
    letters = ["".join(rng.choices("bdfgklmnprstaeiou", k=rng.randint(4, 8))) for _ in range(rng.randint(6, 14))]
    return (
        " ".join(word + rng.choice(["", "", " the", " and", " of a", " was"]) for word in letters).capitalize() + " so."
    )


def test_free_form_diary_has_dates_and_text():
    rng = Random(1)
    days = [(f"2022-03-{day:02}", [free_text(rng) for _ in range(1 + day % 3)]) for day in range(1, 21)]
    (table,) = tables_in("".join(f"## {day}\n\n" + "\n\n".join(texts) + "\n\n" for day, texts in days))
    assert [field.name for field in table.fields] == ["date", "text"]
    assert cells(table.fields[0]) == [day for day, _ in days]
    assert table.fields[1].text_at(1) == " ".join(days[1][1])
    assert table.units.fit.all()


def test_ordinary_prose_and_changelogs_give_no_table():
    rng = Random(2)
    assert tables_in("\n\n".join(" ".join(free_text(rng) for _ in range(4)) for _ in range(200))) == []
    releases = (
        f"## 1.{n}.0 (2021-05-{n:02})\n\n- Fixed {remark(rng)}\n- Added {free_text(rng)}\n" for n in range(1, 29)
    )
    assert tables_in("\n".join(releases), "HISTORY.md") == []


def test_results_repeat():
    text = corpus(flights, 200).text
    first, second = (tables_in(text)[0] for _ in range(2))
    assert [(f.name, f.values, f.cues) for f in first.fields] == [(f.name, f.values, f.cues) for f in second.fields]
