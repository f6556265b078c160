"""Tedder as the server's processes use it: a guest reads the host's files and spends the host's budget."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager
from functools import partial

from tedder.app import Tedder
from tedder.core.errors import UsageError
from tedder.core.limits import Amount, Limits
from tedder.models.budget import Budget, Hold
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection
from tedder.store.tokens import REVOKED


class RevocableBudget(Budget):
    """It pays for no further call once its user has lost their access."""

    is_revoked: Callable[[], bool]

    @asynccontextmanager
    async def hold(self, model: str, worst: Amount) -> AsyncIterator[Hold]:
        if self.is_revoked():
            raise UsageError(REVOKED)
        async with super().hold(model, worst) as held:
            yield held


class Hosting(Tedder):
    def _snapshot(self, selection: Selection) -> AbstractContextManager[Snapshot]:  # type: ignore[override]
        return Tedder._snapshot(self.as_user(self.scope.host.user, self.scope.channel), selection)

    def _budget(self, purpose: str, limits: Limits | None = None) -> Budget:
        """Otherwise each new value of ``user`` would bring a new daily limit."""
        budget = RevocableBudget(self._store.ledger, self.settings, self.scope.host.user, purpose, limits or Limits())
        budget.is_revoked = partial(self._store.jobs.is_revoked, self.scope)
        return budget
