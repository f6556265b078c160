"""Cron jobs and one-off reminders, each in its creator's time zone: ``Tedder.schedule``."""

import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.jobs.times.moves import moved
from tedder.jobs.times.parser import read_when
from tedder.jobs.times.when import When
from tedder.jobs.times.zones import local_zone, zone_named
from tedder.store.schedules import RunState, Schedules, StoredRun, StoredSchedule
from tedder.store.tokens import REVOKED

KINDS = ("remind", "ask", "sql", "webhook", "sync", "eval")
MOST_SCHEDULES = 200
"""Of one user."""
LONGEST_TEXT = 4000
SUITES = "suites"
"""The folder in the home whose suites may be scheduled from a conversation."""


@dataclass(frozen=True)
class Schedule:
    id: int
    kind: str
    text: str
    """Of a webhook, only its site: the rest of its URL is often its secret."""
    when: str
    next: str
    zone: str
    user: str
    cron: str | None

    def __str__(self) -> str:
        return f"{self.id}. {described(self.kind, self.text)}, {self.when} ({self.zone})"


@dataclass(frozen=True)
class Run:
    id: int
    schedule: int
    kind: str
    text: str
    due: str
    state: RunState
    output: str | None
    trace: str | None
    user: str
    channel: str | None = None

    def __str__(self) -> str:
        if self.kind == "remind" and self.state == "done":
            return f"Reminder: {self.text}"
        state = {"done": "", "queued": " is waiting", "failed": " failed", "skipped": " was skipped"}[self.state]
        return f"Job {self.schedule} ({described(self.kind, self.text)}){state}" + (
            f":\n{self.output}" if self.output else "."
        )


Found = list[Schedule]
Runs = list[Run]
Kinds = list[str]
Suites = list[Path]


@dataclass(frozen=True)
class Scheduler:
    """Only the operator, who can read the machine's files anyway, may name a path."""

    scope: Scope
    settings: Settings
    schedules: Schedules
    is_operator: bool = True

    def add(self, when: str, text: str = "", kind: str = "remind", zone: str | None = None) -> Schedule:
        """``when`` is cron, ISO 8601 or words, such as "on Mondays at nine"."""
        if kind not in KINDS:
            raise UsageError(f"There is no kind of job {kind!r}. The kinds are {', '.join(KINDS)}.")
        if self.schedules.is_revoked(self.scope):
            raise UsageError(REVOKED)
        place = zone_named(zone) if zone else self.zone()
        values = _timing(read_when(when, _now_in(place)), place) | {"text": self._checked(kind, text)}
        for each in self.schedules.find(self.scope):
            if (each.scope, each.kind) == (self.scope, kind) and values.items() <= vars(each).items():
                return _shown(each)
        if self.schedules.count(self.scope.user) >= MOST_SCHEDULES:
            raise UsageError(f"You have {MOST_SCHEDULES} schedules, which is the limit. Delete some first.")
        return _shown(self.schedules.add(self.scope, kind=kind, **values))

    def kinds(self) -> Kinds:
        """Those that can be set here: a webhook needs an allowed host, and an eval a suite."""
        lacking = {"webhook": not self.settings.allowed_hosts, "eval": not (self.is_operator or self.suites())}
        return [each for each in KINDS if not lacking.get(each)]

    def suites(self) -> Suites:
        return sorted((self.settings.home / SUITES).glob("*.*"))

    def list(self) -> Found:
        """Those of this conversation, the next first."""
        return list(map(_shown, self.schedules.find(self.scope)))

    def change(
        self, schedule_id: int, *, when: str | None = None, text: str | None = None, zone: str | None = None
    ) -> Schedule:
        """A ``when`` that names only an hour keeps the day or the rule, and one that names no hour keeps that."""
        old = self._own(schedule_id)
        if when is None and text is None and zone is None:
            raise UsageError("Give a new time, text or time zone.")
        values: dict[str, object] = {} if text is None else {"text": self._checked(old.kind, text)}
        if when is not None or zone is not None:
            place = zone_named(zone or old.zone)
            due = datetime.fromtimestamp(old.due, place)
            values |= _timing(_when(old) if when is None else moved(_when(old), due, when, _now_in(place)), place)
        return _shown(self.schedules.change(old, **values) or self._own(schedule_id))

    def delete(self, schedule_id: int) -> Schedule:
        """Its history stays."""
        return _shown(self.take(schedule_id))

    def take(self, schedule_id: int) -> StoredSchedule:
        """Delete a schedule, and return what ``restore`` needs."""
        self.schedules.remove(old := self._own(schedule_id))
        return old

    def restore(self, taken: StoredSchedule) -> Schedule:
        """Under its old id, and so with its history. If its time has come meanwhile, it runs at once."""
        values = {name: value for name, value in vars(taken).items() if name != "scope"}
        return _shown(self.schedules.add(taken.scope, **values))

    def history(self, schedule_id: int | None = None, limit: int = 20) -> Runs:
        """The newest runs first."""
        if not (0 < limit < 2**31 and 0 <= (schedule_id or 0) < 2**31):
            raise UsageError("The limit and the id must be from 1 to 2,000,000,000.")
        return list(map(shown_run, self.schedules.runs(self.scope, schedule_id, limit)))

    def news(self, also: Collection[str | None] = ()) -> Runs:
        """This user's reminders and results in this conversation that they have not been told. Each is given once.

        ``also`` names more of their conversations: channels, and None for the private one.
        """
        fire(self.schedules)
        owners = {Scope(self.scope.user, each).owner for each in (self.scope.channel, *also)}
        return list(map(shown_run, self.schedules.take_news(owners, self.scope.user)))

    def zone(self) -> ZoneInfo:
        """The user's own, or else their host's, or else the setting, or else the machine's."""
        own = map(self.schedules.zone, dict.fromkeys([self.scope.user, self.scope.host.user]))
        name = next(filter(None, own), self.settings.time_zone)
        return zone_named(name) if name else local_zone()

    def set_zone(self, name: str) -> ZoneInfo:
        """For this user's "today", and the schedules that they make from now on."""
        self.schedules.set_zone(self.scope.user, (zone := zone_named(name)).key)
        return zone

    def now(self) -> datetime:
        return _now_in(self.zone())

    def _own(self, schedule_id: int) -> StoredSchedule:
        """A job spends its creator's budget, so nobody else may change it."""
        for each in self.schedules.find(self.scope):
            if each.id == schedule_id and each.scope.user != self.scope.user:
                raise UsageError(f"Schedule {schedule_id} is {each.scope.user}'s. Ask them to change it.")
            if each.id == schedule_id:
                return each
        raise UsageError(f"There is no schedule {schedule_id} here. {advice.SEE_SCHEDULES}")

    def _checked(self, kind: str, text: str) -> str:
        text = text.encode("utf-8", "replace").decode().replace("\0", " ").strip()
        if len(text) > LONGEST_TEXT or not (text or kind == "sync"):
            raise UsageError(f"The job's text has {len(text):,} characters. It must have from 1 to {LONGEST_TEXT:,}.")
        if kind == "webhook":
            from tedder.jobs.outbound import Outbound

            Outbound(self.settings).check(text)
        return self._place(kind, text) if text and kind in ("sync", "eval") else text

    def _place(self, kind: str, text: str) -> str:
        if kind == "eval" and (named := [each for each in self.suites() if text in (each.name, each.stem)]):
            return str(named[0])
        if not self.is_operator:
            if kind == "sync":
                raise UsageError("From a conversation, a sync takes no path: it syncs all the sources here.")
            raise UsageError(
                f"No suite is named {text!r}. From a conversation, it must be in the home's {SUITES} folder."
            )
        if kind == "sync" and re.match("https?://", text):
            return text
        if not os.path.exists(path := Path(text).expanduser().absolute()):  # noqa: PTH110  It takes any name.
            raise UsageError(f"{path} does not exist. Check the path.")
        return str(path)


