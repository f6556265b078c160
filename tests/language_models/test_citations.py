"""Markers, quotes and numbers are checked against the evidence."""

import math
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.answers.model.evidence import Evidence
from tedder.answers.model.verification import Checker, Draft
from tedder.core.settings import Settings
from tedder.models.local import LocalModels
from tedder.models.room import Room
from tedder.search.hit import Hit
from tedder.store.passage import Part, Passage
from tedder.store.source import Source

TEXTS = [
    "The mill was built in 1852. Agnes Thorpe rebuilt\nthe wheel, and it’s oak. It cost 1,234,567.89 pounds.",
    "The pond is 12 feet deep. Three swans live on it since 2021-03-05.",
    "Boats may not moor at the water-\nfall. The fine is twenty-five pounds, or two hundred and ten at night.",
]


@pytest.fixture(scope="module")
def checker():
    source = Source(
        1, "", "", "/mill.md", "", [], "ready", None, [], "", None, None, 1, "", None, "en", 2, 0, 0, 0, None, 0, None
    )
    evidence = Evidence()
    for number, text in enumerate(TEXTS):
        evidence.add(Hit(number, source, Passage(text, None, [Part(0, 1 + 10 * number)])), Room(math.inf, math.inf))
    return Checker(evidence, "Is the old weir over 40 years old?", LocalModels(Settings(entailer="none")))


@pytest.mark.parametrize(
    ("written", "kept", "lines", "flags"),
    [
        ("Swans [2]. Built [1].", "Swans [1]. Built [2].", [11, 1], 0),
        ("Built [1, 2].", "Built [1][2].", [1, 11], 0),
        ("Built【1†source】 and [^2].", "Built [1] and [2].", [1, 11], 0),
        ("Built [2-4].", "Built [1][2].", [11, 21], 1),
        ("Built [7][0]. So.", "Built. So.", [], 2),
        ("Built in 1852 [1]. It cost a lot [1].", "Built in 1852 [1]. It cost a lot [2].", [1, 2], 0),
        ('It says "rebuilt the wheel, and it\'s oak." [1]', 'It says "rebuilt the wheel, and it\'s oak." [1]', [1], 0),
        ("It says “the mill was … in 1852” [1].", "It says “the mill was … in 1852” [1].", [1], 0),
        ('It says "the wheel is iron" [1].', "It says (quote removed).", [], 1),
        ('It says "Three swans live" [1].', "It says (quote removed).", [], 1),
        ("It says 'the wheel is iron now' [1].", "It says (quote removed).", [], 1),
        ("> The mill burnt down. [1]", "(quote removed)", [], 1),
        ("Es heißt „die Mühle brannte“ [1].", "Es heißt (quote removed).", [], 1),
        ('No "old weir" is named, but "three swans" are.', 'No "old weir" is named, but "three swans" are.', [], 0),
        ('Use `a[9] = "x"` [1].', 'Use `a[9] = "x"` [1].', [1], 0),
        ("1. The mill [1]\n2. The pond [2]", "1. The mill [1]\n2. The pond [2]", [1, 11], 0),
        ("Swans [Evidence 2]. Built [[1]].", "Swans [1]. Built [2].", [11, 1], 0),
        ("Swans [2, line 11]. Built [Sources 1 and 7].", "Swans [1]. Built [2].", [11, 1], 1),
        ('It says "Three swans live [2][9]".', 'It says "Three swans live" [1].', [11], 1),
        ('It says "the wheel\nis iron" [1].', "It says (quote removed).", [], 1),
        ('Not "at the waterfall" [3].', 'Not "at the waterfall" [1].', [21], 0),
        ('It says "Boats may … moor" [3].', "It says (quote removed).", [], 1),
        ('It says "It cost 12,34,567.89" [1].', "It says (quote removed).", [], 1),
        ('It says "hree swan" [2].', "It says (quote removed).", [], 1),
        ("> Three swans live on it — mill.md [2]", "> Three swans live on it — mill.md [1]", [11], 0),
        ("> Three swans live on it\n\n[2]", "> Three swans live on it\n\n[1]", [11], 0),
        ("> Three swans live on it\n\n[1]", "(quote removed)", [], 1),
        ("Sources:\n[2] 12 feet\n[1] The mill", "Sources:\n[1] 12 feet\n[2] The mill", [11, 1], 0),
        ('The files do not mention a "fish ladder".', 'The files do not mention a "fish ladder".', [], 0),
    ],
)
def test_markers_and_quotes(checker, written, kept, lines, flags):
    checked = checker.check(written)
    assert (checked.text, [each.line for each in checked.citations], len(checked.flags)) == (kept, lines, flags)


