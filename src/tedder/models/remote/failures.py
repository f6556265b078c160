"""Tell a failure that may pass from one that will not, and say what to do about it."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from tedder.core.errors import ModelError, PromptTooLongError, as_sentence
from tedder.models.remote.chat import json_object
from tedder.models.remote.endpoint import Endpoint

FIRST_WAIT, LONGEST_BACKOFF, LONGEST_WAIT = 0.5, 8.0, 120.0
LONGEST_MESSAGE = 400

_NO_QUOTA = re.compile(
    r"insufficient[_ ](?:quota|credit|balance|fund)|exceeded your current quota|credit balance|billing_"
    r"|spend(?:ing)? limit|usage limits?\b",
    re.I,
)
_TOO_LONG = re.compile(
    r"context[_ ](?:length|size|window|limit)|(?:prompt|input) is too long|maximum (?:model|context) length"
    r"|request[_ ]too[_ ]large",
    re.I,
)
_PASSING = {"overloaded_error": 529, "rate_limit_error": 429, "api_error": 500, "server_error": 500}


class Failure(Exception):
    """One request went wrong. Without a ``status``, no sound reply came."""

    def __init__(
        self, message: str, status: int | None = None, headers: Mapping[str, str] | None = None, code: str = ""
    ) -> None:
        super().__init__(message)
        self.status, self.headers, self.code = status, headers or {}, code
        self.is_free = status is not None
        """Whether the model surely did no work."""

    @classmethod
    def from_body(cls, body: bytes, status: int, headers: Mapping[str, str]) -> "Failure":
        data = json_object(body)
        message, code = _described(data.get("error") or data) if data else (body.decode("utf-8", "replace"), "")
        return cls(message or "no reason given", status, headers, code)

    @classmethod
    def from_event(cls, error: Any) -> "Failure":
        """An error inside a reply that began well."""
        message, code = _described(error)
        given = error.get("code") if isinstance(error, dict) else None
        status = given if isinstance(given, int) else next((n for kind, n in _PASSING.items() if kind in code), None)
        failure = cls(message, status, code=code)
        failure.is_free = False
        return failure

    @property
    def said(self) -> str:
        return f"{self} {self.code}"

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or (self.status in (400, 422, 500) and bool(_TOO_LONG.search(self.said)))

    @property
    def may_pass(self) -> bool:
        if self.status in (401, 402, 403) or _NO_QUOTA.search(self.said) or self.is_too_long:
            return False
        if (advice := self.headers.get("x-should-retry")) in ("true", "false"):
            return advice == "true"
        return self.status is None or self.status in (408, 409, 429) or (self.status >= 500 and self.status != 501)

    def wait(self, retries_made: int) -> float:
        """Seconds before the next try: what the server asks for, or else a backoff with jitter."""
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"\d+(?:\.\d+)?", value := self.headers.get(name, "").strip()):
                return float(value) * unit
        with suppress(ValueError):
            return max(0, parsedate_to_datetime(self.headers.get("retry-after", "")).timestamp() - time.time())
        return float(min(FIRST_WAIT * 2 ** min(retries_made, 10), LONGEST_BACKOFF) * random.uniform(0.75, 1))

    def explained(self, endpoint: Endpoint, tries: int) -> ModelError:
        reason = as_sentence(endpoint.without_key(str(self))[:LONGEST_MESSAGE])
        model, at = endpoint.label, f"{endpoint.label} at {endpoint.url}"
        if self.status == 402 or _NO_QUOTA.search(self.said):
            return ModelError(f"The quota for {model} is spent. {reason} Add credit, or choose another model.", True)
        if self.status in (401, 403):
            cause = "refused the key" if endpoint.key else "needs a key"
            return ModelError(f"{at} {cause}. {reason} Set {endpoint.key_name} to a key for this model.", True)
        if self.is_too_long:
            return PromptTooLongError(f"The prompt is too long for {model}. {reason} Set context_tokens to its size.")
        if self.status in (404, 405):
            pull = f"Run `ollama pull {endpoint.name}`, or check" if endpoint.provider == "ollama" else "Check"
            return ModelError(f"There is no {at}. {reason} {pull} the model's name and URL.", True)
        if self.status and 300 <= self.status < 400:
            return ModelError(f"{at} redirects, and a key must not follow. Set the URL to its new address.", True)
        if self.status is None and self.is_free:
            start = "Start it with `ollama serve`" if endpoint.provider == "ollama" else "Check that it is running"
            return ModelError(f"Cannot reach {at}. {reason} {start}, or correct the URL.", True)
        if not self.may_pass:
            return ModelError(f"{at} refused the request (HTTP {self.status}). {reason} Check the model's settings.")
        wait = self.wait(0)
        when = f"in {wait:,.0f} seconds" if wait > LONGEST_BACKOFF else "later"
        status = f" (HTTP {self.status})" if self.status else ""
        return ModelError(f"{at} failed{f' {tries} times' if tries > 1 else ''}{status}. {reason} Try again {when}.")


def _described(error: Any) -> tuple[str, str]:
    if not isinstance(error, dict):
        return " ".join(str(error).split()), ""
    message = error.get("message") or error.get("detail") or ""
    return " ".join(str(message).split()), " ".join(str(error.get(name) or "") for name in ("type", "code", "param"))
