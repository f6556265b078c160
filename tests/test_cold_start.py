"""A one-shot command does only what its answer needs, and what it does ahead of time changes no answer."""

import json
import os
import subprocess
import sys

import chardet
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from tedder.core.second_core import has_second_core
from tedder.documents.encoding import decode
from tedder.evals.experiments.diary import Diary
from tedder.tables.text_index import TextIndex
from tedder.text.word_forms import plain_words

WATCHED = """
import json, sys
from tedder.cli import main

try:
    main()
finally:
    print(json.dumps(list(sys.modules)))
"""
SWAPPED = """
import sys
from pathlib import Path
from tedder.cli.head_start import open_to_answer

question, file, other = sys.argv[1:]
with open_to_answer([file], None, None, None) as tedder:
    Path(file).write_bytes(Path(other).read_bytes())
    print(tedder.ask(question, file).value)
"""


def printed(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def diary_with_count(write, name, seed):
    diary = Diary(2500, seed=seed)
    question, count = next((question, answer) for kind, _, question, answer in diary.questions() if kind == 3)
    return write(name, diary.text("inline")), question, int(count)


@pytest.fixture
def home(tmp_path, monkeypatch, no_models):
    monkeypatch.setenv("TEDDER_HOME", os.fspath(tmp_path / "home"))


def test_a_count_from_a_stored_table_imports_no_model_finder_or_validator(home):
    question = "How many deliveries went to Hotel Avalon in February?"
    printed(WATCHED, "ask", question, ROOT / "examples/deliveries.txt", "--json")
    answer, modules = printed(WATCHED, "ask", question, "--json")
    assert (answer["value"], answer["exact"]) == (7, True)
    assert not {"onnxruntime", "pydantic", "chardet", "pathspec", "tedder.tables.finders.prose"} & set(modules)


@pytest.mark.skipif(sys.platform != "linux" or not has_second_core(), reason="needs Linux and two cores")
def test_the_tables_of_a_new_long_text_are_found_by_another_process(home, write):
    file, question, count = diary_with_count(write, "diary.md", 0)
    answer, modules = printed(WATCHED, "ask", question, file.parent, "--json")
    assert (answer["value"], answer["exact"], answer["coverage"]["matched"]) == (count, True, count)
    assert "tedder.tables.finders.prose" not in modules


def test_tables_found_ahead_are_not_used_for_a_file_that_changed_meanwhile(home, write):
    file, _, _ = diary_with_count(write, "diary.md", 0)
    other, question, count = diary_with_count(write, "other.md", 1)
    assert printed(SWAPPED, question, file, other) == [count]


@pytest.mark.parametrize("text", ["Rent: 900", "Miete: 900 €", "Crème", "家賃は九万円です", "a\fb ~{c~} +AGE-"])
def test_plain_text_is_decoded_as_chardet_would(text):
    data = text.encode()
    found = chardet.detect(data, include_encodings=["ascii", "utf-8", "cp1252"])["encoding"]
    assert decode(data) == decode(data, "windows-1252") == data.decode(found) == text


@given(st.lists(st.text("ab C+#-1,.'s\n\t\xa0\x1cé?_", max_size=20), max_size=5))
def test_an_index_of_texts_has_the_words_that_each_has_alone(texts):
    index = TextIndex(texts)
    assert [index.plain(n).split() for n in range(len(texts))] == list(map(plain_words, texts))
    assert index.words == {word for text in texts for word in plain_words(text)}


def test_the_evals_import_no_numpy():
    script = "import sys, tedder.evals.api; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