def fire(schedules: Schedules) -> int:
    def following(schedule: StoredSchedule, now: float) -> float | None:
        then = _when(schedule).next_after(datetime.fromtimestamp(now, UTC), ZoneInfo(schedule.zone))
        return then.timestamp() if then else None

    return schedules.fire(following)


def described(kind: str, text: str) -> str:
    return text if kind == "remind" else f"{kind}: {text}" if text else "sync all sources"


def shown_run(run: StoredRun) -> Run:
    due, text = datetime.fromtimestamp(run.due, UTC).isoformat(), _safe(run.kind, run.text)
    return Run(
        run.id, run.schedule, run.kind, text, due, run.state, run.output, run.trace, run.scope.user, run.scope.channel
    )


def _now_in(zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(time.time(), zone)


def _timing(when: When, zone: ZoneInfo) -> dict[str, object]:
    if (first := when.next_after(_now_in(zone), zone)) is None:
        raise UsageError("That time has passed. Give a later one.")
    start = when.at.timestamp() if when.at else None
    return {"cron": when.cron, "start": start, "every": when.every, "zone": zone.key, "due": first.timestamp()}


def _when(schedule: StoredSchedule) -> When:
    start = None if schedule.start is None else datetime.fromtimestamp(schedule.start, ZoneInfo(schedule.zone))
    return When(schedule.cron, start, schedule.every)


def _shown(stored: StoredSchedule) -> Schedule:
    zone, text = ZoneInfo(stored.zone), _safe(stored.kind, stored.text)
    due = datetime.fromtimestamp(stored.due, zone).isoformat(timespec="seconds")
    return Schedule(
        stored.id, stored.kind, text, _when(stored).describe(zone), due, stored.zone, stored.scope.user, stored.cron
    )


def _safe(kind: str, text: str) -> str:
    if kind not in ("webhook", "sync") or "://" not in text:
        return text
    parts = urlsplit(text)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{'/…' if kind == 'webhook' else parts.path}"
