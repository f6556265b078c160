"""Reading order, paragraphs, headings and running headers."""

import pytest
from pdf_samples import BOLD, HEIGHT, UNICODE, WIDTH, Page, cells, headings, paragraphs, prose, read, tables

from tedder.documents.pdf.characters import clean_word

ORDERS = ["as read", "by row", "shuffled"]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("xs", "width"), [((72, 314), 226), ((50, 226, 402), 160)])
def test_columns_are_read_one_after_another(xs, width, order):
    page = Page().text(150, 70, "Making Hay While the Sun Shines", 20, BOLD).wrap(xs[0], 100, prose("lead"))
    for x in xs:
        page.wrap(x, 170, prose(x, 6), width)
    page.wrap(xs[0], 400, prose("end"))
    document = read(page.reorder(order))
    assert paragraphs(document) == [prose("lead"), *(prose(x, 6) for x in xs), prose("end")]
    assert document.title == "Making Hay While the Sun Shines"
    assert not tables(document)


@pytest.mark.parametrize("order", ORDERS)
def test_a_full_width_table_parts_the_columns_above_from_those_below(order):
    rows = [["Oats", "12", "14", "16"], ["Rye", "7", "8", "9"], ["Barley", "30", "31", "32"]]
    page = Page().wrap(72, 80, prose(1), 226).wrap(314, 80, prose(2), 226)
    page.rows((72, 200, 350, 480), 200, rows)
    page.wrap(72, 290, prose(3), 226).wrap(314, 290, prose(4), 226)
    document = read(page.reorder(order))
    assert paragraphs(document) == [prose(1), prose(2), prose(3), prose(4)]
    assert cells(document.blocks[2].rows) == rows


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_turned_text_reads_like_upright_text(angle):
    page = Page().wrap(100, 150, prose(1), 190).wrap(310, 150, prose(2), 190)

    def turned(canvas):
        canvas.translate(WIDTH / 2, HEIGHT / 2)
        canvas.rotate(angle)
        canvas.translate(-WIDTH / 2, -HEIGHT / 2)
        page.draw(canvas)

    def with_rotate_entry(canvas):
        canvas.setPageRotation(angle)
        canvas.setPageSize((HEIGHT, HEIGHT))
        page.draw(canvas)

    assert paragraphs(read(turned)) == [prose(1), prose(2)]
    assert paragraphs(read(with_rotate_entry)) == [prose(1), prose(2)]


def test_a_watermark_stays_out_of_the_sentences_and_is_kept_once():
    def marked(seed):
        def draw(canvas):
            Page().wrap(72, 380, prose(seed)).draw(canvas)
            canvas.rotate(45)
            canvas.setFont(BOLD, 60)
            canvas.drawString(350, 50, "DRAFT COPY")

        return draw

    assert paragraphs(read(marked(1), marked(2))) == [prose(1), "DRAFT COPY", prose(2)]


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [
        ("repre-", "sentation", "representation"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("state-", "of-the-art", "state-of-the-art"),
        ("COVID-", "19", "COVID-19"),
        ("Ein-", "und Ausgang", "Ein- und Ausgang"),
        ("Baden-", "Württemberg", "Baden-Württemberg"),
        ("Übungsauf-", "gaben", "Übungsaufgaben"),
        ("co-", "operate, as co-operate is spelled", "co-operate, as co-operate is spelled"),
        ("with-", "drawn, drawn with withdrawn", "withdrawn, drawn with withdrawn"),
    ],
)
def test_only_hyphens_that_the_line_end_caused_are_removed(upper, lower, expected):
    start = "This line is long enough to be broken at"
    page = Page().lines(72, 100, [f"{start} {upper}", f"{lower} here."])
    assert paragraphs(read(page)) == [f"{start} {expected} here."]


def test_ligatures_and_loose_accents_become_plain_letters():
    page = Page().text(72, 100, "The ﬁrst ﬂoor.", font=UNICODE)
    page.text(72, 140, "Eine ").text(96.7, 138, "¨").text(94.8, 140, "Ubung hilft.")
    assert paragraphs(read(page)) == ["The first floor.", "Eine Übung hilft."]


