"""Input that makes a careless parser take hours or gigabytes. No time is measured: a test would run for minutes."""

import importlib

import pytest

from tedder import TedderError
from tedder.evals.suites.suite import Suite

RUN = 200_000


@pytest.mark.parametrize(
    ("place", "method", "start", "unit"),
    [
        ("documents.mail._SEPARATOR", "match", b"From ", b"1"),
        ("documents.lines._KEY_VALUE", "match", "", "_"),
        ("documents.pdf.hyphens._COMPOUND", "search", "", "a"),
        ("documents.pdf.cells._AMOUNT", "fullmatch", "", "("),
        ("tables.finders.keyed.lines._FRAME", "fullmatch", "", " "),
        ("tables.items._SEPARATOR", "search", "", "\t"),
        ("memory.echoes._SPECIFIC", "search", "", "a"),
        ("message.chatter._THING", "fullmatch", "the ", "a"),
        ("evals.placeholders.PLACEHOLDER", "search", "{{", " "),
        ("evals.checks.plain._BULLET", "search", "", "\n"),
    ],
)
def test_a_long_run_is_not_tried_again_from_each_place_in_it(place, method, start, unit):
    module, _, name = place.rpartition(".")
    pattern = getattr(importlib.import_module(f"tedder.{module}"), name)
    assert getattr(pattern, method)(start + unit * RUN + (b"; b" if isinstance(unit, bytes) else "§ b")) is None


def test_a_suite_with_a_very_wide_header_is_read(write):
    assert len(Suite.read(write("suite.csv", "question" + ",expected" * 100_000 + "\nWhy?,So")).cases) == 1


@pytest.mark.parametrize(("name", "line"), [("a.yaml", "- question: Why?\n"), ("a.jsonl", '{"question": "Why?"}\n')])
def test_too_many_cases_are_refused_before_the_rest_is_read(name, line, write, monkeypatch):
    monkeypatch.setattr("tedder.evals.suites.records.MOST_CASES", 3)
    with pytest.raises(TedderError, match="line 4: A suite may have"):
        Suite.read(write(name, line * 5 + "}{"))


@pytest.mark.parametrize(
    "text",
    [
        "{" * 100_000,
        "- question: Why?\n  a0: &a0 [x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(1100)),
    ],
    ids=["brackets", "aliases"],
)
def test_deep_yaml_is_refused(text, write):
    with pytest.raises(TedderError, match="nested more than 50 deep"):
        Suite.read(write("suite.yaml", text))


def test_a_long_file_that_is_no_history_is_refused_at_its_start(lexical, write):
    with pytest.raises(TedderError, match="None of the first 10,000 lines"):
        lexical.memory.import_history(write("history.jsonl", "x\n" * 100_000))
