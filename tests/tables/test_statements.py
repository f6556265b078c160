import pytest
import xlsxwriter
from pdf_samples import Page, build

from tedder.answers.statements import answerer
from tedder.search import searcher
from tedder.tables.statements.figures import figure_in
from tedder.tables.statements.periods import Period, split_period

REPORT = """# Results

The following table shows sales and taxes by year (in thousands):

| | | Year ended June 30, | |
|---|---|---|---|
| | 2023 | 2022 | 2021 |
| Sales: | | | |
| Boats (1) | $ 1,200 | $ 1,000 | $ 1,400 |
| Sails | 300 | 250 | — |
| | 1,500 | 1,250 | 1,400 |
| Current tax: | | | |
| State | 40 | 30 | 20 |
| Deferred tax: | | | |
| State | (8) | 5 | 2 |
| Margin | 12.5% | 10.0% | 9.0% |

(1) Boats include dinghies.
"""
ROWS = [["", "2023", "2022"], ["Rent", "1,200", "1,000"], ["Wages", "3,400", "3,100"], ["Interest", "(50)", "(80)"]]


@pytest.fixture
def report(lexical, write):
    lexical.add([write("report.md", REPORT)])
    return lexical


@pytest.mark.parametrize(
    ("cell", "value"),
    [("$ (1,234)", -1234), ("(13.1)%", -13.1), ("−5", -5), ("—", 0), ("12 (1)", 12), ("US$3.5m", 3.5), ("n/m", None)],
)
def test_a_figure_has_the_sign_of_its_brackets(cell, value):
    figure = figure_in(cell)
    assert (figure and figure.value) == value


@pytest.mark.parametrize(
    ("heading", "period"),
    [
        ("FY20", Period(2020)),
        ("2018/19", Period(2019)),
        ("1943/44", Period(1944)),
        ("June 29, 2019", Period(2019, month=6, day=29)),
        ("Third quarter of fiscal 2021", Period(2021, quarter=3)),
        ("2023-04", Period(2023, month=4)),
        ("2019 vs 2018", Period()),
    ],
)
def test_a_heading_names_a_period(heading, period):
    assert split_period(heading)[0] == period


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What were the sales of boats in 2022?", 1000),
        ("What were total sales in 2023?", 1500),
        ("What was the deferred state tax in 2023?", -8),
        ("What was the change in boats from 2021 to 2022?", -400),
        ("What was the percentage change in sails between 2022 and 2023?", 20),
        ("What is the average of boats from 2021 to 2023?", 1200),
        ("What is the sum of boats and sails in 2022?", 1250),
        ("What is the difference between boats and sails in 2023?", 900),
        ("What percentage of total sales came from sails in 2023?", 20),
        ("What is the ratio of boats to sails in 2023?", 4),
        ("In which year were boats highest?", 2021),
        ("In which years were boats above $1.1 million?", [2021, 2023]),
        ("In how many years were sails above 100 thousand?", 2),
        ("What was the change in margin from 2022 to 2023?", 2.5),
    ],
)
def test_a_statement_is_read_and_computed_with(report, question, value):
    answer = report.ask(question)
    assert (answer.value, answer.doubts, answer.exact) == (value, [], True)


def test_the_answer_shows_its_cells_and_cites_their_row(report):
    answer = report.ask("What was the change in boats from 2022 to 2023?")
    assert answer.answer.startswith("$200 thousand [1]")
    assert "$1,200 thousand" in answer.answer and "$1,000 thousand" in answer.answer
    assert [(each.line, each.quote in REPORT) for each in answer.citations] == [(9, True)]


@pytest.mark.parametrize(
    "question",
    ["What were the sales of oars in 2023?", "What was the state tax in 2023?", "What were used boats in 2023?"],
)
def test_a_neighbouring_line_is_never_given_as_sure(report, question):
    answer = report.ask(question)
    assert answer.status != "answered" or answer.doubts


def test_a_period_outside_the_table_is_said_to_be_so(report):
    answer = report.ask("What were the sales of boats in 2019?")
    assert answer.status == "not_found"
    assert "not for 2019" in answer.answer


def test_the_sentence_above_says_what_a_table_shows(report):
    assert report.ask("What does the table show?").value == "sales and taxes by year"


def test_years_as_columns_are_read_and_not_counted(lexical, write):
    lexical.add([write("visitors.csv", "Site,2022,2023\nThe Fort,25150,31020\nWater Mill,7980,7455\n")])
    assert lexical.ask("How many visitors did the Fort have in 2023?").value == 31020


def test_a_sheet_with_months_as_columns(lexical, folder):
    rows = [["Costs, in £ thousands"], [], ["Item", "Jan", "Feb", "Mar"], ["Rent", 9, 9, 12], ["Wages", 30, 31, 35]]
    with xlsxwriter.Workbook(folder / "costs.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    lexical.add([folder])
    answer = lexical.ask("What was the change in wages from January to March?")
    assert (answer.value, answer.answer.split(" [")[0]) == (5, "£5 thousand")


def test_a_pdf(lexical, write):
    page = Page().text(72, 80, "Our costs were as follows (in millions):").rows([72, 300, 400], 120, ROWS)
    lexical.add([write("costs.pdf", build(page))])
    answer = lexical.ask("What was the interest in 2022?")
    assert (answer.value, answer.citations[0].page) == (-80, 1)
    assert "million" in answer.answer


def test_the_statement_is_found_among_many(lexical, write):
    table = (
        "## Depot {0}\n\nCosts of the depot:\n\n| | 2023 | 2022 |\n|---|---|---|\n| {0} | {1} | 7 |\n| Rent | 5 | 6 |\n"
    )
    names = [
        f"{first}{last}" for first in "Ash Elm Oak Fir Yew Box Bay".split() for last in "by ton ham wick ford".split()
    ]
    lexical.add([write("depots.md", "\n".join(table.format(name, 100 + n) for n, name in enumerate(names)))])
    assert lexical.ask("What was the change in Oakham from 2022 to 2023?").value == 100 + names.index("Oakham") - 7


def test_a_file_of_records_is_left_to_the_planner(lexical, write, monkeypatch):
    monkeypatch.setattr(answerer, "readings_of", None)
    lexical.add([write("stock.csv", "item,price,count\nrope,4,10\noar,30,2\nsail,200,1\n")])
    assert lexical.ask("What is the average price?").value == 78


def test_search_favours_the_table_with_the_line_and_year(lexical, write, monkeypatch):
    lexical.add([write("sales.md", "| | 2023 | 2022 |\n|---|---|---|\n| Boats | 12 | 10 |\n| Sails | 3 | 2 |\n")])

    def score():
        return lexical.search("boats in FY2022")[0].score

    favoured = score()
    monkeypatch.setattr(searcher, "LINE_ITEM_WORTH", 0)
    assert favoured > score()