@pytest.mark.parametrize(
    ("raw", "clean"),
    [("a\x07b\u200b", "ab"), ("u\u0308ber", "über"), ("\uf0b7", "•"), ("e\x1bect", "effect"), ("x\ud835", "x")],
)
def test_words_hold_no_invisible_or_broken_characters(raw, clean):
    assert clean_word(raw) == clean


def test_a_sentence_is_finished_on_the_page_where_it_starts():
    first = Page().lines(72, 680, ["The hay was turned twice and then left to lie out in the mea-"])
    first.text(72, 696, "1 A footnote in smaller type.", 8)
    second = Page().lines(72, 80, ["dow until Friday. Then it rained for a week, and all was lost."])
    assert [(block.page, block.text) for block in read(first, second).blocks] == [
        (1, "The hay was turned twice and then left to lie out in the meadow until Friday."),
        (1, "1 A footnote in smaller type."),
        (2, "Then it rained for a week, and all was lost."),
    ]


def test_list_items_and_log_entries_stay_apart():
    entries = [f"2024-05-0{day} 08:00 the pump in field {day} was started by Maria" for day in (1, 2, 3)]
    page = Page().rows((72, 90), 100, [["•", "Mow the field"], ["•", "Turn the hay"]]).lines(72, 200, entries)
    assert paragraphs(read(page)) == ["• Mow the field", "• Turn the hay", *entries]


def test_bullets_that_were_drawn_first_are_no_column():
    page = Page().text(72, 100, "•").text(72, 160, "•").wrap(90, 100, prose(1)).wrap(90, 160, prose(2))
    assert paragraphs(read(page)) == [f"• {prose(1)}", f"• {prose(2)}"]


def test_running_headers_are_kept_once_and_page_numbers_never():
    pages = [
        Page().text(72, 40, "Hayfield Ltd annual report").wrap(72, 100, prose(n)).text(280, 760, f"Page {n} of 4")
        for n in range(1, 5)
    ]
    assert paragraphs(read(*pages)) == [prose(1), "Hayfield Ltd annual report", prose(2), prose(3), prose(4)]


def test_a_title_that_counts_up_with_the_pages_is_no_running_header():
    pages = [Page().text(72, 60, f"Day {n}", font=BOLD).wrap(72, 100, prose(n)) for n in range(1, 5)]
    assert headings(read(*pages)) == [(1, f"Day {n}") for n in range(1, 5)]


def test_heading_levels_follow_size_and_numbering():
    page = Page()
    outline = [("1 Mowing", 14), ("1.1 Blades", 10), ("1.1.1 Care", 10), ("1.2 Timing", 10), ("2 Drying", 14)]
    for index, (text, size) in enumerate(outline):
        page.text(72, 80 + 110 * index, text, size, BOLD).wrap(72, 100 + 110 * index, prose(index))
    document = read(page)
    assert headings(document) == list(zip([1, 2, 3, 2, 1], (text for text, _ in outline), strict=True))
    assert document.title is None


def test_a_cover_line_does_not_govern_a_long_report():
    cover = Page().text(150, 300, "Securities Commission", 24, BOLD)
    pages = [Page().text(72, 80, f"About {crop}", font=BOLD).wrap(72, 100, prose(crop)) for crop in "ABCDEFG"]
    assert {level for level, _ in headings(read(cover, *pages))} == {1}


def test_a_stated_title_counts_only_if_the_document_shows_it():
    page = Page().text(72, 80, "Notes on hay").wrap(72, 120, prose(1))
    assert read(page, title="Notes on hay").title == "Notes on hay"
    assert read(page, title="Microsoft Word - draft3.doc").title is None


def test_form_values_are_read_beside_their_labels():
    def form(canvas):
        Page().text(72, 100, "Name:").text(72, 160, "Insured:").draw(canvas)
        canvas.acroForm.textfield(name="name", value="Maria Keller", x=110, y=HEIGHT - 105, height=16)
        canvas.acroForm.checkbox(name="insured", checked=True, x=115, y=HEIGHT - 163, size=12)

    assert paragraphs(read(form)) == ["Name: Maria Keller", "Insured: ☒"]
