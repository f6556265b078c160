"""Version numbers, as tuples that compare in the order of release."""

import re

Version = tuple[int, ...]
_VERSION = re.compile(r"(?<![\w.])(v|version |release )?(\d{1,4}(?:\.\d{1,4}){1,3})(?!\.?\d)", re.IGNORECASE)


def versions_in(text: str, only_sure: bool = False) -> list[Version]:
    """A bare 1.5 may be a decimal, and 3.4.2024 a date. ``only_sure`` leaves those out."""
    found = [(match[1], tuple(map(int, match[2].split(".")))) for match in _VERSION.finditer(text)]
    return [each for mark, each in found if mark or not only_sure or (len(each) == 3 and each[-1] < 1000)]
