"""Take in the files that come with a message, for its conversation alone."""

import asyncio
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import discord

from tedder.app import Tedder
from tedder.app.uploads import ATTACHMENTS
from tedder.core.errors import UnreadableError, UsageError
from tedder.documents.limits import MEGABYTE


@dataclass
class Taken:
    paths: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


async def take_in(tedder: Tedder, attachments: list[discord.Attachment]) -> Taken:
    """A file of the same name replaces the earlier one."""
    taken, most = Taken(), tedder.settings.max_file_mb
    own = hashlib.sha256(tedder.scope.owner.encode()).hexdigest()[:16]
    folder = Path(ATTACHMENTS) if tedder.is_shared else tedder.settings.home / ATTACHMENTS / own
    for each in attachments:
        path = folder / (re.sub(r"[^\w.() -]", "_", each.filename).strip(". ")[-60:] or "file")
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
    return taken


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
