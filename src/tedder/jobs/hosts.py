"""The operator's list of the hosts that webhooks and asked-for fetches may reach."""

import re
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple

from tedder.core.errors import UsageError
from tedder.core.regex import regex

Address = IPv4Address | IPv6Address
_ENTRY = regex(r"(?:\[(?P<six>[\da-f:.]+)\]|(?P<host>[^:/\s]+))(?::(?P<port>\d{1,5}))?")
_LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))
_TRANSLATED = ip_network("64:ff9b::/96")


class _Entry(NamedTuple):
    name: str | None
    networks: tuple[IPv4Network | IPv6Network, ...]
    port: int | None

    def names(self, host: str, port: int) -> bool:
        is_beneath = bool(self.name and self.name.startswith("*") and host.endswith(self.name[1:]))
        return self.port in (None, port) and (host == self.name or is_beneath)

    def holds(self, address: Address, port: int) -> bool:
        return self.port in (None, port) and any(address in each for each in self.networks)


class Hosts:
    def __init__(self, allowed: str, allows_private: bool) -> None:
        self._entries = [_entry(each) for each in allowed.lower().replace(",", " ").split()]
        self._allows_private = allows_private

    def check_name(self, host: str, port: int) -> None:
        """Before any look-up, since a name alone can carry data off."""
        address = as_address(host)
        if not any(each.names(host, port) or (address and each.holds(address, port)) for each in self._entries):
            raise UsageError(
                f"{host}:{port} is not among the hosts that may be reached. The operator can add it to allowed_hosts."
            )
        if address:
            self.check_address(host, port, address)

    def check_address(self, host: str, port: int, address: Address) -> None:
        is_named = self._allows_private and any(each.names(host, port) and each.name != "*" for each in self._entries)
        if not (is_public(address) or is_named or any(each.holds(address, port) for each in self._entries)):
            raise UsageError(
                f"{host}:{port} is at a private address. The operator can add that address to allowed_hosts, "
                "or name the host there and set allow_private_hosts."
            )


def as_address(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    return None


def is_public(address: Address) -> bool:
    """An IPv6 address that wraps an IPv4 one is judged by that."""
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _TRANSLATED else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _entry(given: str) -> _Entry:
    with suppress(ValueError):
        return _Entry(None, (ip_network(given, strict=False),), None)
    found = _ENTRY.fullmatch(re.sub(r"^https?://|/$", "", given))
    if (
        found is None
        or "*" in (host := (found["six"] or found["host"]).rstrip(".")).removeprefix("*.").removeprefix("*")
        or re.match(r"\*\w", host)
    ):
        raise UsageError(
            f"{given!r} in allowed_hosts is no host. Write example.org, *.example.org, 10.0.0.5:8080, 10.0.0.0/8 or *."
        )
    port = int(found["port"]) if found["port"] else None
    if as_address(host):
        return _Entry(None, (ip_network(host),), port)
    return _Entry(host, _LOOPBACK if host == "localhost" else (), port)
