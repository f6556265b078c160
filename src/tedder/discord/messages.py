"""Send text to Discord. Nobody is pinged but one named user, and no link is unfurled."""

import io
from pathlib import Path

import discord

from tedder.discord.text import split

NOT_ATTACHED = "Discord refused the file. I need the permission to attach files here, and it must not be too large."


async def send(
    channel: discord.abc.Messageable, text: str, reply_to: discord.Message | None = None, ping: int | None = None
) -> None:
    allowed = discord.AllowedMentions(
        everyone=False, roles=False, replied_user=False, users=[discord.Object(ping)] if ping else False
    )
    for number, part in enumerate(split(f"<@{ping}> {text}" if ping else text)):
        if reply_to and not number:
            await channel.send(
                part,
                reference=reply_to.to_reference(fail_if_not_exists=False),
                allowed_mentions=allowed,
                suppress_embeds=True,
            )
        else:
            await channel.send(part, allowed_mentions=allowed, suppress_embeds=True)


def attachment(path: str) -> discord.File:
    """It outlasts the file."""
    return discord.File(io.BytesIO(Path(path).read_bytes()), Path(path).name)


async def send_file(channel: discord.abc.Messageable, file: discord.File) -> None:
    try:
        await channel.send(file=file)
    except discord.HTTPException:
        await send(channel, NOT_ATTACHED)
