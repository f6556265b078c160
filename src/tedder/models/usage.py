"""What was spent on language models, for people and programs."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from tedder.core.errors import UsageError
from tedder.core.limits import KINDS, Amount, dollars
from tedder.core.settings import Settings
from tedder.store.ledger import Account, Ledger, today

MOST_DAYS = 36_500


@dataclass(frozen=True)
class Spent:
    """A UTC day's calls by one user to one model for one purpose."""

    day: str
    user: str
    model: str
    purpose: str
    input_tokens: int
    output_tokens: int
    calls: int
    cost: float
    seconds: float
    unpriced_calls: int
    """These are not in the cost."""
    unsettled_calls: int
    """Under way, or cut off by a kill. They are counted at their worst case."""


@dataclass(frozen=True)
class LimitUse:
    setting: str
    limit: float
    used: float
    is_spent: bool = False
    """Whether what is left is less than the calls so far took on average."""

    def __str__(self) -> str:
        kind = self.setting.partition("_")[2]
        if kind == "cost":
            return f"{dollars(self.used)} used of {dollars(self.limit)}"
        used, limit = (f"{each:,.1f}".removesuffix(".0") for each in (self.used, self.limit))
        return f"{used} used of {limit} {kind.removesuffix('s') if self.limit == 1 else kind}"


@dataclass(frozen=True)
class Spending:
    rows: list[Spent]
    input_tokens: int
    output_tokens: int
    calls: int
    cost: float
    limits: list[LimitUse]
    """Those that are set for the user's day and for the home."""

    @property
    def unpriced_calls(self) -> int:
        return sum(row.unpriced_calls for row in self.rows)

    @property
    def notes(self) -> list[str]:
        """What the totals leave out, or only estimate."""
        counts = {
            "The cost of {} is unknown, because the model had no price.": self.unpriced_calls,
            "Under way or cut off, and so counted at the worst case: {}.": sum(it.unsettled_calls for it in self.rows),
        }
        return [text.format("1 call" if n == 1 else f"{n:,} calls") for text, n in counts.items() if n]


def cost_in_words(cost: float, unpriced_calls: int) -> str:
    """The known cost, beside the calls that are not in it."""
    if not unpriced_calls:
        return dollars(cost)
    return f"{dollars(cost)} + {unpriced_calls:,} unpriced" if cost else "unknown"


def spending(ledger: Ledger, settings: Settings, user: str, everyone: bool, days: int) -> Spending:
    if not 1 <= days <= MOST_DAYS:
        raise UsageError(f"days is {days}. It must be from 1 to {MOST_DAYS:,}.")
    since = (date.fromisoformat(today()) - timedelta(days - 1)).isoformat()
    sums: dict[Account, Amount] = defaultdict(Amount)
    unsettled: dict[Account, int] = defaultdict(int)
    total = Amount()
    for account, amount, is_settled in ledger.accounts(None if everyone else user, since):
        amount = amount if is_settled else amount._replace(milliseconds=0)
        sums[account], total = sums[account].plus(amount), total.plus(amount)
        unsettled[account] += not is_settled
    rows = [
        Spent(*account, *each[:3], each.cost, each.seconds, each.unpriced_calls, unsettled[account])
        for account, each in sorted(sums.items())
    ]
    limits = [
        _use(period, kind, limit, ledger.spent(whose))
        for period, whose in (("daily", user), ("total", None))
        for kind in KINDS
        if (limit := getattr(settings, f"{period}_{kind}")) is not None
    ]
    return Spending(rows, total.input_tokens, total.output_tokens, total.calls, total.cost, limits)


def _use(period: str, kind: str, limit: float, spent: Amount) -> LimitUse:
    used = getattr(spent, kind)
    return LimitUse(f"{period}_{kind}", limit, used, used >= limit or limit - used < used / max(1, spent.calls))
