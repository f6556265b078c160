import operator
import time
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tedder.core.errors import UsageError
from tedder.tools.arithmetic import calculate, is_arithmetic

EXACT = {
    "0.1 + 0.2": "0.3",
    "2 + 3 × 4 ÷ 2": "8",
    "-2^2": "-4",
    "2**3**2": "512",
    "2^-2": "0.25",
    "2(3 + 4)": "14",
    "17x3": "51",
    "10 mod 3": "1",
    "10 % 3": "1",
    "what is 5!?": "120",
    "two hundred and five minus twenty-one": "184",
    "1.5 million / 3": "500,000",
    "one million two hundred thousand plus three point five": "1,200,003.5",
    "half of 9": "4.5",
    "a third of 90": "30",
    "two and a half times four": "10",
    "three quarters of a million": "750,000",
    "$1,200.50 + €99.50": "1,300",
    "What is 12% of 80?": "9.6",
    "80 plus 15%": "92",
    "80 - 15% + 2": "70",
    "20% off 50": "40",
    "what percent of 80 is 12": "15%",
    "12 is what percent of 80?": "15%",
    "15% tip on 42": "6.3",
    "subtract 3 from 10": "7",
    "take 3 away from 10": "7",
    "divide 10 by 4": "2.5",
    "mulitply 6 by 7": "42",
    "add 3 and 4, then multiply by 2": "14",
    "the sum of 1, 2 and 3": "6",
    "product of six and seven": "42",
    "the difference between 3 and 10": "7",
    "average of 2, 4, 9": "5",
    "square root of 144": "12",
    "cube root of -27": "-3",
    "the fourth root of 81": "3",
    "9 squared": "81",
    "2 to the power of 10": "1,024",
    "5 to the 3rd": "125",
    "two to the fifth power": "32",
    "log 1000": "3",
    "log base 2 of 8": "3",
    "log2(8)": "3",
    "how many times does 4 go into 20": "5",
    "split 90 between 4 people": "22.5",
    "round 2.675 to 2 decimal places": "2.68",
    "is 91 divisible by 7": "0, so it is divisible",
}
ROUNDED = {"1/3": "0.3333333333", "sqrt 2": "1.414213562", "2 pi": "6.283185307", "sin(pi)": "0", "cos 60°": "0.5"}


@pytest.mark.parametrize("text", EXACT | ROUNDED)
def test_sums(text):
    result = calculate(text)
    assert (result.shown, result.is_exact) == ((EXACT | ROUNDED)[text], text in EXACT)
    assert is_arithmetic(text)


def test_the_sum_is_shown_as_it_was_read():
    assert calculate("what's twelve percent of eighty?").expression == "12% of 80"
    assert calculate("subtract 1 + 2 from 10").expression == "10 - (1 + 2)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/0", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("9**9**9", "limit"),
        ("100000!", "limit"),
        ("1e999999999 + 1", "limit"),
        ("(" * 60 + "1" + ")" * 60, "nested"),
        ("1+" * 5000 + "1", "limit"),
        ("sqrt(-1)", "real numbers"),
        ("tan 90 degrees", "real numbers"),
        ("(1 + 2", "bracket"),
        ("can you help me with some math", "What shall I work out"),
        ("solve 3x + 1 = 7", "algebra"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_are_quick_and_name_the_cause(text, cause):
    started = time.process_time()
    with pytest.raises(UsageError, match=cause):
        calculate(text)
    assert time.process_time() - started < 0.5


@pytest.mark.parametrize(
    "text",
    "what is 401k?|9/11|what was 9/11?|2024-03-05|24/7|555-1234|2022-2023|42|20%|a third|what is the total?|"
    "what was revenue in 2022 minus 2021?|what is math|12/03/2024|what is a quarter?|what is on 3/4?".split("|"),
)
def test_what_only_looks_like_a_sum(text):
    assert not is_arithmetic(text)


OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "mod": operator.mod}


def joined(left, sign, right):
    is_undefined = None in (left[1], right[1]) or (sign in ("/", "mod") and right[1] == 0)
    return f"({left[0]}) {sign} ({right[0]})", None if is_undefined else OPERATORS[sign](left[1], right[1])


NUMBERS = st.decimals(-1000, 1000, places=2).map(lambda number: (str(number), Fraction(number)))
SUMS = st.recursive(NUMBERS, lambda s: st.builds(joined, s, st.sampled_from(list(OPERATORS)), s), max_leaves=8)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(SUMS)
def test_agrees_with_fractions(case):
    text, expected = case
    if expected is None:
        with pytest.raises(UsageError, match="zero"):
            calculate(text)
    else:
        result = calculate(text)
        assert result.value == (expected if expected.denominator == 1 else float(expected))
        assert calculate(result.expression).value == result.value


PIECES = (
    "0 1 2 .5 170 1e300 1e-300 ٣ - + * / ^ ! % ( ) , and of off mod sqrt log ln tan asin exp pi half point million "
    "two twenty a root 0th base sum average round to places then degrees"
).split()


@seed(2)
@settings(max_examples=600, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join))
def test_no_text_raises_anything_but_a_usage_error(text):
    is_arithmetic(text)
    with suppress(UsageError):
        calculate(text)
