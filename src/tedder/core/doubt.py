"""A reason to distrust an answer."""

from typing import Literal, NamedTuple

Kind = Literal["unmet", "reference", "unplaced", "guess", "rival", "tie", "data", "weak"]
"""
unmet: a word that could change the result has no place in the reading.
reference: a word such as "those" points at nothing.
unplaced: a word has no place, but seems only to describe.
guess: the words may mean something else.
rival: another reading fits as well, and gives another result.
tie: several fit where one was asked for.
data: the files may be incomplete or misread.
weak: the evidence is thin.
"""
BLOCKING: tuple[Kind, ...] = ("unmet", "reference")
"""With one of these, no figure is given."""


class Doubt(NamedTuple):
    kind: Kind
    text: str
    """It follows "because"."""
