"""What the chat is given to show of an answer."""

import csv
import io

import pytest
from served import BOATS

from tedder.answers.tables import reply
from tedder.core.answer import Answer, Usage
from tedder.server.web import row_tasks
from tedder.server.web.answer_view import view_of

SALES = "date,region,town,amount\n" + "".join(
    f"2025-{month:02}-03,{region},T{chr(97 + n % 26)}{chr(97 + n // 26)},£{1000 * month + n}\n"
    for n in range(88)
    for month, region in [((1, 2, 4)[n % 3], ("North", "South")[n % 2])]
)


@pytest.fixture
def shown(lexical, write):
    lexical.add(write("sales.csv", SALES))
    return lambda question, **options: view_of(lexical.ask(question, **options), question)


def test_many_groups_are_a_whole_table_and_bars_with_no_list_or_headline(shown):
    view = shown("What is the total amount for each town?")
    assert (view["headline"], view["text"], view["verdict"]["name"]) == (None, "", "Exact")
    assert len(view["table"]["rows"]) == len(view["chart"]["labels"]) == 88
    assert (view["chart"]["shape"], view["chart"]["unit"]) == ("bar", "£")
    assert view["working"][0].startswith("Query: the sum of amount")


def test_time_is_lines_with_gaps_and_the_smaller_group_is_the_series(shown):
    chart = shown("Total amount by month and region")["chart"]
    assert (chart["shape"], chart["labels"]) == ("line", ["2025-01", "2025-02", "2025-03", "2025-04"])
    assert {each["name"]: each["values"][2] for each in chart["series"]} == {"North": None, "South": None}
    assert shown("Total amount by month as a bar chart")["chart"]["shape"] == "bar"
    assert {each["name"] for each in shown("Total amount by region and town")["chart"]["series"]} == {"North", "South"}


def test_a_doubt_is_the_verdict_and_the_figure_the_headline(shown):
    view = shown("How many sales were in the North quickly?")
    assert view["verdict"] == {"name": "Not exact", "tone": "warn", "reasons": ['I could not place "quickly".']}
    assert (view["headline"], view["text"]) == ("44 [1][2][3]", "")


def test_each_suggestion_of_a_decline_is_a_question_that_is_answered(shown):
    view = shown("What is the average weight per driver?")
    assert view["verdict"]["name"] == "No answer"
    assert "You could ask" not in view["text"]
    assert {shown(each["question"])["verdict"]["name"] for each in view["choices"]} == {"Exact"}


def test_an_export_of_one_value_is_a_table_to_download(shown):
    view = shown("Export that", history=[{"question": "How many sales are there?", "answer": "88"}])
    assert (view["table"]["rows"], view["text"]) == ([[88]], "")


def markdown_table(title, rows):
    lines = [f"| {line.replace(',', ' | ')} |" for line in rows.splitlines()]
    return "\n".join([f"# {title}\n", lines[0], "|---|---|---|", *lines[1:], "\n"])


FEW, MORE = BOATS.decode(), BOATS.decode() + "Auk,3,red\n"


@pytest.mark.parametrize(
    "files",
    [{"boats.csv": FEW, "ships.csv": MORE}, {"fleet.md": markdown_table("Boats", FEW) + markdown_table("Ships", MORE)}],
)
def test_each_choice_of_a_table_settles_the_question(lexical, write, files):
    lexical.add(*(write(name, text) for name, text in files.items()))
    view = view_of(lexical.ask("How many are red?"), "")
    assert view["text"] == "Which table do you mean?\nChoose one, or name it in the question."
    answers = [lexical.ask(each["question"], within=each["within"]) for each in view["choices"]]
    assert sorted((each.value, each.exact) for each in answers) == [(2, True), (3, True)]


def test_a_choice_among_files_of_one_name_has_no_more_of_their_path_than_it_needs(lexical, write):
    text = "# Terms\n\n## 4.2 Notice\n\nThe notice is {} days.\n"
    lexical.add(write("flat/terms.md", text.format(30)), write("shop/terms.md", text.format(90)))
    choices = lexical.ask("What does section 4.2 say?").choices
    assert sorted(each.within for each in choices) == [["flat/terms.md"], ["shop/terms.md"]]
    assert len({lexical.ask(each.question, within=each.within).resource for each in choices} - {None}) == 2


def test_a_marked_sentence_and_a_spent_budget_are_verdicts():
    marked = Answer("It is due. [1] It is cheese. (unsupported)", usage=Usage(calls=1))
    assert view_of(marked, "")["verdict"]["name"] == "Not verified"
    spent = view_of(Answer("Over budget. The best answer so far:\n30 days [1]", "30 days", "over_budget"), "")
    assert (spent["verdict"]["name"], spent["headline"], spent["text"]) == ("Over budget", "30 days [1]", "")


def test_a_table_that_was_cut_is_downloaded_whole(lexical, shown, monkeypatch):
    monkeypatch.setattr(reply, "MOST_ROWS", 60)
    table = shown("What is the total amount for each town?")["table"]
    assert (len(table["rows"]), table["is_large"]) == (60, True)
    text = row_tasks.result_csv(lexical, None, lexical.trace().id, ("town", False))
    header, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    assert header == [each["name"] for each in table["columns"]]
    assert (len(rows), rows[0]) == (88, ["Taa", "1000"])
