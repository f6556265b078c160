"""Who may change what is said about tables: whoever may change their sources."""

from collections.abc import Iterable

from tedder.core.errors import UsageError
from tedder.core.scope import TEAM
from tedder.store.source import Source


def are_the_teams(locations: set[str], visible: Iterable[Source]) -> bool:
    """Only then does the team get a name, link or definition that is kept with them."""
    return locations <= {each.location for each in visible if each.owner == TEAM}


def require_right(is_admin: bool, locations: set[str], visible: Iterable[Source]) -> None:
    if not is_admin and are_the_teams(locations, visible):
        raise UsageError(
            "Nothing was changed: only an admin may change the fields, links and definitions of the team's tables. "
            "Ask one to, or add a copy of your own."
        )
