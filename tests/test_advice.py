"""No message that can reach the web app's chat names a command, a flag or a variable."""

import ast
import re
from pathlib import Path

import pytest

import tedder
from tedder.core import advice

PACKAGE = Path(tedder.__file__).parent
TYPED = re.compile(r"`(?:tedder|ollama) |: tedder [a-z]|(?<![\w-])--[a-z]|TEDDER_[A-Z]|pip install")
BEHIND_THE_CHAT = """answers assistant documents jobs knowledge memory message models query search tables tools
app/tedder.py app/home.py app/timed.py"""
OF_COMMANDS = {
    "tables/export.py": "give --overwrite",
    "documents/user_files.py": "give --overwrite",
    "knowledge/placement.py": "Give --private",
    "memory/book.py": "Give --channel",
    "memory/recorder.py": "`tedder worker`",
}
"""Only a command's own options, or an import of history, lead to these."""


def messages_in(path):
    tree = ast.parse(path.read_text())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str) and " " in node.value]


def test_commands_and_flags_are_named_only_by_advice_that_has_a_wording_for_the_web():
    places = [PACKAGE / each for each in BEHIND_THE_CHAT.split()]
    paths = [path for place in places for path in ([place] if place.is_file() else place.rglob("*.py"))]
    found = [
        (name, text)
        for path in paths
        if TYPED.search(path.read_text())
        for name in [path.relative_to(PACKAGE).as_posix()]
        for text in messages_in(path)
        if TYPED.search(text.replace(OF_COMMANDS.get(name, ""), ""))
    ]
    assert len(paths) > 100
    assert found == []


def test_each_advice_is_reworded_within_a_message():
    for name, text in vars(advice).items():
        if name.isupper() and isinstance(text, str) and name != "OPERATOR":
            message = f"It failed. {text.format('llama3.2:1b')} Sorry."
            told = advice.for_the_web(message)
            assert told != message
            assert re.fullmatch(r"It failed\. .+ Sorry\.", told)
            assert not TYPED.search(told)


@pytest.mark.parametrize(
    ("note", "added"),
    [
        ("Raise max_output_tokens, or the budget.", " Only whoever runs this server can change max_output_tokens."),
        ("max_cost.csv is stale.", ""),
        ("unit_price is given as written.", ""),
    ],
)
def test_a_note_that_names_a_setting_says_who_can_change_it(note, added):
    assert advice.notice_for_the_web(note) == note + added
