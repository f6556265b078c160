"""Reach a system by calling Python."""

from collections.abc import Mapping
from typing import Any

from tedder.core.errors import TargetError
from tedder.evals.imports import UsersFunction


class Function:
    concurrency = 1
    """It may not be safe to call from several threads."""
    sends_everything = False

    def __init__(self, function: Any, offered: tuple[str, ...]) -> None:
        self._function = UsersFunction(function, offered)
        self.label = f"python:{self._function.name}"

    def wants(self, name: str) -> bool:
        return self._function.takes(name)

    async def __call__(self, values: Mapping[str, Any]) -> Any:
        try:
            result = await self._function(values)
        except Exception as error:
            raise TargetError(f"{self._function.name} raised {type(error).__name__}: {error}") from error
        return vars(result) if hasattr(result, "answer") and hasattr(result, "__dict__") else result
