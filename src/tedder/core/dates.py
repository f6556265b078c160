"""Spot a date in text."""

import re

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
DATE = re.compile(
    rf"""\d{{4}}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-./]\d\d?[-./]\d{{2,4}}\b
    |\b\d\d?(?:\.|st|nd|rd|th)?\ (?:of\ )?{_MONTH}\b(?:,?\ \d{{4}})?
    |\b{_MONTH}\ \d\d?(?:st|nd|rd|th)?\b(?:,?\ \d{{4}})?|\b{_MONTH}\ \d{{4}}""",
    re.IGNORECASE | re.VERBOSE,
)
