"""Rewrite the numbers in words of a sum, such as "two hundred and five" or "a third", for the parser."""

import re
from decimal import Decimal
from fractions import Fraction

from tedder.text.number_words import NumberWords, replace_numbers

_LARGEST_DENOMINATOR = 10_000


def in_digits(text: str) -> str:
    text = re.sub(r"\bhalve\b", "half", text)
    text = re.sub(r"(^|\bis |'s )(?=(?:quarter|third|\w+th) of\b)", r"\1a ", text)
    text = re.sub(r"\bof a (?=hundred|thousand|\w+illion|dozen)", "of one ", text)  # A sum, and not one number.
    text = replace_numbers(text, _written, all_fractions=True)
    text = re.sub(r"(?<=\d\u2044)(\d+\)) (?=\d)", r"\1 of ", text).replace("\u2044", "/")  # As in "half 90".
    return re.sub(r"(?<![\d./])(\d+) (\d+/\d+)\b", r"(\1 + \2)", text)


def _written(number: NumberWords, words: str) -> str:
    """A fraction stays exact. Its slash is a fraction slash for now, to tell it from one that was typed."""
    if number.is_ordinal:
        return f"{number.value:.0f}th"
    if number.value.is_integer() or re.search(r"point|\.", words):
        return f"{Decimal(repr(number.value)).normalize():f}"
    fraction = Fraction(number.value).limit_denominator(_LARGEST_DENOMINATOR)
    return f"({fraction.numerator}\u2044{fraction.denominator})"
