"""What calls to language models take, and how much of it is allowed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import add, sub
from typing import NamedTuple

NANO = 1_000_000_000
KINDS = ("tokens", "calls", "cost", "seconds")
"""Those that have settings."""
_EVERY_KIND = (*KINDS, "input_tokens", "output_tokens")


class Amount(NamedTuple):
    """Whole numbers, so that sums never drift."""

    input_tokens: int = 0
    output_tokens: int = 0
    calls: int = 0
    nanodollars: int = 0
    milliseconds: int = 0
    unpriced_calls: int = 0

    @classmethod
    def total(cls, amounts: "Iterable[Amount]") -> "Amount":
        return reduce(cls.plus, amounts, cls())

    def plus(self, other: "Amount") -> "Amount":
        return Amount(*map(add, self, other))

    def minus(self, other: "Amount") -> "Amount":
        return Amount(*map(sub, self, other))

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def cost(self) -> float:
        return self.nanodollars / NANO

    @property
    def known_cost(self) -> float | None:
        """None if any call had no price: the rest would look like the whole."""
        return None if self.unpriced_calls else self.cost

    @property
    def seconds(self) -> float:
        return self.milliseconds / 1000


@dataclass(frozen=True)
class Limits:
    """``None`` is no limit. Cost is in US dollars."""

    tokens: int | None = None
    calls: int | None = None
    cost: float | None = None
    seconds: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None

    def __bool__(self) -> bool:
        return self != _NONE

    def broken_by(self, amount: Amount) -> str | None:
        """The kind of the first limit that this amount is over."""
        for kind in _EVERY_KIND:
            limit = getattr(self, kind)
            if limit is not None and getattr(amount, kind) > limit:
                return kind
        return None

    def after(self, spent: Amount) -> "Limits":
        left = ((getattr(self, kind), getattr(spent, kind)) for kind in _EVERY_KIND)
        return Limits(*(None if limit is None else max(0, limit - used) for limit, used in left))

    def within(self, other: "Limits") -> "Limits":
        """The tighter of each pair."""
        pairs = ([getattr(self, kind), getattr(other, kind)] for kind in _EVERY_KIND)
        return Limits(*(min((each for each in pair if each is not None), default=None) for pair in pairs))

    def describe(self, kind: str) -> str:
        limit = getattr(self, kind)
        return (
            dollars(limit)
            if kind == "cost"
            else f"{limit:,.10g} {(kind[:-1] if limit == 1 else kind).replace('_', ' ')}"
        )


_NONE = Limits()


def dollars(cost: float) -> str:
    """Small sums keep two figures, so that they never look like nothing."""
    if cost >= 0.1 or not cost:
        return f"${cost:,.2f}"
    digits = f"{float(f'{cost:.2g}'):.10f}".rstrip("0")
    return f"${digits:0<4}"