@pytest.mark.parametrize(
    ("written", "unverified"),
    [
        ("It cost 1234567.89, or 1.234.567,89, or about 1,234,568, or 1.2 million [1].", []),
        ("3 swans, 12 feet, since 5 March 2021 or 05.03.2021 [2], over 40 years.", []),
        ("In 1852 [2].", []),
        ("12 wheels [1].", ["12"]),
        ("It is 25 pounds, or 210 [3].", []),
        ("It is `28,200` or `7%`, or GBP999, so `12` [2] and `f(77)`.", ["28,200", "7", "999"]),
        ("It cost 1.852 million [1].", ["1.852"]),
        ("It is 174 years old [1], cost 1,234,000 or 1.3 million, and 25% more.", ["174", "1,234,000", "1.3", "25"]),
    ],
)
def test_numbers(checker, written, unverified):
    assert checker.check(written).unverified == unverified


@pytest.mark.parametrize(
    ("written", "is_not_found"),
    [
        ("Not found. Nothing says so.", True),
        ("Nothing says so.\n\n**NOT FOUND**", True),
        ("Not found at the mill are the swans [2].", False),
        ("Built in 1852 [1]. By whom:\nNOT FOUND", False),
    ],
)
def test_not_found(checker, written, is_not_found):
    assert checker.check(written).is_not_found == is_not_found


def test_a_label_in_bold_is_no_answer(checker):
    written = "**Built**: **1852** [1]\n**Depth:** **12 feet** [2]\n**Swans**: they live there [2]"
    assert checker.check(written).short_answers == ["1852", "12 feet", "Swans"]


def test_a_model_that_is_stuck_on_dots_is_checked_at_once(checker):
    start = time.process_time()
    Draft(checker, print).update("." * 20_000)
    checker.check("." * 20_000 + "a")
    assert time.process_time() - start < 1


BITS = [
    "[1]",
    " [2]",
    "[9]",
    "[",
    "]",
    '"',
    "“",
    "”",
    "'",
    ". ",
    "\n",
    "**",
    "`",
    " mill",
    " wheel",
    "The",
    " 1852",
    "7",
    "> ",
]


@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join) | st.text(max_size=60))
def test_whatever_is_written_every_citation_is_verbatim_and_every_marker_has_one(checker, written):
    checked = checker.check(written)
    assert all(any(each.quote in " ".join(text.split()) for text in TEXTS) for each in checked.citations)
    if "`" not in written:
        assert {int(n) for n in re.findall(r" \[(\d+)\]", checked.text)} <= set(range(1, len(checked.citations) + 1))


@pytest.mark.parametrize("step", [1, 3, 11])
def test_a_draft_only_grows_and_shows_nothing_unchecked(checker, step):
    written = 'It is **St. Mary**. [2] He said "It fell. It all fell" [1]. Built in 1852 [9][1].\n- Swans [2]\n- Done'
    drafts = []
    draft = Draft(checker, drafts.append)
    for end in range(step, len(written) + step, step):
        draft.update(written[:end])
    assert len(drafts) >= 3 and all(checker.check(written).text.startswith(each) for each in drafts)
