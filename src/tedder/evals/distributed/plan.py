"""What a worker must know of a run. It lies in the store for as long as the run is wanted."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.evals.checks.registry import is_own_code
from tedder.store.eval_runs import CacheRow, EvalRuns

ANSWERING = """model base_url instructions price temperature context_tokens evidence_tokens max_output_tokens
tool_rounds retries request_seconds max_tokens max_calls max_cost max_seconds reranker reader multilingual_reranker
reasoning_effort""".split()
"""The settings that go with the run. Keys, folders, embedders and the day's limits are each worker's own."""
_OF_A_MACHINE = ("home", "cache", "database_url", "plugins", "api_key")
WANTED_SECONDS = 15
GRACE_SECONDS = 5


@dataclass(frozen=True)
class Plan:
    run: str
    settings: dict[str, Any]
    target: dict[str, Any]
    loaded: Any
    options: dict[str, Any]
    checks: list[Any]
    """The suite's own."""
    limits: dict[str, Any]
    """What the workers may spend together."""
    deadline: float | None


@dataclass(frozen=True)
class Board:
    """One spread run's entries: its ``plan``, each part's cases and notes, ``wanted``, and why to ``stop``."""

    runs: EvalRuns
    scope: Scope
    tag: str

    def post(self, entries: dict[str, Any]) -> None:
        self.runs.append([CacheRow(self.scope.owner, self._key(name), data) for name, data in entries.items()])

    def read(self, *names: str) -> list[Any]:
        found = self.runs.cached(self.scope, list(map(self._key, names)))
        return [found.get(self._key(name)) for name in names]

    def renew(self) -> None:
        self.post({"wanted": time.time() + WANTED_SECONDS})

    def standing(self) -> tuple[bool, str | None]:
        """Whether its leader still wants it, and why to stop. The board of one that was killed is cleared."""
        for _ in range(GRACE_SECONDS):  # After an outage, the leader needs a moment to renew it.
            until, stop = self.read("wanted", "stop")
            if until is None or until > time.time():
                return until is not None, stop
            time.sleep(1)
        self.clear()
        return False, None

    def clear(self) -> None:
        self.runs.clear_cache(self.scope, self._key(""))

    def _key(self, name: str) -> str:
        return f"spread {self.tag} {name}"


def require_portable(target: dict[str, Any], checks: Iterable[Any]) -> None:
    """A worker has none of the leader's files, and runs no program that the store names."""
    if target.keys() & {"python", "command"} or any(map(is_own_code, checks)):
        raise UsageError("Workers do not run a suite's own functions or commands. Leave out --workers.")
    if local := [name for name in target.get("tedder") or {} if name in _OF_A_MACHINE]:
        raise UsageError(f"Each worker has its own {local[0]}. Take it out of the target, or leave out --workers.")
