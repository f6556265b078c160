"""Have the model judge every item, a batch at a time. Code does the counting."""

import asyncio
import hashlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tedder.answers.model.prompts import SCANNING, with_instructions
from tedder.answers.scan import cues
from tedder.answers.scan.tally import Tally
from tedder.answers.scan.units import Unit, units_of
from tedder.core.answer import Answer
from tedder.core.errors import ModelError, OverBudgetError, PromptTooLongError
from tedder.core.limits import Amount, dollars
from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.models.fences import as_data
from tedder.models.remote.chat import Message, Prompt, Reply, object_schema
from tedder.models.remote.client import Call, Tokens
from tedder.models.remote.model import Model
from tedder.models.room import Room
from tedder.store.snapshot import Snapshot
from tedder.store.verdicts import Verdicts

ITEMS_A_CALL = 25
TOKENS_A_CALL = 3000
LONGEST_PIECE = 4000
AT_ONCE = 4
FAILURES_IN_A_ROW = 3
_SCHEMA = object_schema(matching={"type": "array", "items": {"type": "integer"}})

Batch = dict[bytes, str]


@dataclass(frozen=True)
class Estimate:
    """What the rest of a scan is likely to take. ``cost`` is None if the model has no price."""

    items: int
    items_read_before: int
    calls: int
    tokens: int
    cost: float | None
    fits_budget: bool
    can_start: bool = True
    """False if the budget has no call left."""

    def __str__(self) -> str:
        cost = "at an unknown price" if self.cost is None else f"about {dollars(self.cost)}"
        before = f" ({self.items_read_before:,} were read before)" if self.items_read_before else ""
        allowed = "only a part" if self.can_start else "none"
        calls = "1 call" if self.calls == 1 else f"{self.calls:,} calls"
        return f"A scan of {self.items:,} items{before} takes {calls} and about {self.tokens:,} tokens, {cost}." + (
            f" The budget allows {allowed} of it." if not self.fits_budget else ""
        )


Approve = Callable[[Estimate], bool]


