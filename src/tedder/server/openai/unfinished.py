"""Runs and responses that are under way: ending them, cancelling them, and noticing that their server is gone."""

import asyncio
import os

from tedder.server.errors import CUT_OFF, ApiError
from tedder.server.openai.bodies import now
from tedder.server.visitor import ALIVE_SECONDS, Visitor
from tedder.store.objects import Data

ACTIVE = ("queued", "in_progress")
PAUSED = "requires_action"
LONGEST_SECONDS = 3600


def settled(visitor: Visitor, found: Data, parent: str = "") -> Data:
    """As it is, unless nothing is working on it any more, or it has waited too long for its functions."""
    if found["status"] == PAUSED and now() > found["expires_at"]:
        return end(visitor, found, {"status": "expired", "required_action": None}, parent) or found
    if found["status"] in ACTIVE and not is_alive(visitor, found):
        return end(visitor, found, failure(found, "server_error", CUT_OFF), parent) or found
    return found


def failure(found: Data, code: str, message: str) -> Data:
    error = {"code": code, "message": message}
    return {"status": "failed"} | (
        {"error": error} if found["object"] == "response" else {"last_error": error, "failed_at": now()}
    )


def usage_of(read: int, written: int) -> Data:
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def end(visitor: Visitor, found: Data, fields: Data, parent: str = "", trace: str | None = None) -> Data | None:
    """None if it has ended already. What a run had begun ends with it."""
    objects = visitor.objects
    if "_spent" in found and "usage" not in fields and fields["status"] != PAUSED:
        fields = fields | {"usage": usage_of(*found["_spent"])}
    ended = objects.change(
        found["object"], found["id"], parent, lambda old: fields if old["status"] in (*ACTIVE, PAUSED) else None, trace
    )
    if ended and ended["status"] in ("failed", "cancelled", "expired"):
        for step in objects.all("thread.run.step", found["id"]):
            objects.change(
                step["object"],
                step["id"],
                found["id"],
                lambda old: {"status": fields["status"]} if old["status"] == "in_progress" else None,
            )
    return ended


async def cancel(visitor: Visitor, kind: str, name: str, parent: str = "") -> Data:
    found = await asyncio.to_thread(visitor.find, kind, name, parent)
    fields = {"status": "cancelled"} | ({} if kind == "response" else {"cancelled_at": now(), "required_action": None})
    ended = await asyncio.to_thread(end, visitor, found, fields, parent)
    if ended is None and found["status"] != "cancelled":
        raise ApiError(400, "It has ended already, and cannot be cancelled.")
    if work := visitor.site.work.get(name):
        work.cancel()
    return ended or found


def is_alive(visitor: Visitor, found: Data) -> bool:
    """Another server may share the store."""
    mark, own, since = found["_server"], visitor.site.mark, found.get("_resumed") or found["created_at"]
    if visitor.tedder.is_shared:
        is_known = found["id"] in visitor.site.work or now() - since < ALIVE_SECONDS
        return is_known or visitor.tedder.surface("server").is_alive(found["id"])
    if mark == own:
        return True
    pid = int(mark.split()[0])
    if pid == os.getpid() or now() - since > LONGEST_SECONDS or os.name != "posix":
        return False
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
