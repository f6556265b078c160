"""The value of a tree: a Fraction for as long as it is exact, and a float after that."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from tedder.core.errors import UsageError
from tedder.tools.arithmetic.parser import Term

Number = Fraction | float

MAX_DIGITS = 300
MAX_FACTORIAL = 166
_LIMIT = 10**MAX_DIGITS
# Compound interest makes long fractions of modest size. Past this many digits they go on as floats.
_MAX_EXACT_DIGITS = 3000
_TOO_BIG = f"That passes my limit of {MAX_DIGITS} digits, before or after the point. Use less extreme numbers."


def evaluate(term: Term) -> Number:
    try:
        return _value(term)
    except ZeroDivisionError:
        raise UsageError("That divides by zero, which has no answer. Check the divisor.") from None
    except OverflowError:
        raise UsageError(_TOO_BIG) from None


def _value(term: Term) -> Number:
    values = [_value(part) for part in term.parts]
    if term.name in ("+", "-") and term.parts[1].name == "%" and term.parts[0].name != "%":
        values[1] *= values[0]  # "80 plus 15%" means 15% of the 80.
    if term.name == "off" and term.parts[0].name in ("%", "/"):
        values[0] *= values[1]
    try:
        value = _OPERATIONS[term.name](*values) if values else _literal(term.name)
    except ValueError:
        raise UsageError(f"{term} has no answer among the real numbers. Check the number and its sign.") from None
    if not _size(value) < _LIMIT or 0 < _size(value) < Fraction(1, _LIMIT):
        raise OverflowError
    return float(value) if isinstance(value, Fraction) and _digits(value) > _MAX_EXACT_DIGITS else value


def _literal(text: str) -> Number:
    if text in ("pi", "e"):
        return math.pi if text == "pi" else math.e
    if abs(int(text.partition("e")[2] or 0)) > MAX_DIGITS:
        raise OverflowError
    return Fraction(text)


def _size(value: Number) -> Number:
    return -value if value < 0 else value


def _digits(value: Fraction) -> float:
    return math.log10(max(abs(value.numerator), value.denominator))


def _power(base: Number, exponent: Number) -> Number:
    if base == 0:
        return Fraction(0) ** ((exponent > 0) - (exponent < 0))
    if _size(exponent * math.log10(_size(base))) > MAX_DIGITS:
        raise OverflowError
    if isinstance(exponent, Fraction) and base < 0 and exponent.denominator % 2:
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and base > 0:
        root = _exact_root(base, exponent.denominator)
        if root is not None and _digits(root) * abs(exponent.numerator) <= _MAX_EXACT_DIGITS:
            return root**exponent.numerator
    return math.pow(base, exponent)


def _exact_root(value: Fraction, degree: int) -> Fraction | None:
    if degree == 1:
        return value
    if degree > 100:
        return None
    above, below = (math.isqrt(n) if degree == 2 else round(n ** (1 / degree)) for n in value.as_integer_ratio())
    return root if (root := Fraction(above, below)) ** degree == value else None


def _factorial(value: Number) -> Number:
    if value > MAX_FACTORIAL:
        raise UsageError(
            f"A factorial past {MAX_FACTORIAL}! passes my limit of {MAX_DIGITS} digits. Use a smaller one."
        )
    if value < 0 or value != int(value):
        raise UsageError("A factorial needs a whole number that is not negative. Try one such as 5!.")
    return Fraction(math.factorial(int(value)))


def _logarithm(base: Number, value: Number) -> Number:
    result = math.log(value, base)
    whole = round(result)
    return Fraction(whole) if abs(whole) <= 1000 and isinstance(base, Fraction) and base**whole == value else result


def _circular(function: Callable[[float], float]) -> Callable[[Number], Number]:
    def apply(angle: Number) -> Number:
        result = function(float(angle))
        if abs(result) > 1e15:
            raise ValueError
        # Pi is only nearly pi, so its sine is only nearly zero.
        return 0.0 if abs(result) < 1e-14 and _size(angle) > 1 else result

    return apply


def _rounded(value: Number, places: Number = Fraction(0)) -> Number:
    """Round with halves going away from zero, as at school."""
    scale = _power(Fraction(10), places)
    return Fraction(math.floor(_size(value) * scale + Fraction(1, 2))) / scale * (-1 if value < 0 else 1)


def _median(*values: Number) -> Number:
    ordered = sorted(values)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


_OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "!": _factorial,
    "%": lambda value: value / 100,
    "mod": operator.mod,
    "divisible": operator.mod,
    "of": operator.mul,
    "off": lambda cut, price: price - cut,
    "negate": operator.neg,
    "asshare": lambda part, whole: part / whole * 100,
    "roundto": _rounded,
    "round": _rounded,
    "abs": abs,
    "factorial": _factorial,
    "square": lambda value: value * value,
    "cube": lambda value: value * value * value,
    "sqrt": lambda value: _power(value, Fraction(1, 2)),
    "cbrt": lambda value: _power(value, Fraction(1, 3)),
    "nthroot": lambda degree, value: _power(value, 1 / degree),
    "logbase": _logarithm,
    "log": lambda value: _logarithm(Fraction(10), value),
    "ln": math.log,
    "exp": math.exp,
    "degrees": math.radians,
    "sin": _circular(math.sin),
    "cos": _circular(math.cos),
    "tan": _circular(math.tan),
    "asin": math.asin,
    "acos": math.acos,
    "atan": math.atan,
    "sum": lambda *values: sum(values),
    "product": lambda *values: math.prod(values),
    "average": lambda *values: sum(values) / len(values),
    "median": _median,
    "difference": operator.sub,
    "distance": lambda one, other: abs(one - other),
    "quotient": operator.truediv,
}
