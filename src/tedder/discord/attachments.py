"""Take in the files that come with a message, for its conversation alone."""

import asyncio
import hashlib
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import discord

from tedder.app import Tedder
from tedder.app.uploads import ATTACHMENTS
from tedder.core.errors import UnreadableError, UsageError
from tedder.documents.limits import MEGABYTE
from tedder.store.objects import Objects
from tedder.store.source import UPLOAD, Source

ORIGIN = "discord-message-"
"""With a message's id, the tag of the files that came with it."""


@dataclass
class Taken:
    paths: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


async def take_in(tedder: Tedder, message_id: int, attachments: list[discord.Attachment]) -> Taken:
    """A file of the same name replaces the earlier one."""
    taken, most = Taken(), tedder.settings.max_file_mb
    for each in attachments:
        path = _folder(tedder) / _file_name(each)
        try:
            too_large = f"It is over the limit of {most} MB. Send a smaller one."
            problem = (
                too_large
                if each.size > most * MEGABYTE
                else await asyncio.to_thread(_add, tedder, path, await each.read())
            )
        except (discord.HTTPException, OSError) as error:
            problem = f"It could not be fetched or stored ({getattr(error, 'strerror', None) or error}). Send it again."
        if problem:
            taken.problems.append(f"I could not read {each.filename}. {problem}")
        else:
            taken.paths.append(path)
            await asyncio.to_thread(_record_origin, tedder, path, message_id)
    return taken


def throw_out(tedder: Tedder, message_ids: Collection[int], but: Collection[discord.Attachment] = ()) -> None:
    """Remove the files that came with these messages, and their bytes. It blocks on the store."""
    tags, staying = {f"{ORIGIN}{each}" for each in message_ids}, set(map(_file_name, but))
    objects = Objects(tedder.memory.store.database, tedder.scope)
    for source in _own(tedder):
        name = Path(source.location).name
        if tags.isdisjoint(source.tags) or name in staying:
            continue
        if not source.is_upload:
            (_folder(tedder) / name).unlink(missing_ok=True)
        elif file := objects.get("file", source.root.removeprefix(UPLOAD)):
            objects.remove_file(file)
        tedder.remove_at(source.collection, [source.location], source.owner)


def _folder(tedder: Tedder) -> Path:
    own = hashlib.sha256(tedder.scope.owner.encode()).hexdigest()[:16]
    return Path(ATTACHMENTS) if tedder.is_shared else tedder.settings.home / ATTACHMENTS / own


def _file_name(attachment: discord.Attachment) -> str:
    return re.sub(r"[^\w.() -]", "_", attachment.filename).strip(". ")[-60:] or "file"


def _own(tedder: Tedder, *within: Path) -> list[Source]:
    return [each for each in tedder.files(within=within) if each.owner == tedder.scope.owner]


def _record_origin(tedder: Tedder, path: Path, message_id: int) -> None:
    for source in _own(tedder, path):
        others = [tag for tag in source.tags if not tag.startswith(ORIGIN)]
        tedder.memory.store.sources.set_tags(tedder.scope, source.id, sorted([*others, f"{ORIGIN}{message_id}"]))


def _add(tedder: Tedder, path: Path, data: bytes) -> str | None:
    """What is wrong with it, if anything."""
    if tedder.is_shared:  # No other machine could read this one's home.
        try:
            tedder.attach(path.name, data)
        except UnreadableError as error:
            return str(error)
        return None
    path.parent.mkdir(parents=True, exist_ok=True)
    before = path.read_bytes() if path.exists() else None
    path.write_bytes(data)
    failed = tedder.add(path, private=tedder.scope.channel is None).failed
    if failed and before is None:
        path.unlink()
        with suppress(UsageError):  # It may have left no record.
            tedder.remove(path)
    elif failed and before is not None:
        path.write_bytes(before)
        tedder.add(path)
    return failed[0].reason if failed else None
