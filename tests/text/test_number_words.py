import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.text.number_words import NumberWords, number_of, numbers_in, replace_numbers

ENGLISH = {
    "seventy": 70,
    "two hundred and five": 205,
    "a hundred and ten": 110,
    "a dozen": 12,
    "two dozen": 24,
    "half a dozen": 6,
    "half a million": 500_000,
    "a quarter of a million": 250_000,
    "2.5 million": 2_500_000,
    "1,200 million": 1.2e9,
    "3 hundred thousand": 300_000,
    "two point five million": 2_500_000,
    "two and a half": 2.5,
    "one and three quarters": 1.75,
    "two million three hundred thousand and five": 2_300_005,
    "one trillion": 1e12,
    "twenty-first": 21,
    "two thirds": 2 / 3,
    "half": 0.5,
}
GERMAN = {"einundzwanzig": 21, "eine halbe Million": 500_000, "2,5 Millionen": 2_500_000, "ein Dutzend": 12}
GERMAN |= {"zweihundertfünf": 205, "zwei Drittel": 2 / 3, "anderthalb": 1.5, "dritten": 3, "eine Milliarde": 1e9}


@pytest.mark.parametrize(("text", "value"), ENGLISH.items())
def test_english(text, value):
    assert number_of(text) == value


@pytest.mark.parametrize(("text", "value"), GERMAN.items())
def test_german(text, value):
    assert number_of(text, "de") == value


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("between twenty and five", [20, 5]),
        ("between one hundred and two hundred", [100, 200]),
        ("between one thousand and two thousand", [1000, 2000]),
        ("the last three quarters", [3]),
        ("the first half", [1]),
        ("a third of them", [1 / 3]),
        ("millions of 12 orders in a quarter", []),
    ],
)
def test_neighbouring_words_are_left_alone(text, values):
    assert [number.value for number in numbers_in(text.split())] == values


def test_positions_are_tokens():
    assert numbers_in("the twenty first of a dozen".split()) == [NumberWords(1, 3, 21, True), NumberWords(4, 6, 12)]


def test_replacing_keeps_the_rest():
    assert replace_numbers("Twenty-one, or two - one.", lambda n, _: f"{n.value:g}") == "21, or 2 - 1."


@given(st.lists(st.sampled_from("a and half of one twenty hundred million dozen third thirds point 2.5 0 x".split())))
def test_numbers_never_overlap(words):
    edges = [edge for number in numbers_in(words) for edge in (number.start, number.end)]
    assert edges == sorted(edges)
    assert all(edge <= len(words) for edge in edges)
