"""Who is asking, and so what they may see."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import quote

from tedder.core.errors import UsageError
from tedder.core.regex import regex

TEAM = "team"
LONGEST_GUEST_ID = 200
# The id is escaped, so it holds no space, and no choice of id can change the host that is read here.
_GUEST = regex(r"[^ ]+ \[via:(?P<host>.+)\]", re.DOTALL)


@dataclass(frozen=True)
class Scope:
    """A user, speaking in private or in a channel. Everything stored has one owner: see ``sees``."""

    user: str
    channel: str | None = None

    def __post_init__(self) -> None:
        if not self.user.strip() or (self.channel is not None and not self.channel.strip()):
            raise UsageError("A user or channel name is empty. Give a name, or leave the option out.")

    @property
    def owner(self) -> str:
        """The owner of what this request creates, unless it is shared with the team."""
        return f"user:{self.user}" if self.channel is None else f"channel:{self.channel}"

    @property
    def sees(self) -> tuple[str, str]:
        """The owners whose things are visible. A channel never sees a user's private things."""
        return (self.owner, TEAM)

    @property
    def host(self) -> "Scope":
        """Whose files, budget and access this scope uses: for a guest the token's user, and otherwise itself."""
        found = _GUEST.fullmatch(self.user)
        return Scope(found["host"], self.channel) if found else self

    @property
    def is_guest(self) -> bool:
        return self.host != self

    def guest(self, *ids: str) -> "Scope":
        """One of the people for whom this user's program speaks, such as ``bob [via:librechat]``."""
        name = "+".join(quote(each, safe="@") for each in ids)
        if len(name) > LONGEST_GUEST_ID:
            name = f"#{hashlib.sha256(name.encode()).hexdigest()}"
        return Scope(f"{name} [via:{self.user}]", self.channel)

    def guest_in(self, thread: str) -> "Scope":
        """The unnamed person of one thread or conversation. No id gives this name, since ``#`` is escaped."""
        return Scope(f"#{quote(thread, safe='')} [via:{self.user}]", self.channel)
