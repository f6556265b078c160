"""What a chat service needs besides asking: stable names, doing things once, and news to deliver."""

from collections.abc import Collection
from dataclasses import dataclass

from tedder.core.scope import Scope
from tedder.jobs.scheduler import Run, fire, shown_run
from tedder.store.aliases import MARK_SECONDS, Party
from tedder.store.store import Store

LONGEST_NAME = 80


@dataclass(frozen=True)
class Delivery:
    """``str(run)`` is the text to send."""

    run: Run
    channel: str | None
    """The room's address at the service, or None for a direct message."""
    user: str | None
    """The creator's address there, if they have one."""


@dataclass(frozen=True)
class Surface:
    service: str
    store: Store

    def name(self, kind: Party, address: str, wanted: str) -> str:
        """The user or channel that an account or room is: a linked one, or one of its own such as ``ada@discord``."""
        return self.store.aliases.name(self.service, kind, address, " ".join(wanted.split())[:LONGEST_NAME] or address)

    def link(self, kind: Party, address: str, name: str | None) -> None:
        """Make it an existing user or channel, with all that is theirs. None undoes that."""
        self.store.aliases.link(self.service, kind, address, name and Scope(name).user)

    def addresses(self, kind: Party) -> dict[str, str]:
        """By name."""
        return self.store.aliases.addresses(self.service, kind)

    def once(self, key: str, seconds: float = MARK_SECONDS) -> bool:
        """True for the first caller in so many seconds, across processes and restarts."""
        return self.store.aliases.mark(f"{self.service}:{key}", seconds)

    def keep_alive(self, keys: Collection[str], seconds: float) -> None:
        self.store.aliases.renew([f"{self.service}:{key}" for key in keys], seconds)

    def is_alive(self, key: str) -> bool:
        return self.store.aliases.is_marked(f"{self.service}:{key}")

    def release(self, key: str) -> None:
        self.store.aliases.unmark(f"{self.service}:{key}")

    def deliveries(self) -> list[Delivery]:
        """Fire what is due, and take the news of this service's conversations. Each is given once."""
        fire(self.store.schedules)
        users, channels = self.addresses("user"), self.addresses("channel")
        owners = [*(Scope(name).owner for name in users), *(Scope("-", name).owner for name in channels)]
        news = self.store.schedules.take_news(owners)
        return [
            Delivery(shown_run(run), channels.get(run.scope.channel or ""), users.get(run.scope.user)) for run in news
        ]

    def give_back(self, delivery: Delivery) -> None:
        """It could not be sent, and is to be tried again."""
        self.store.schedules.give_back(delivery.run.id)
