"""Regular expressions that are compiled when first used, since one command uses few of the many hundreds."""

import re
from typing import Any, AnyStr, cast


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As ``re.compile``, for a constant. Call its methods: the functions of ``re`` do not take it."""
    return cast("re.Pattern[AnyStr]", _Lazy(pattern, flags))


class _Borrowed:
    """An attribute of the compiled pattern. The instance then holds it, so later uses cost nothing more."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, lazy: "_Lazy | None", owner: type) -> Any:
        if lazy is None:
            return self
        found = getattr(re.compile(lazy.pattern, lazy.given_flags), self._name)
        setattr(lazy, self._name, found)
        return found


class _Lazy:
    search, match, fullmatch, findall, finditer, split, sub, subn = (_Borrowed() for _ in range(8))
    flags, groups, groupindex = (_Borrowed() for _ in range(3))

    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self.given_flags = pattern, flags
