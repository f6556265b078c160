"""Delete an object together with every other copy of its words: traces, messages, memories and other objects."""

from tedder.memory.echoes import Echoes
from tedder.server.openai import input_files
from tedder.server.openai.bodies import ITEM, MESSAGE, RESPONSE, RUN
from tedder.server.visitor import Visitor
from tedder.store.exchanges import Exchanges
from tedder.store.objects import Data

LONGEST_CHAIN = 40
"""How many earlier responses a response reads."""
WITH_GUESTS = ("thread", "conversation")

Placed = tuple[Data, str]
"""An object, and the id of its parent."""


def erase(visitor: Visitor, found: Data, parent: str = "") -> None:
    """A question takes its reply along, which may repeat it. No other message of the user's goes."""
    objects, exchanges = visitor.objects, Exchanges(visitor.objects.database)
    holders = [*_holders(visitor, found, parent), (found, parent)]
    work = [each["id"] for each, _ in holders if each["object"] in (RESPONSE, RUN)]
    traces = {name for each, under in holders for name in objects.traces(each["object"], each["id"], under)}
    later, texts = _readers(visitor, found, parent), _texts(visitor, found)
    if found["object"] in (ITEM, MESSAGE):
        for each in objects.all(found["object"], parent):
            if each.get("role") == "user" and traces & objects.traces(each["object"], each["id"], parent):
                objects.untie(each["object"], each["id"], parent)
    inputs = [item for name in work for item in objects.all(ITEM, name)]
    input_files.drop(visitor, [*inputs, *(each for each, _ in holders)])
    # Work that ends after this finds itself gone, and erases its own exchange.
    for each, under in holders:
        objects.remove(each["object"], each["id"], under)
    exchanges.erase(traces | exchanges.of_work(work), Echoes)
    exchanges.strike(later, texts)
    if found["object"] in WITH_GUESTS:
        _erase_guest(visitor.as_guest(visitor.scope.guest_in(found["id"]).user))
    objects.database.wipe_log()


def _holders(visitor: Visitor, found: Data, parent: str) -> list[Placed]:
    """The other objects that were made from it, or are its parts."""
    objects, name = visitor.objects, found["id"]
    if found["object"] == "thread":
        return [(each, name) for kind in (MESSAGE, RUN) for each in objects.all(kind, name)]
    if found["object"] == "conversation":
        responses = [each for each in objects.mentioning(RESPONSE, name) if each["conversation"] == {"id": name}]
        return [*((each, name) for each in objects.all(ITEM, name)), *((each, "") for each in responses)]
    if found["object"] == MESSAGE:
        runs = (objects.get(RUN, each, parent) for each in filter(None, [found["run_id"], *found.get("_runs", ())]))
        return [(each, parent) for each in runs if each]
    return []


def _readers(visitor: Visitor, found: Data, parent: str) -> set[str]:
    """The traces of the exchanges that may have had it as their history."""
    objects, work = visitor.objects, []
    if found["object"] == MESSAGE:
        work = objects.all(RUN, parent)
    elif found["object"] == ITEM:
        work = objects.mentioning(RESPONSE, parent)
    elif found["object"] == RESPONSE and found["conversation"]:
        work = objects.mentioning(RESPONSE, found["conversation"]["id"])
    elif found["object"] == RESPONSE:
        heirs = [found]
        for _ in range(LONGEST_CHAIN):
            names = {each["id"] for each in heirs}
            near = (each for name in names for each in objects.mentioning(RESPONSE, name))
            heirs = [each for each in near if each["previous_response_id"] in names]
            work += heirs
    return Exchanges(objects.database).of_work([each["id"] for each in work])


def _texts(visitor: Visitor, found: Data) -> list[str]:
    said = [found]
    if found["object"] == RESPONSE:
        said = [*visitor.objects.all(ITEM, found["id"]), *found["output"]]
    parts = [part["text"] for each in said for part in each.get("content", ()) if "text" in part]
    return [each["value"] if isinstance(each, dict) else each for each in parts]


def _erase_guest(guest: Visitor) -> None:
    """Nobody can speak as a deleted thread's guest again, so nothing of theirs is of use."""
    tedder = guest.tedder
    for each in tedder.schedule.list():
        if each.user == guest.scope.user:
            tedder.schedule.delete(each.id)
    tedder.memory.forget_all()
