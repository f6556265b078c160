"""Errors, in OpenAI's shape."""

import logging
import re
from typing import Any

from starlette.responses import JSONResponse

from tedder.core.advice import notice_for_the_web
from tedder.core.errors import (
    ModelError,
    OverBudgetError,
    StoreLostError,
    TedderError,
    UnreadableError,
    UsageError,
    shortage,
    without_paths,
)

CUT_OFF = "It was stopped before it was finished. Ask again."
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class ApiError(TedderError):
    def __init__(
        self,
        status: int,
        message: str,
        param: str | None = None,
        code: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.param, self.code, self.retry_after = status, param, code, retry_after

    @classmethod
    def of(cls, error: BaseException) -> "ApiError":
        """Only Tedder's own messages are passed on, and without the server's paths."""
        if isinstance(error, ApiError):
            return error
        error = shortage(error) or error
        if not isinstance(error, TedderError):
            return cls(500, "The server failed. Try again; if it goes on, its log says where.", code="server_error")
        if isinstance(error, StoreLostError):
            logging.getLogger(__name__).warning("database lost", extra={"fields": {"error": str(error)}})
            return cls(503, "The server cannot reach its database just now. Try again soon.", retry_after=2)
        if isinstance(error, OverBudgetError):
            return cls(429, str(error), code="insufficient_quota")
        status = (
            400 if isinstance(error, UsageError | UnreadableError) else 502 if isinstance(error, ModelError) else 503
        )
        told = re.sub(r"https?://[^\s,]*[^\s,.]", "its server", str(error)) if status == 502 else str(error)
        return cls(status, without_paths(told))

    def for_the_web(self) -> "ApiError":
        return ApiError(self.status, notice_for_the_web(str(self)), self.param, self.code, self.retry_after)

    def body(self) -> dict[str, Any]:
        kind = _TYPES.get(self.status, "server_error" if self.status >= 500 else "invalid_request_error")
        return {"message": str(self), "type": kind, "param": self.param, "code": self.code}

    def response(self) -> JSONResponse:
        headers = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        # A failed answer has been tried again already, and a client's retry would be paid for again.
        headers |= {"Retry-After": str(self.retry_after)} if self.retry_after else {"x-should-retry": "false"}
        return JSONResponse({"error": self.body()}, self.status, headers)


def missing(what: str, name: str) -> ApiError:
    return ApiError(404, f"There is no {what} {name[:80]!r} that you can see. Check the id.", code="not_found")


def unsupported(param: str, advice: str = "Leave it out.") -> ApiError:
    return ApiError(400, f"Tedder does not support this value of {param}. {advice}", param, "unsupported_parameter")
