"""Sums in symbols or in words, worked out exactly where that is possible."""

from tedder.tools.arithmetic.calculator import Calculation, calculate, is_arithmetic

__all__ = ["Calculation", "calculate", "is_arithmetic"]
