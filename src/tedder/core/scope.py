"""Who is asking, and so what they may see."""

from dataclasses import dataclass

from tedder.core.errors import UsageError

TEAM = "team"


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
