"""The links that a crawler may follow from a page."""

import re
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from tedder.core.errors import UnreadableError
from tedder.documents.limits import Limits
from tedder.documents.raw import Allowance, RawFile


def html_links(data: bytes, base_url: str, media_type: str | None = None) -> list[str]:
    """The page's distinct http(s) links in order: absolute, without fragments, and not nofollow."""
    from tedder.documents.html_tree import decode_html, parse_html

    raw = RawFile(data, "", Allowance(Limits()), media_type)
    try:
        root = parse_html(decode_html(data, raw.charset), raw.limits)
    except UnreadableError:
        return []
    for meta in root.find("meta"):
        if meta.get("name").lower() == "robots" and _words(meta.get("content")) & {"nofollow", "none"}:
            return []
    base = next((base.get("href") for base in root.find("base") if base.get("href")), "")
    base_url = _absolute(base_url, base) or base_url
    targets = (
        link.get("src" if link.tag == "frame" else "href")
        for link in root.find("a", "area", "frame")
        if "nofollow" not in _words(link.get("rel"))
    )
    urls = (_absolute(base_url, target) for target in targets if target.strip()[:1] not in ("", "#"))
    return list(dict.fromkeys(url for url in urls if url))


def _absolute(base_url: str, target: str) -> str | None:
    with suppress(ValueError):
        url = urldefrag(urljoin(base_url, target.strip())).url
        if url.lower().startswith(("http://", "https://")):
            return url
    return None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
