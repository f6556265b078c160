"""Bounds on a text's tokens that hold for any model, since each has a tokenizer of its own."""

from tedder.core.regex import regex

# Tokenizers cut text about here before they merge, so each piece is a token or more.
_PIECE = regex(r"[^\w\n]?[^\W\d]+|\d{1,3}|[^\w\s]+")
SURELY_CUT = 0.7
LEAST_LOSS = 100
SMALLEST_CONTEXT = 512


def most_tokens(text: str) -> int:
    """No token is shorter than a byte."""
    return len(text.encode("utf-8", "replace"))


def likely_tokens(text: str) -> int:
    """A little high for English prose, so that what is sized by it fits."""
    foreign = most_tokens(text) - len(text)
    return round(max(len(text) / 3.8 + foreign / 2.5, 1.15 * len(_PIECE.findall(text))))


def was_cut(text: str, reported: int) -> bool:
    """Whether a server that reports so many prompt tokens cannot have read all of this text."""
    if not reported or len(text) < reported + LEAST_LOSS:
        return False
    pieces = len(_PIECE.findall(text))
    if reported < SURELY_CUT * pieces and pieces - reported > LEAST_LOSS:
        return True
    # A smaller cut shows as a count that just fills a context, whose size is a power of two.
    fills_context = reported >= SMALLEST_CONTEXT - 1 and (1 << (reported - 1).bit_length()) - reported <= 1
    return fills_context and likely_tokens(text) > reported
