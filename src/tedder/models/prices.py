"""What a model costs: the user's own price, or else the list that comes with genai-prices."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.regex import regex

_ENTRY = regex(r"(?:(?P<name>\S+?)\s*=\s*)?\$?(?P<input>\d*\.?\d+)(?:\s*/\s*\$?(?P<output>\d*\.?\d+))?")

Rates = tuple[tuple[int, float], ...]
"""Dollars for a million tokens, each for prompts longer than a number of tokens."""


@dataclass(frozen=True)
class Price:
    input: Rates
    output: Rates
    cached: Rates | None = None
    cache_write: Rates | None = None

    @property
    def highest_input(self) -> float:
        return max(rate for _, rate in (*self.input, *(self.cache_write or ())))

    def nanodollars(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0, cache_writes: int = 0) -> int:
        """The tokens that were read from a cache, or written to one, are among the input tokens."""

        def rate(rates: Rates) -> float:
            return next(price for start, price in reversed(rates) if input_tokens > start)

        fresh, cached = input_tokens - cached_tokens, min(rate(self.cached or self.input), rate(self.input))
        micro = fresh * rate(self.input) + cached_tokens * cached + output_tokens * rate(self.output)
        micro += min(cache_writes, fresh) * max(0, rate(self.cache_write or self.input) - rate(self.input))
        return math.ceil(round(1000 * micro, 6))


def given_price(setting: str, *names: str | None) -> Price | None:
    """From entries such as ``0.15/0.60`` and ``my-model=1/4``. A name of ``None`` takes an entry that has none."""
    entries: dict[str | None, Price] = {}
    # The comma in "2,50/10,00" parts nothing. Read so, its last entry would make the model free.
    for text in filter(None, map(str.strip, re.split(r"(?<!\d),|,(?![\d./]+(?:,|$))", setting))):
        if not (entry := _ENTRY.fullmatch(text)):
            raise UsageError(
                f"The setting price has {text!r}. Give dollars for a million input and output tokens, "
                "such as 0.15/0.60, or NAME=0.15/0.60 for each of several models."
            )
        rates = float(entry["input"]), float(entry["output"] or entry["input"])
        entries[entry["name"]] = Price(((-1, rates[0]),), ((-1, rates[1]),))
    return next((entries[name] for name in names if name in entries), None)


def listed(provider: str, name: str, url: str) -> tuple[Price | None, int | None]:
    """The list price and the context's size. An unknown host is taken to pass calls on to the provider."""
    from genai_prices.data_snapshot import get_snapshot

    for provider_id, api_url in ((None, url), (provider, None)):
        try:
            _, model = get_snapshot().find_provider_model(name, None, provider_id, api_url)
        except LookupError:
            continue
        prices = model.get_prices(datetime.now(UTC))
        kinds = ("input", "output", "cache_read", "cache_write")
        input_, output, cached, written = (_rates(getattr(prices, f"{kind}_mtok", None)) for kind in kinds)
        return (Price(input_, output or input_, cached, written) if input_ else None), model.context_window
    return None, None


def _rates(price: Any) -> Rates | None:
    if price is None:
        return None
    tiers = ((tier.start, float(tier.price)) for tier in getattr(price, "tiers", ()))
    return ((-1, float(getattr(price, "base", price))), *tiers)
