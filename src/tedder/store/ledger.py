"""What was spent on language models, and what is reserved. Every process that shares the store sees the same."""

import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, func, insert, select, true, update

from tedder.core.errors import StoreLostError
from tedder.core.limits import Amount, Limits
from tedder.store.database import Database, insert_many
from tedder.store.schema import reservations, spending

GRACE_SECONDS = 30
"""After a call's time is up and this has passed, its process is taken for dead and nobody waits for it."""

_Key = tuple[tuple[str, str], ...]
"""The fields of the accounts that count together, with their values. With none, all do."""
TAG = " #"
"""In a purpose, it opens the name of one piece of work whose processes share a limit."""


class Account(NamedTuple):
    day: str
    user_name: str
    model: str
    purpose: str


@dataclass
class Claim:
    """A wish to make one call. Granting it may shorten the time in ``worst`` to what is left."""

    account: Account
    worst: Amount
    daily: Limits
    total: Limits
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    work: Limits = field(default_factory=Limits)
    """Those of all calls with its purpose."""


class Settlement(NamedTuple):
    claim: Claim
    actual: Amount


class Refusal(NamedTuple):
    period: str
    """``daily``, ``total`` or ``work``."""
    kind: str
    may_pass: bool
    """Whether it is only calls under way that stand in the way."""


@dataclass
class _Balance:
    spent: Amount
    held: Amount


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsettled: dict[str, Settlement] = {}

    def apply(self, entries: Sequence[Claim | Settlement]) -> list[Refusal | None]:
        """Settle, then reserve, in one transaction. What an outage leaves unsettled goes with the next."""
        self._unsettled |= {each.claim.id: each for each in entries if isinstance(each, Settlement)}
        settlements = self._unsettled.copy()
        try:
            refusals = self._apply(list(settlements.values()), entries)
        except StoreLostError:
            if any(isinstance(each, Claim) for each in entries):
                raise
            return [None] * len(entries)
        for name in settlements:
            self._unsettled.pop(name, None)
        return refusals

    def _apply(self, settlements: list[Settlement], entries: Sequence[Claim | Settlement]) -> list[Refusal | None]:
        with self._database.write("ledger") as connection:
            _settle(connection, settlements)
            claims = (entry for entry in entries if isinstance(entry, Claim))
            keys = {key for claim in claims for _, limits, key in _periods(claim) if limits}
            balances = {key: _balance(connection, key) for key in keys}
            refusals = [_grant(each, balances) if isinstance(each, Claim) else None for each in entries]
            granted = [each for each, no in zip(entries, refusals, strict=True) if isinstance(each, Claim) and not no]
            now = time.time() + GRACE_SECONDS
            rows = [(each.id, now + each.worst.seconds, *each.account, *each.worst) for each in granted]
            insert_many(connection, reservations, rows)
        return refusals

    def spent(self, user: str | None = None) -> Amount:
        """By a user today, or by everyone ever. Calls under way are left out."""
        with self._database.read() as connection:
            return _balance(connection, () if user is None else _day_of(today(), user)).spent

    def spent_on(self, purpose: str) -> Amount:
        """Calls that are under way, or were cut off, count at their worst."""
        with self._database.read() as connection:
            balance = _balance(connection, (("purpose", purpose),))
        return balance.spent.plus(balance.held)

    def accounts(self, user: str | None, since: str) -> list[tuple[Account, Amount, bool]]:
        """Each account of a user or of everyone, what it took, and whether that is settled."""
        found = []
        with self._database.read() as connection:
            for table in (spending, reservations):
                columns = [table.c[name] for name in (*Account._fields, *Amount._fields)]
                own = true() if user is None else table.c.user_name == user
                rows = connection.execute(select(*columns).where(own, table.c.day >= since))
                found += [
                    (Account(row[0], row[1], row[2], row[3].partition(TAG)[0]), Amount(*row[4:]), table is spending)
                    for row in rows
                ]
        return found


# Building these takes longer than running them.
_RELEASE = (
    delete(reservations).where(reservations.c.id.in_(bindparam("ids", expanding=True))).returning(reservations.c.id)
)
_ADD = (
    update(spending)
    .where(*(spending.c[name] == bindparam(f"new_{name}") for name in Account._fields))
    .values({name: spending.c[name] + bindparam(f"new_{name}") for name in Amount._fields})
)


def _settle(connection: Connection, settlements: list[Settlement]) -> None:
    if not settlements:
        return
    ids = [each.claim.id for each in settlements]
    released = set(connection.scalars(_RELEASE, {"ids": ids}))  # So none is counted twice.
    sums: dict[Account, Amount] = defaultdict(Amount)
    for claim, actual in (each for each in settlements if each.claim.id in released):
        sums[claim.account] = sums[claim.account].plus(actual)
    for account, amount in sums.items():
        row = account._asdict() | amount._asdict()
        if amount.calls and not connection.execute(_ADD, {f"new_{name}": row[name] for name in row}).rowcount:
            connection.execute(insert(spending).values(row))


def _periods(claim: Claim) -> list[tuple[str, Limits, _Key]]:
    day, work = _day_of(*claim.account[:2]), (("purpose", claim.account.purpose),)
    return [("work", claim.work, work), ("daily", claim.daily, day), ("total", claim.total, ())]


def _day_of(day: str, user: str) -> _Key:
    return ("day", day), ("user_name", user)


def _grant(claim: Claim, balances: dict[_Key, _Balance]) -> Refusal | None:
    limited = [(period, limits, balances[key]) for period, limits, key in _periods(claim) if limits]
    for _, limits, balance in limited:
        if limits.seconds is not None:
            left = int(limits.seconds * 1000) - balance.spent.milliseconds
            claim.worst = claim.worst._replace(milliseconds=max(1, min(claim.worst.milliseconds, left)))
    for may_pass in (False, True):
        for period, limits, balance in limited:
            taken = balance.spent.plus(balance.held) if may_pass else balance.spent
            if kind := limits.broken_by(taken.plus(claim.worst)):
                return Refusal(period, kind, may_pass)
    for _, _, key in _periods(claim):
        if key in balances:
            balances[key].held = balances[key].held.plus(claim.worst)
    return None


def _balance(connection: Connection, key: _Key) -> _Balance:
    def summed(table: Table, condition: ColumnElement[bool]) -> Amount:
        own = [table.c[name] == value for name, value in key]
        sums = (func.coalesce(func.sum(table.c[name]), 0) for name in Amount._fields)
        return Amount(*map(int, connection.execute(select(*sums).where(condition, *own)).one()))

    live = reservations.c.expires > time.time()
    return _Balance(summed(spending, true()).plus(summed(reservations, ~live)), summed(reservations, live))
