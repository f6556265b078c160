"""The log: one JSON object a line on standard error. It holds no token, query string or thing that was said."""

import asyncio
import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

from tedder.core.errors import TedderError
from tedder.server.errors import CUT_OFF, ApiError

log = logging.getLogger("tedder.server")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Other libraries put what they were sent into their messages' arguments, and exceptions into their text.
        event = (
            str(record.msg) if record.name.startswith("tedder") or record.args else str(record.msg).partition(":")[0]
        )
        entry = {"time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")}
        entry |= {"level": record.levelname.lower(), "event": event.strip(), **getattr(record, "fields", {})}
        if record.exc_info and record.exc_info[1]:
            frames = traceback.extract_tb(record.exc_info[2])[-8:]
            entry |= {
                "error": type(record.exc_info[1]).__name__,
                "at": "; ".join(f"{each.filename}:{each.lineno}" for each in frames),
            }
        return json.dumps(entry)


def start_logging() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(logging.INFO)


def note(event: str, **fields: Any) -> None:
    log.info(event, extra={"fields": fields})


def note_failure(error: BaseException) -> ApiError:
    """For work that has no request left to fail."""
    if isinstance(error, asyncio.CancelledError):
        return ApiError(503, CUT_OFF)
    if not isinstance(error, TedderError):
        log.error("work failed", exc_info=error)
    return ApiError.of(error)
