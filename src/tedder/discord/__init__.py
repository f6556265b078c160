"""Translate Discord's events to calls, and answers to its messages."""

import asyncio
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.app import Tedder


def serve(tedder: "Tedder") -> None:
    """Run the bot until it is interrupted."""
    if find_spec("discord") is None:
        raise UsageError('The bot needs discord.py. Install it with: pip install "tedder[discord]"')
    if not tedder.settings.discord_token:
        raise UsageError("There is no bot token. Make one in Discord's developer portal, and set TEDDER_DISCORD_TOKEN.")
    from tedder.discord.bot import run

    asyncio.run(run(tedder))
