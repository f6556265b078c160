"""Fetch one URL, within limits of size and time."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import httpx2

from tedder.core.errors import UnreadableError
from tedder.core.settings import Settings
from tedder.documents.limits import MEGABYTE

AGENT = "tedder"
MAX_REDIRECTS = 10


class StatusError(UnreadableError):
    """The server answered, but not with the page."""

    def __init__(self, status: int, phrase: str) -> None:
        advice = "Check the address." if status in (404, 410) else "Try later, or save the page and add the file."
        super().__init__(f"The server answered {status} {phrase}. {advice}")
        self.status = status


class RefusedError(UnreadableError):
    """The caller does not allow this URL."""


@dataclass(frozen=True)
class Page:
    url: str
    """Where the redirects ended."""
    data: bytes
    media_type: str | None


def canonical(url: str) -> str:
    """One spelling for each address, without its fragment or any password in it."""
    try:
        parsed = httpx2.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host:
            return str(parsed.copy_with(fragment=None, userinfo=b"", raw_path=parsed.raw_path))
    except (httpx2.InvalidURL, ValueError):
        pass
    raise UnreadableError("It is not a valid http or https address. Check its spelling.")


class Fetcher:
    """A name and password in the first URL are sent to its site alone."""

    def __init__(self, settings: Settings, first_url: str) -> None:
        self._settings = settings
        self._first = httpx2.URL(first_url)
        self._client = httpx2.Client(timeout=settings.fetch_seconds, headers={"User-Agent": AGENT})

    def close(self) -> None:
        self._client.close()

    def get(self, url: str, refusal: Callable[[str], str | None] = lambda url: None) -> Page:
        """``refusal`` may give a reason against each URL, before it is requested."""
        for _ in range(MAX_REDIRECTS + 1):
            if reason := refusal(url):
                raise RefusedError(reason)
            try:
                with self._client.stream("GET", url, auth=self._login(httpx2.URL(url))) as response:
                    if response.next_request is None:
                        return Page(url, self._body(response), response.headers.get("content-type"))
                    url = canonical(str(response.next_request.url))
            except httpx2.TimeoutException as error:
                raise self._too_slow() from error
            except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
                raise UnreadableError(f"It cannot be fetched ({error}). Check the address and the network.") from error
        raise UnreadableError(f"It redirects more than {MAX_REDIRECTS} times. Add the page's final address.")

    def _login(self, url: httpx2.URL) -> tuple[str, str] | None:
        first = self._first
        same_site = (url.scheme, url.host, url.port) == (first.scheme, first.host, first.port)
        return (first.username, first.password) if first.username and same_site else None

    def _body(self, response: httpx2.Response) -> bytes:
        if not response.is_success:
            raise StatusError(response.status_code, response.reason_phrase)
        deadline = time.monotonic() + self._settings.fetch_seconds
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > self._settings.max_file_mb * MEGABYTE:
                raise UnreadableError(f"It is over the limit of {self._settings.max_file_mb} MB. Raise max_file_mb.")
            if time.monotonic() > deadline:
                raise self._too_slow()
        return bytes(data)

    def _too_slow(self) -> UnreadableError:
        seconds = self._settings.fetch_seconds
        return UnreadableError(f"The server took over {seconds} seconds. Try later, or raise fetch_seconds.")
