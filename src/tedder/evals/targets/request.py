"""Reach a system over HTTP."""

import os
import re
import urllib.request
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import aiohttp

from tedder.core.errors import TargetError, UsageError
from tedder.evals.placeholders import PLACEHOLDER, fill
from tedder.evals.resources import Bench
from tedder.evals.targets.action import complaint, names_in, parsed, read_all, text_of
from tedder.models.remote.failures import Failure


class Busy(TargetError):
    """A failure that may pass."""

    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


class Request:
    """Values are escaped for their place: JSON in the body, and percent signs in the URL."""

    concurrency = 8

    def __init__(self, spec: Mapping[str, Any], bench: Bench) -> None:
        self._spec = spec
        self._templates = {name: spec.get(name) for name in ("url", "headers", "body")}
        url = PLACEHOLDER.sub(
            lambda found: os.environ[found[1].removeprefix("env.")] if found[1].startswith("env.") else "x",
            str(spec["url"]),
        )
        if not re.match(r"https?://[^/\s]", url) or not isinstance(spec.get("headers") or {}, dict):
            raise UsageError("An HTTP target needs a `url` that starts with http:// or https://, and headers by name.")
        self.label = re.sub(r"//[^/]*@", "//", str(spec["url"]).partition("?")[0])
        try:
            parts = urlsplit(url)
        except ValueError:
            raise UsageError(f"{self.label} is no URL. Check its host.") from None
        if spec.get("body") and str(spec.get("method")).upper() == "GET":
            raise UsageError("A GET has no body. Put the values in the url, as in ?q={{question}}.")
        if "upload" in spec and not isinstance(spec.get("body") or {}, dict):
            raise UsageError("Beside `upload`, the body gives the form's other fields by name.")
        is_direct = parts.hostname in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(parts.netloc)
        self._proxy = None if is_direct else urllib.request.getproxies().get(parts.scheme)
        timeout, connector = aiohttp.ClientTimeout(total=None), aiohttp.TCPConnector(limit=0)
        # A cookie could carry one case's conversation into the next.
        self._session = aiohttp.ClientSession(timeout=timeout, connector=connector, cookie_jar=aiohttp.DummyCookieJar())
        bench.closing.push_async_callback(self._session.close)

    def wants(self, name: str) -> bool:
        return name in names_in(self._templates) or self.sends_everything

    @property
    def sends_everything(self) -> bool:
        in_url = any(not name.startswith("env.") for name in names_in(self._spec["url"]))
        return not ("body" in self._spec or "upload" in self._spec or in_url)

    async def __call__(self, values: Mapping[str, Any]) -> Any:
        if "upload" in self._spec and not values.get("path"):
            raise TargetError(
                "There is no file to upload. Give the suite `documents`, and use `upload` only in `load`."
            )
        try:
            async with self._send(values) as response:
                body = await read_all(response.content)
        except (aiohttp.ServerDisconnectedError, aiohttp.ClientPayloadError) as error:
            message = f"{self.label} hung up before its reply was whole."
            raise Busy(message, Failure("It hung up")) from error
        except (aiohttp.ClientError, ValueError) as error:
            reason = getattr(error, "strerror", None) or type(error).__name__
            raise TargetError(f"The request to {self.label} failed: {reason}. Check that it is up.") from error
        text = text_of(body, response.charset)
        if 200 <= response.status < 300:
            return parsed(text, self._templates)
        failure = Failure.from_body(body, response.status, response.headers)
        said = complaint(text, self._templates)[:300]
        message = f"{self.label} gave HTTP {response.status}: {said}"
        raise Busy(message, failure) if failure.may_pass else TargetError(message, response.status in (401, 402))

    def _send(self, values: Mapping[str, Any]) -> Any:
        spec, known = self._spec, {**values, "env": os.environ}
        url = fill(str(spec["url"]), known, _in_url)
        headers = fill({name: str(value) for name, value in (spec.get("headers") or {}).items()}, known, _in_header)
        everything = {name: value for name, value in values.items() if name != "path"}
        body = everything if self.sends_everything else fill(spec.get("body"), known)
        method = str(spec.get("method") or ("GET" if body is None and "upload" not in spec else "POST")).upper()
        content: dict[str, Any] = {"json": body} if body and method != "GET" else {}
        if "upload" in spec:
            form = aiohttp.FormData({name: str(value) for name, value in (body or {}).items()})
            form.add_field(str(spec["upload"]), Path(values["path"]).read_bytes(), filename=values["name"])
            content = {"data": form}
        return self._session.request(method, url, headers=headers, proxy=self._proxy, allow_redirects=False, **content)


def _in_url(name: str, text: str) -> str:
    return text if name.startswith("env.") else quote(text, safe="")


def _in_header(name: str, text: str) -> str:
    return text.strip() if name.startswith("env.") else " ".join(text.split())
