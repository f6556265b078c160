"""Send text to Discord. Nobody is pinged but one named user, and no link is unfurled."""

import discord

from tedder.discord.text import split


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
