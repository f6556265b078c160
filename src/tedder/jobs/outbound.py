"""Requests to addresses that a user or a model chose. Each hop is checked, and goes to the address that was checked."""

import asyncio
import re
import socket
from collections.abc import Mapping
from ipaddress import ip_address
from typing import Any, NamedTuple

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from tedder.core import advice
from tedder.core.async_bridge import wait_for
from tedder.core.errors import UnreadableError, UsageError
from tedder.core.settings import Settings
from tedder.jobs.hosts import Hosts, as_address

MOST_REDIRECTS = 5
LARGEST_MB = 10


class Fetched(NamedTuple):
    url: str
    data: bytes
    media_type: str | None
    status: int


class Outbound:
    """No proxy is used, since a proxy would look the name up again. Errors name only the host: paths hold secrets."""

    def __init__(self, settings: Settings) -> None:
        self._hosts, self._seconds = Hosts(settings.allowed_hosts, settings.allow_private_hosts), settings.fetch_seconds

    def check(self, url: str) -> URL:
        """By the list alone."""
        try:
            parsed = URL(url)
            host, port = (parsed.raw_host or "").rstrip("."), parsed.port
        except (ValueError, TypeError):
            host, port = "", None
        # The system would read 2130706433 or 0x7f.1 as an address, with no look-up to check.
        is_odd = not as_address(host) and re.search(r"(?:^|\.)(?:\d+|0x[\da-f]*)$|[^\w.-]", host)
        if not (host and port and parsed.scheme in ("http", "https")) or is_odd:
            raise UsageError("That is no http or https address. Check its spelling.")
        self._hosts.check_name(host, port)
        return parsed

    def get(self, url: str) -> Fetched:
        return wait_for(self._request("GET", url))

    def post(self, url: str, body: dict[str, Any], headers: Mapping[str, str]) -> int:
        return wait_for(self._request("POST", url, json=body, headers=headers)).status

    async def _request(self, method: str, url: str, **options: Any) -> Fetched:
        target = self.check(url)
        try:
            async with asyncio.timeout(self._seconds):
                for _ in range(MOST_REDIRECTS + 1):
                    if isinstance(found := await self._hop(method, target, options), Fetched):
                        return found
                    target = self.check(found)
        except TimeoutError as error:
            raise UnreadableError(
                f"{target.host} took over {self._seconds} seconds. Try later, or raise fetch_seconds."
            ) from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise UnreadableError(
                f"{target.host} cannot be reached ({cause}). Check the address and the network."
            ) from error
        raise UnreadableError(f"{target.host} redirects more than {MOST_REDIRECTS} times. Give the final address.")

    async def _hop(self, method: str, target: URL, options: dict[str, Any]) -> Fetched | str:
        """The reply, or where it redirects to."""
        connector = aiohttp.TCPConnector(resolver=_Checked(await self._addresses(target)))
        async with (
            aiohttp.ClientSession(connector=connector, headers={"User-Agent": "tedder"}) as session,
            session.request(method, target, allow_redirects=False, **options) as response,
        ):
            redirects = (301, 302, 303, 307, 308) if method == "GET" else (307, 308)
            if response.status in redirects and "Location" in response.headers:
                return str(target.join(URL(response.headers["Location"])))
            if not 200 <= response.status < 300:
                raise UnreadableError(f"{target.host} answered {response.status}. Check the address, or try later.")
            data = await _body(response) if method == "GET" else b""
            return Fetched(str(target.with_user(None)), data, response.headers.get("Content-Type"), response.status)

    async def _addresses(self, target: URL) -> list[ResolveResult]:
        host, port = target.raw_host or "", target.port or 0
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        for *_, place in found:
            self._hosts.check_address(host.rstrip("."), port, ip_address(place[0]))
        return [
            ResolveResult(
                hostname=host, host=str(place[0]), port=port, family=family, proto=proto, flags=socket.AI_NUMERICHOST
            )
            for family, _, proto, _, place in found
        ]


class _Checked(AbstractResolver):
    def __init__(self, addresses: list[ResolveResult]) -> None:
        self._addresses = addresses

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return self._addresses

    async def close(self) -> None:
        return None


async def _body(response: aiohttp.ClientResponse) -> bytes:
    data = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        data += chunk
        if len(data) > LARGEST_MB * 1_000_000:
            raise UnreadableError(f"It is over the limit of {LARGEST_MB} MB. {advice.ADD_INSTEAD}")
    return bytes(data)
