"""What is known of a stored table without unpacking it."""

from typing import NamedTuple


class Outline(NamedTuple):
    name: str
    layout: str
    size: int
    fields: str
    """Their names, one a line."""
    terms: str
    """Of its name, headings and fields, between spaces."""
