"""Sync a URL, or the pages beneath it."""

import hashlib
import mimetypes
import re
import time
from collections import deque
from contextlib import closing, suppress
from urllib.parse import unquote, urljoin, urlsplit

from protego import Protego

from tedder.core import advice
from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents import html_links
from tedder.documents.encoding import decode
from tedder.knowledge.fetcher import AGENT, Fetcher, Page, RefusedError, StatusError, canonical
from tedder.knowledge.sync import Problem, Sync, Visit
from tedder.store.source import is_within

LONGEST_DELAY = 30
_NOT_DOCUMENTS = regex(r"(image|audio|video|font)/|.*(css|javascript|/zip|x-tar|gzip|wasm)")


def add_url(sync: Sync, given: str, crawl: bool) -> None:
    try:
        url = canonical(given)
    except UnreadableError as error:
        _report_failure(sync, re.sub(r"//[^/]*@", "//", given), str(error))
        return
    with closing(Fetcher(sync.settings, given)) as fetcher:
        try:
            if crawl:
                _Crawl(sync, fetcher, url).run()
                return
            sync.progress(f"Fetching {url}", 0, 0)
            page = fetcher.get(url)
            sync.report.urls.append(Visit(url, sync.put(url, url, page.data, media_type=page.media_type)))
        except UnreadableError as error:
            _report_failure(sync, url, str(error))


def _report_failure(sync: Sync, url: str, reason: str) -> None:
    """A page that was never read leaves nothing in the store."""
    if url in sync.known:
        sync.fail(url, url, reason)
    else:
        sync.report.failed.append(Problem(url, reason))
    sync.report.urls.append(Visit(url, "failed", reason))


class _Crawl:
    """Breadth first, so that a page limit keeps the pages nearest the start."""

    def __init__(self, sync: Sync, fetcher: Fetcher, start: str) -> None:
        self._sync = sync
        self._fetcher = fetcher
        self._start = start
        self._root = _folder_of(start)
        self._robots: dict[str, Protego] = {}
        self._waiting: deque[str] = deque()
        self._met = {start}
        self._contents: dict[bytes, str] = {}
        self._fetched = 1

    def run(self) -> None:
        try:
            first = self._fetcher.get(self._start, self._robots_refusal)
        except UnreadableError as error:
            for url in self._sync.unseen(self._root) or [self._start]:
                _report_failure(self._sync, url, str(error))
            return
        # The start may move, as from http to https. The crawl keeps to where it lands.
        if not is_within(first.url, self._root):
            self._root = _folder_of(first.url)
        self._take(self._start, first)
        self._follow_links()
        # A page that is no longer linked may still be there, as when the start page is a notice of maintenance.
        self._queue(self._sync.unseen(self._root))
        self._follow_links()

    def _follow_links(self) -> None:
        limit = self._sync.settings.max_pages
        while self._waiting:
            url = self._waiting.popleft()
            if reason := self._refusal(url):
                self._skip(url, reason)
            elif self._fetched >= limit:
                self._note(url, "skipped", f"past the limit of {limit} {advice.OF_PAGES}")
            else:
                self._sync.progress("Crawling", self._fetched, min(limit, self._fetched + 1 + len(self._waiting)))
                self._fetched += 1
                self._visit(url)

    def _visit(self, url: str) -> None:
        time.sleep(min(self._rules(url).crawl_delay(AGENT) or 0, LONGEST_DELAY))
        known = url in self._sync.known
        try:
            self._take(url, self._fetcher.get(url, self._refusal))
        except RefusedError as error:
            reason = f"It redirects to a page that is not crawled. {error}"
            if known:
                _report_failure(self._sync, url, reason)
            else:
                self._note(url, "skipped", reason)
        except UnreadableError as error:
            if known and isinstance(error, StatusError) and error.status in (404, 410):
                self._sync.forget(url)
                self._note(url, "removed", "the server no longer has it")
            else:
                _report_failure(self._sync, url, str(error))

    def _skip(self, url: str, reason: str) -> None:
        """Leave a page out, and forget it if an earlier crawl of this place stored it."""
        stored = self._sync.known.get(url, ())
        if crawled := is_within(url, self._root) and any(is_within(self._root, source.root) for source in stored):
            self._sync.forget(url)
        self._note(url, "removed" if crawled else "skipped", reason)

    def _take(self, url: str, page: Page) -> None:
        digest = hashlib.sha256(page.data).digest()
        if _NOT_DOCUMENTS.match(page.media_type or ""):
            self._skip(url, "not a document")
            return
        if digest in self._contents and url not in self._sync.known:
            self._note(url, "skipped", f"the same as {self._contents[digest]}")
            return
        self._contents[digest] = page.url
        self._met.add(page.url)
        if "html" in (page.media_type or "html"):
            self._queue(html_links(page.data, page.url, page.media_type))
        location = url if url in self._sync.known else page.url
        try:
            self._note(location, self._sync.put(location, self._root, page.data, page.media_type))
        except UnreadableError as error:
            _report_failure(self._sync, location, str(error))

    def _queue(self, links: list[str]) -> None:
        for link in links:
            with suppress(UnreadableError):
                if (url := canonical(link)) not in self._met:
                    self._met.add(url)
                    self._waiting.append(url)

    def _refusal(self, url: str) -> str | None:
        path = unquote(urlsplit(url).path)
        if not is_within(url.partition("?")[0], self._root) or ".." in path.split("/"):
            return f"outside {self._root}"
        if _NOT_DOCUMENTS.match(mimetypes.guess_type(path)[0] or ""):
            return "not a document"
        return self._robots_refusal(url)

    def _robots_refusal(self, url: str) -> str | None:
        return None if self._rules(url).can_fetch(url, AGENT) else "disallowed by robots.txt"

    def _rules(self, url: str) -> Protego:
        """As RFC 9309 has it: a missing robots.txt allows everything, and an unreachable one nothing."""
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            try:
                text = decode(self._fetcher.get(address).data)
            except UnreadableError as error:
                if not (isinstance(error, StatusError) and error.status < 500 and error.status != 429):
                    raise UnreadableError(f"Not crawled, since robots.txt cannot be read. {error}") from error
                text = ""
            self._robots[address] = Protego.parse(text)
        return self._robots[address]

    def _note(self, url: str, outcome: str, reason: str | None = None) -> None:
        self._sync.report.urls.append(Visit(url, outcome, reason))


def _folder_of(url: str) -> str:
    """``/docs``, ``/docs/`` and ``/docs/index.html`` all give ``/docs``."""
    bare = url.partition("?")[0]
    folder, _, last = bare.rpartition("/")
    return folder if not last or re.search(r"\.[A-Za-z]\w{1,4}$", last) else bare
