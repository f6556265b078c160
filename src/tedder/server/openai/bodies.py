"""What the routes share: checked bodies, ids, and pages of objects."""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Annotated, Any, ClassVar, Literal

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from tedder.server.errors import ApiError
from tedder.server.visitor import Visitor
from tedder.store.objects import Data

ITEM, MESSAGE, RESPONSE, RUN = "item", "thread.message", "response", "thread.run"
"""The kinds of object that hold what was said."""
Key = Annotated[str, Field(max_length=64)]
Text = Annotated[str, Field(max_length=512)]
Metadata = Annotated[dict[Key, Text], Field(max_length=16)]
Attributes = Annotated[dict[Key, StrictBool | int | float | Text], Field(max_length=16)]


class Body(BaseModel):
    """A field of null counts as left out. One that is neither known nor in ``ignored`` is refused by name."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    ignored: ClassVar[str] = ""
    nullable: ClassVar[str] = ""
    """The fields that a null clears."""

    @model_validator(mode="before")
    @classmethod
    def _without_ignored(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        try:
            text = json.dumps(given, ensure_ascii=False, allow_nan=False, default=str).encode()
        except (ValueError, RecursionError):
            text = b"\\u0000"
        if b"\\u0000" in text.replace(b"\\\\", b""):
            raise ValueError("it holds a NUL, half a surrogate pair or a number that JSON lacks")
        return {
            name: value
            for name, value in given.items()
            if (value is not None or name in cls.nullable.split()) and name not in cls.ignored.split()
        }

    def given(self) -> Data:
        return self.model_dump(exclude_unset=True)


class WithMetadata(Body):
    metadata: Metadata = {}


@dataclass
class _Paging:
    after: str | None = None
    before: str | None = None
    order: Literal["asc", "desc"] = "desc"
    limit: Annotated[int | None, Query(ge=1, le=10_000)] = None


Paging = Annotated[_Paging, Depends()]


def new(kind: str, prefix: str, **fields: Any) -> Data:
    return {"id": new_id(prefix), "object": kind, "created_at": now(), **fields}


def new_id(prefix: str) -> str:
    """They sort by time, so that a list can go on from one that has been deleted."""
    return f"{prefix}{time.time_ns() // 1000:014x}{secrets.token_hex(8)}"


def now() -> int:
    return int(time.time())


def shown(data: Data) -> Data:
    """Without the fields that are the server's own."""
    return {name: value for name, value in data.items() if not name.startswith("_")}


def deleted(data: Data, kind: str | None = None) -> Data:
    return {"id": data["id"], "object": kind or f"{data['object']}.deleted", "deleted": True}


def page(
    visitor: Visitor,
    kind: str,
    paging: _Paging,
    parent: str = "",
    *,
    keep: Callable[[Data], bool] = bool,
    show: Callable[[Data], Data] = shown,
    sizes: tuple[int, int] = (20, 100),
) -> Data:
    """``sizes`` are the usual one and the largest."""
    limit, is_back = paging.limit or sizes[0], paging.before is not None and paging.after is None
    if limit > sizes[1]:
        raise ApiError(400, f"limit must be from 1 to {sizes[1]}.", "limit")
    cursor = paging.before if is_back else paging.after
    found = visitor.objects.following(kind, parent, cursor, (paging.order == "desc") != is_back)
    items = list(islice(filter(keep, takewhile(lambda each: each["id"] != paging.before, found)), limit + 1))
    del found  # It holds a transaction open.
    return listed(list(map(show, items[:limit][:: -1 if is_back else 1])), len(items) > limit)


def listed(data: list[Data], has_more: bool = False) -> Data:
    ends = {"first_id": data[0]["id"] if data else None, "last_id": data[-1]["id"] if data else None}
    return {"object": "list", "data": data, **ends, "has_more": has_more}
