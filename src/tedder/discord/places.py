"""Which Tedder user and channel a Discord message is, and what the operator's settings say of its place."""

import copy
import re
from contextlib import suppress

import discord

from tedder.app import Tedder
from tedder.core.errors import UsageError
from tedder.store.aliases import Party

SERVICE = "discord"


class Places:
    def __init__(self, tedder: Tedder) -> None:
        settings = tedder.settings
        self._tedder, self.surface = copy.copy(tedder), tedder.surface(SERVICE)
        self._tedder.is_admin = False
        self.servers = _ids(settings.discord_servers, "discord_servers")
        self.spoken = _ids(settings.discord_speak, "discord_speak")
        self.heard = _ids(settings.discord_listen, "discord_listen") | self.spoken
        self._link("user", settings.discord_users, "discord_users")
        self._link("channel", settings.discord_channels, "discord_channels")

    def listens_in(self, channel: discord.abc.Messageable) -> bool:
        return not self.heard.isdisjoint([getattr(channel, "id", 0), getattr(channel, "parent_id", 0)])

    def serves(self, guild: discord.Guild) -> bool:
        return not self.servers or guild.id in self.servers

    async def is_member(self, client: discord.Client, user_id: int) -> bool:
        """Of a server that the bot serves. Discord is asked each time, since people leave."""
        for guild in filter(self.serves, client.guilds):
            with suppress(discord.NotFound):
                return bool(await guild.fetch_member(user_id))
        return False

    def tedder_for(self, author: discord.abc.User, channel: discord.abc.Messageable) -> Tedder:
        """It blocks on the store. A thread is a channel of its own, since it may be private."""
        user = self.surface.name("user", str(author.id), author.name)
        if isinstance(channel, discord.DMChannel):
            return self._tedder.as_user(user)
        address = str(getattr(channel, "id", ""))
        return self._tedder.as_user(
            user, self.surface.name("channel", address, getattr(channel, "name", None) or address)
        )

    def _link(self, kind: Party, given: str, setting: str) -> None:
        """A link that is no longer in the settings is undone."""
        pairs = [re.fullmatch(r"(\d+) ?= ?(\S.*)", each.strip()) for each in given.split(",") if each.strip()]
        if not all(pairs):
            raise UsageError(f"The setting {setting} must be pairs such as 123456789=ada, between commas.")
        for name, address in self.surface.addresses(kind).items():
            if not name.endswith(f"@{SERVICE}"):
                self.surface.link(kind, address, None)
        for pair in filter(None, pairs):
            self.surface.link(kind, pair[1], pair[2])


def _ids(given: str, setting: str) -> set[int]:
    found = given.replace(",", " ").split()
    if not all(each.isascii() and each.isdecimal() for each in found):
        raise UsageError(
            f"The setting {setting} must be ids between commas. In Discord's developer mode, right-click to copy one."
        )
    return set(map(int, found))
