"""Hard limits on calls to language models: the worst case is reserved first, and settled afterwards."""

import asyncio
import copy
import math
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from tedder.core import advice
from tedder.core.async_bridge import Batcher
from tedder.core.errors import OverBudgetError
from tedder.core.limits import KINDS, Amount, Limits
from tedder.core.settings import Settings
from tedder.store.ledger import TAG, Account, Claim, Ledger, Refusal, Settlement, today

POLL_SECONDS = 0.05
_PERIODS = {"daily": "for a user's day (UTC)", "total": "for this home"}

_Clerk = Batcher[Claim | Settlement, Refusal | None]


@dataclass
class Hold:
    """Leave to make one call within ``worst``. Until ``actual`` is lowered, all of that is charged."""

    worst: Amount
    actual: Amount


@dataclass
class _Shared:
    """What a budget and all its parts have in common."""

    ledger: Ledger
    daily: Limits
    total: Limits
    work: Limits = field(default_factory=Limits)
    lock: threading.Lock = field(default_factory=threading.Lock)
    clerks: WeakKeyDictionary[asyncio.AbstractEventLoop, _Clerk] = field(default_factory=WeakKeyDictionary)


class Budget:
    """The limits of one answer or run, beneath those of the user's day and of the home. Threads may share it.

    Its own seconds are those on the clock since it was made. The day's and the home's are time spent in calls.
    """

    def __init__(
        self, ledger: Ledger, settings: Settings, user: str, purpose: str, limits: Limits, what: str = "an answer"
    ) -> None:
        self.spent = Amount()
        self.refusal: OverBudgetError | None = None
        """Set once a call was refused for its own limits, or the day's or the home's."""
        self._held = Amount()
        self._shared = _Shared(ledger, settings.limits("daily"), settings.limits("total"))
        self._user, self._purpose, self._what = user, purpose, what
        self._limits = limits
        self._counted = replace(limits, seconds=None)
        self._wholes: list[Budget] = []
        self.restart_clock()

    def restart_clock(self) -> None:
        """For when the time so far went on reading files or waiting for the user."""
        self._deadline = math.inf if self._limits.seconds is None else time.monotonic() + self._limits.seconds

    def fresh(self) -> "Budget":
        """Another with the same limits and place, of which nothing is spent."""
        other = copy.copy(self)
        other.spent, other._held, other.refusal = Amount(), Amount(), None
        other.restart_clock()
        return other

    def under(self, whole: "Budget | None") -> "Budget":
        """Make this a part of a larger budget, as an answer is of a run."""
        if whole is not None:
            self._wholes, self._shared, self._purpose = whole._chain, whole._shared, whole._purpose
        return self

    def share(self, tag: str) -> None:
        """Have the ledger keep these limits, for this budget and those of other processes with the same tag."""
        self._purpose, self._shared.work = self._purpose + TAG + tag, self._counted

    def spent_under(self, tag: str) -> Amount:
        return self._shared.ledger.spent_on(self._purpose + TAG + tag)

    @property
    def caps_money(self) -> bool:
        return any(limits.cost is not None for limits in self._every_limit())

    @property
    def is_limited(self) -> bool:
        return any(self._every_limit())

    def _every_limit(self) -> list[Limits]:
        return [self._shared.daily, self._shared.total, *(each._limits for each in self._chain)]

    def seconds_left(self) -> float:
        return min(each._deadline for each in self._chain) - time.monotonic()

    def left(self) -> Limits:
        """What the tightest limits leave, for sizing a prompt. Only ``hold`` makes sure of it."""
        shared, left = self._shared, Limits()
        for each in self._chain:
            left = left.within(each._counted.after(each.spent))
        for limits, user in ((shared.daily, self._user), (shared.total, None)):
            left = left.within(limits.after(shared.ledger.spent(user))) if limits else left
        return left

    def require(self, worst: Amount) -> None:
        """Raise, naming the limit, if this could not be had. Reserves nothing."""
        for each in self._chain:
            if kind := each._counted.broken_by(each.spent.plus(worst)):
                raise each._refusal(kind)
        for period, user in (("daily", self._user), ("total", None)):
            limits: Limits = getattr(self._shared, period)
            if limits and (kind := limits.broken_by(self._shared.ledger.spent(user).plus(worst))):
                raise self._shared_refusal(period, kind)

    def out_of_time(self) -> OverBudgetError:
        first = min(self._chain, key=lambda each: each._deadline)
        return first._refusal("seconds")

    @asynccontextmanager
    async def hold(self, model: str, worst: Amount) -> AsyncIterator[Hold]:
        """Waits while other calls hold what this one needs, and raises if it could not be had even without them."""
        claim = await self._reserve(model, worst)
        hold, start = Hold(claim.worst, claim.worst), time.monotonic()
        try:
            yield hold
        finally:
            taken = min(claim.worst.milliseconds, math.ceil(1000 * (time.monotonic() - start)))
            hold.actual = hold.actual._replace(milliseconds=taken)
            self._release(worst, hold.actual)
            settled = self._clerk().submit(Settlement(claim, hold.actual))
            try:
                await asyncio.shield(settled)
            except asyncio.CancelledError:
                await settled  # The loop may end with this task, and the ledger would never hear of the call.
                raise

    @property
    def _chain(self) -> list["Budget"]:
        return [self, *self._wholes]

    async def _reserve(self, model: str, worst: Amount) -> Claim:
        while True:
            if (seconds := self.seconds_left()) <= 0:
                raise self.out_of_time()
            if self._take(worst):
                timed = worst._replace(milliseconds=math.ceil(min(worst.milliseconds, 1000 * seconds)))
                account = Account(today(), self._user, model, self._purpose)
                claim = Claim(account, timed, self._shared.daily, self._shared.total, work=self._shared.work)
                try:
                    refusal = await self._ask_ledger(claim)
                except BaseException:
                    self._release(worst, Amount())
                    raise
                if refusal is None:
                    return claim
                self._release(worst, Amount())
                if not refusal.may_pass:
                    raise self._shared_refusal(refusal.period, refusal.kind)
            await asyncio.sleep(POLL_SECONDS)

    async def _ask_ledger(self, claim: Claim) -> Refusal | None:
        reply = self._clerk().submit(claim)
        try:
            return await asyncio.shield(reply)
        except asyncio.CancelledError:
            if await reply is None:
                await self._clerk().submit(Settlement(claim, Amount()))
            raise

    def _take(self, worst: Amount) -> bool:
        with self._shared.lock:
            limited = [each for each in self._chain if each._counted]
            for each in limited:
                if kind := each._counted.broken_by(each.spent.plus(worst)):
                    raise each._refusal(kind)
            if any(each._counted.broken_by(each.spent.plus(each._held).plus(worst)) for each in limited):
                return False
            for each in self._chain:
                each._held = each._held.plus(worst)
            return True

    def _release(self, worst: Amount, actual: Amount) -> None:
        with self._shared.lock:
            for each in self._chain:
                each._held, each.spent = each._held.minus(worst), each.spent.plus(actual)

    def _clerk(self) -> _Clerk:
        loop, clerks = asyncio.get_running_loop(), self._shared.clerks
        with self._shared.lock:
            if loop not in clerks:
                clerks[loop] = Batcher(self._shared.ledger.apply)
            return clerks[loop]

    def _refusal(self, kind: str) -> OverBudgetError:
        fix = advice.RAISE_LIMIT.format(kind) if kind in KINDS else "Raise it for more."
        self.refusal = _over(self._limits.describe(kind), f"for {self._what}", fix)
        return self.refusal

    def _shared_refusal(self, period: str, kind: str) -> OverBudgetError:
        if period == "work":
            return self._chain[-1]._refusal(kind)
        fix = advice.RAISE_ALLOWANCE.format(kind) if period == "daily" else f"Raise {period}_{kind} for more."
        refusal = _over(getattr(self._shared, period).describe(kind), _PERIODS[period], fix)
        for each in self._chain:
            each.refusal = refusal
        return refusal


def _over(limit: str, period: str, fix: str) -> OverBudgetError:
    return OverBudgetError(f"The limit of {limit} {period} leaves too little to go on. {fix}")
