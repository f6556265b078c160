from pathlib import Path
from xml.etree import ElementTree

import pytest

from tedder.core.answer import ResultTable
from tedder.core.charts import chart

SALES = "town,amount\nOslo,$1\n=Lima(),$2\nOslo,$4\n"


@pytest.fixture
def shop(lexical, write):
    lexical.add(write("shop/sales.csv", SALES))
    return lexical


def test_a_result_is_saved_and_overwrites_nothing(shop, tmp_path):
    chat = shop.chat(save_in=tmp_path)
    chat.ask("total amount by town")
    said = ("export that", "export it", "chart it", "save that as ../mine.csv")
    first, second, drawn, named = (Path(chat.ask(each).file) for each in said)
    assert (second.name, named) == ("total-amount-by-town-2.csv", tmp_path / "mine.csv")
    assert first.read_text(encoding="utf-8-sig").splitlines()[1:] == ["Oslo,5", "'=Lima(),2"]
    assert "$5" in drawn.read_text(encoding="utf-8")
    assert "has bars" in chat.ask("show that as a pie chart").notes[0]


@pytest.mark.parametrize(
    ("before", "has_folder", "reply"),
    [
        ("total amount by town", False, "no place for a file"),
        ("total amount", True, "One value makes no chart"),
        ("add buy milk to my todo list", True, "nothing to chart"),
        (None, True, "cannot tell"),
    ],
)
def test_the_reply_says_why_there_is_no_file(shop, tmp_path, before, has_folder, reply):
    answer = shop.ask("chart it", history=[(before, "")] if before else [], save_in=tmp_path if has_folder else None)
    assert reply in answer.answer and not answer.file and not shop.todos.list()


@pytest.mark.parametrize("shape", ["", "bar", "line"])
@pytest.mark.parametrize(
    "rows",
    [
        [["<a>", -1.5], [None, 0], ["b", None]],
        [["2024-01", 0], ["2024-03", 0], ["2025-01", 0]],
        [[2020 + n % 3, f"shop {n // 3}", n] for n in range(60)],
        [[1, 2]],
    ],
)
def test_any_figures_make_a_chart(rows, shape):
    table = ResultTable(["a", "b", "c"][: len(rows[0])], rows, [""] * len(rows[0]))
    assert ElementTree.fromstring(chart("A & B", table, shape)).tag.endswith("svg")


def test_the_terminal_shows_a_table_once_with_its_unit_and_sql(command, write, no_models):
    shown = command("ask", "total amount for each town", write("sales.csv", SALES)).stdout
    header, first, second = shown.splitlines()[:3]
    assert header.endswith("($)") and len(header) == len(first) == len(second)
    assert "- Oslo" not in shown and "SQL: SELECT" in shown
