"""Tell a failure that may pass from one that will not, and say what to do about it."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from tedder.core import advice
from tedder.core.errors import ModelError, OverBudgetError, PromptTooLongError, TedderError, as_sentence
from tedder.core.regex import regex
from tedder.models.remote.chat import json_object
from tedder.models.remote.endpoint import Endpoint

FIRST_WAIT, LONGEST_BACKOFF, LONGEST_WAIT = 0.5, 8.0, 120.0
MINUTE_WAIT = 25.0
"""For a limit on each minute that names no wait: three of these outlast it."""
LONGEST_MESSAGE = 400

_NO_QUOTA = regex(
    r"insufficient[_ ](?:quota|credit|balance|fund)|exceeded your current quota|credit balance|billing_"
    r"|spend(?:ing)? limit|usage limits?\b",
    re.I,
)
_TOO_LONG = regex(
    r"context[_ ](?:length|size|window|limit)|(?:prompt|input) is too long|maximum (?:model|context) length"
    r"|request[_ ]too[_ ]large",
    re.I,
)
_PER_MINUTE = regex(r"per[ _-]?min|\b[RT]PM\b", re.I)
_FOR_LONG = regex(r"per[ _-]?day|limit: 0\b|insufficient_quota", re.I)
_NAMED_WAIT = regex(
    r"(?:(?:retry|try again) (?:in|after)|retryDelay) (?:(\d+)h)?(?:(\d+)m)?(\d+(?:\.\d+)?) ?(ms|s|seconds?)\b", re.I
)
_STATUSES = {"overloaded_error": 529, "rate_limit_": 429, "api_error": 500, "server_error": 500}
_STATUSES |= {"context_length_exceeded": 400, "invalid_prompt": 400, "_policy": 400}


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
        data = json_object(body.strip().removeprefix(b"[").removesuffix(b"]"))  # Gemini's is in a list.
        message, code = _described(data.get("error") or data) if data else (body.decode("utf-8", "replace"), "")
        return cls(message or "no reason given", status, headers, code)

    @classmethod
    def from_event(cls, error: Any) -> "Failure":
        """An error inside a reply that began well."""
        message, code = _described(error)
        given = error.get("code") if isinstance(error, dict) else None
        status = given if isinstance(given, int) else next((n for kind, n in _STATUSES.items() if kind in code), None)
        failure = cls(message, status, code=code)
        failure.is_free = False
        return failure

    @property
    def said(self) -> str:
        return f"{self} {self.code}"

    @property
    def is_too_long(self) -> bool:
        # OpenAI's 429 may be for a prompt that is larger than a whole minute's allowance.
        return self.status == 413 or (self.status in (400, 422, 429, 500) and bool(_TOO_LONG.search(self.said)))

    @property
    def is_per_minute(self) -> bool:
        """Gemini words such a limit like a spent quota, and names a short wait even for the day's."""
        is_brief = _PER_MINUTE.search(self.said) or _NAMED_WAIT.search(self.said)
        return self.status == 429 and bool(is_brief) and not _FOR_LONG.search(self.said)

    @property
    def is_spent(self) -> bool:
        return self.status == 402 or (bool(_NO_QUOTA.search(self.said)) and not self.is_per_minute)

    @property
    def may_pass(self) -> bool:
        if self.status in (401, 403) or self.is_spent or self.is_too_long:
            return False
        if (hint := self.headers.get("x-should-retry")) in ("true", "false"):
            return hint == "true"
        return self.status is None or self.status in (408, 409, 429) or (self.status >= 500 and self.status != 501)

    def wait(self, retries_made: int) -> float:
        """Seconds before the next try: what the server asks for, or else a backoff with jitter."""
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if re.fullmatch(r"\d+(?:\.\d+)?", value := self.headers.get(name, "").strip()):
                return float(value) * unit
        with suppress(ValueError):
            return max(0, parsedate_to_datetime(self.headers.get("retry-after", "")).timestamp() - time.time())
        backoff = float(min(FIRST_WAIT * 2 ** min(retries_made, 10), LONGEST_BACKOFF) * random.uniform(0.75, 1))
        if named := _NAMED_WAIT.search(self.said):
            hours, minutes, rest = (float(each or 0) for each in named.groups()[:3])
            # The backoff parts the calls that were all told the same moment.
            return 3600 * hours + 60 * minutes + rest / (1000 if named[4] == "ms" else 1) + backoff
        return MINUTE_WAIT if self.is_per_minute else backoff

    def before(self, refusal: OverBudgetError, endpoint: Endpoint, tries: int) -> TedderError:
        """What to say when the budget allows no further try. A model that used it up for nothing is the cause."""
        if self.is_free:
            return OverBudgetError(f"{refusal} {self._account(endpoint, tries)}")
        return ModelError(f"{self._account(endpoint, tries)} The budget had no room for another try. Try again later.")

    def explained(self, endpoint: Endpoint, tries: int) -> ModelError:
        reason = self.reason(endpoint)
        model, at = endpoint.label, f"{endpoint.label} at {endpoint.url}"
        if self.is_spent:
            return ModelError(f"The quota for {model} is spent. {reason} Add credit, or choose another model.", True)
        if self.status in (401, 403):
            cause = "refused the key" if endpoint.key else "needs a key"
            return ModelError(f"{at} {cause}. {reason} {advice.SET_KEY.format(endpoint.key_name)}", True)
        if self.is_too_long:
            return PromptTooLongError(f"The prompt is too long for {model}. {reason} Set context_tokens to its size.")
        if self.status in (404, 405):
            pull = advice.PULL_OLLAMA.format(endpoint.name) if endpoint.provider == "ollama" else "Check"
            return ModelError(f"There is no {at}. {reason} {pull} the model's name and URL.", True)
        if self.status and 300 <= self.status < 400:
            return ModelError(f"{at} redirects, and a key must not follow. Set the URL to its new address.", True)
        if self.status is None and self.is_free:
            start = advice.START_OLLAMA if endpoint.provider == "ollama" else "Check that it is running"
            return ModelError(f"Cannot reach {at}. {reason} {start}, or correct the URL.", True)
        if not self.may_pass:
            return ModelError(f"{at} refused the request (HTTP {self.status}). {reason} Check the model's settings.")
        wait = self.wait(0)
        when = f"in {wait:,.0f} seconds" if wait > LONGEST_BACKOFF else "later"
        return ModelError(f"{self._account(endpoint, tries)} Try again {when}.")

    def reason(self, endpoint: Endpoint) -> str:
        return as_sentence(endpoint.without_key(str(self))[:LONGEST_MESSAGE])

    def _account(self, endpoint: Endpoint, tries: int) -> str:
        times, status = f" {tries} times" if tries > 1 else "", f" (HTTP {self.status})" if self.status else ""
        return f"{endpoint.label} at {endpoint.url} failed{times}{status}. {self.reason(endpoint)}"


def _described(error: Any) -> tuple[str, str]:
    if not isinstance(error, dict):
        return " ".join(str(error).split()), ""
    message = error.get("message") or error.get("detail") or ""
    code = [str(error.get(name) or "") for name in ("type", "code", "param")]
    code += map(" ".join, re.findall(r"'(quotaId|retryDelay)': '([^']*)'", str(error.get("details"))))
    return " ".join(str(message).split()), " ".join(code)
