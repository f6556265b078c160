"""Which of the people behind a token a request is from."""

from tedder.server.errors import missing
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visitor
from tedder.store.objects import Data

GUEST = "_guest"
"""The field of a response or conversation that names whose it is."""


class FromSomeone(Body):
    user: str = ""
    safety_identifier: str = ""

    def guest(self, visitor: Visitor) -> str | None:
        """Two ids that differ both count, since either may be one that many people share."""
        ids = dict.fromkeys(filter(None, [self.user, self.safety_identifier]))
        return visitor.scope.guest(*ids).user if ids else None


def continuing(earlier: Data, guest: str | None) -> str | None:
    """The guest who goes on from a response or conversation: its own, to whom no other can listen in."""
    own: str | None = earlier.get(GUEST)
    if own and guest and own != guest:
        raise missing(earlier["object"], earlier["id"])
    return own or guest


def in_conversation(visitor: Visitor, name: str, guest: str | None) -> str:
    """The first guest who speaks in it makes it theirs. Until then it has one of its own, as a thread has."""
    found = visitor.find("conversation", name)
    if guest and not found.get(GUEST):
        found = visitor.objects.change("conversation", name, "", lambda old: {GUEST: old.get(GUEST) or guest}) or found
    return continuing(found, guest) or visitor.scope.guest_in(name).user