@dataclass
class Scan:
    """Each verdict is stored as it comes, so the same question goes on where it stopped."""

    snapshot: Snapshot
    verdicts: Verdicts
    scope: Scope
    model: Model
    call: Call
    progress: Progress
    approve: Approve | None

    async def run(self, question: str) -> Answer:
        self._question, self._failures = question, 0
        self._stopped: ModelError | OverBudgetError | None = None
        self._key = _digest("\n".join([self.model.label, self.model.settings.instructions, question.casefold()]))
        sources = cues.sources_named(question, self.snapshot) or list(self.snapshot.sources.values())
        units = units_of(sources, self.snapshot, cues.counts_files(question))
        pieces = [self._pieces(unit) for unit in units]
        self._known = self.verdicts.known(self.scope, self._key)
        unread = {key: text for each in pieces if self._verdict(each) is None for key, text in each.items()}
        batches = list(self._batches({key: text for key, text in unread.items() if key not in self._known}))
        estimate = self._estimate(batches, len(units), sum(self._verdict(each) is not None for each in pieces))
        self.call.trace.note("estimate", **vars(estimate))
        if batches and not self.approve:
            self.progress(str(estimate), 0, 0)
        is_declined = bool(batches and self.approve and not self.approve(estimate))
        if not is_declined:
            if self.approve and not self.call.budget.spent.calls:
                self.call.budget.restart_clock()
            await self._read_all(batches)
        tally = Tally(question, units, [self._verdict(each) for each in pieces], self.model.label)
        tally.record(self.call.trace)
        answer = tally.answer()
        if isinstance(self._stopped, OverBudgetError):
            answer.status = "over_budget"
        if self._stopped:
            answer.notes.append(str(self._stopped))
        if is_declined:
            answer.notes.append(f"Not started. {estimate}")
        return answer

    async def _read_all(self, batches: list[Batch]) -> None:
        waiting, done = iter(batches), 0
        fatal: list[ModelError] = []

        async def work() -> None:
            nonlocal done
            while not (fatal or self._must_stop) and (batch := next(waiting, None)):
                try:
                    await self._read(batch)
                    self._failures = 0
                except OverBudgetError as error:
                    self._stopped = error
                except ModelError as error:
                    if error.fatal:
                        fatal.append(error)
                    self._failures += 1
                    self._stopped = self._stopped or error
                done += 1
                self.progress("Scanning", done, len(batches))

        # A server on this machine works on one request at a time.
        await asyncio.gather(*(work() for _ in range(1 if self.model.client.endpoint.is_local else AT_ONCE)))
        if fatal:
            raise ModelError(f"{fatal[0]} What the scan has read is kept.", fatal=True)

    @property
    def _must_stop(self) -> bool:
        return isinstance(self._stopped, OverBudgetError) or self._failures >= FAILURES_IN_A_ROW

    async def _read(self, batch: Batch) -> None:
        """A batch that is too long for the server or for what is left of the budget is read in halves."""
        try:
            reply = await self.model.complete(self._prompt(list(batch.values())), replace(self.call, purpose="scan"))
            if reply.prompt_cut:
                raise PromptTooLongError("The server cut the prompt without saying so. Set context_tokens to its size.")
        except (PromptTooLongError, OverBudgetError):
            if len(batch) == 1:
                raise
            items = list(batch.items())
            for half in (items[: len(items) // 2], items[len(items) // 2 :]):
                await self._read(dict(half))
            return
        matching = _matching(reply, len(batch))
        found = {key: number in matching for number, key in enumerate(batch, 1)}
        await asyncio.to_thread(self.verdicts.add, self.scope, self._key, found)
        self._known |= found

    def _prompt(self, texts: list[str]) -> Prompt:
        items = "\n".join(f"<item>{number}. {as_data(text)}</item>" for number, text in enumerate(texts, 1))
        system = with_instructions(SCANNING, self.model.settings.instructions)
        asked = Message("user", f"{items}\n\nQuestion: {self._question}")
        output = self.model.output_within(self.call.budget.left())
        return Prompt(system, [asked], output, schema=_SCHEMA, sampling={"temperature": 0})

    @property
    def _tokens_a_call(self) -> int:
        return min(TOKENS_A_CALL, (self.model.context or 10**6) // 3)

    def _pieces(self, unit: Unit) -> Batch:
        """A long unit is read in overlapping pieces, and matches if any of them does."""
        size = max(100, min(LONGEST_PIECE, 2 * self._tokens_a_call))
        starts = range(0, max(1, len(unit.text) - size // 10), size - size // 10)
        return {_digest(text): text for text in (unit.text[start : start + size] for start in starts)}

    def _verdict(self, pieces: Batch) -> bool | None:
        verdicts = [self._known.get(key) for key in pieces]
        return True if any(verdicts) else None if None in verdicts else False

    def _batches(self, unread: Batch) -> Iterator[Batch]:
        batch: Batch = {}
        room = Room(self._tokens_a_call, math.inf)
        for key, text in unread.items():
            if (not room.take(text) or len(batch) == ITEMS_A_CALL) and batch:
                yield batch
                batch, room = {}, Room(self._tokens_a_call, math.inf)
                room.take(text)
            batch[key] = text
        if batch:
            yield batch

    def _estimate(self, batches: list[Batch], items: int, read_before: int) -> Estimate:
        frame, total = self._prompt([]), Amount()
        for batch in batches:
            texts = [Message("user", f"<item>25. {text}</item>") for text in batch.values()]
            likely = Tokens(self.model.likely_input(replace(frame, messages=frame.messages + texts)), 10 + len(batch))
            total = total.plus(self.model.client.amount(likely))
        left, cost = self.call.budget.left(), total.cost if self.model.client.price else None
        fits = left.broken_by(total) is None
        return Estimate(items, read_before, total.calls, total.tokens, cost, fits, can_start=left.calls != 0)


def _matching(reply: Reply, items: int) -> set[int]:
    given = (reply.structured() or {}).get("matching")
    numbers = [str(each) for each in given] if isinstance(given, list) else None
    if numbers is None or not set(numbers) <= set(map(str, range(1, items + 1))):
        raise ModelError(
            f"The model's verdict on some items is unreadable: {reply.text[:80]!r}. A larger model may do."
        )
    return set(map(int, numbers))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=12).digest()
