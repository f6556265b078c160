"""The conversation that a question is asked in: its history, memories and schedule, each fetched only if wanted."""

import math
import time
from collections.abc import Sequence
from functools import cached_property

from tedder.core.trace import Trace
from tedder.jobs.scheduler import Scheduler
from tedder.memory.blocks import RULES, Blocks, Entry, assemble
from tedder.memory.book import LISTED_KINDS, MemoryBook
from tedder.memory.drafts import claim_drafts
from tedder.memory.due_dates import dated
from tedder.memory.recall import Candidate as Recalled
from tedder.memory.variety import Variety
from tedder.message.claims.claim import Utterance
from tedder.message.claims.questions import wanted_slots
from tedder.message.claims.utterances import read_utterance
from tedder.message.history import Exchange
from tedder.models.room import Room
from tedder.store.memory import Draft, Kind, Memory, Message
from tedder.store.memory_changes import Change
from tedder.store.snapshot import Snapshot

CANDIDATES = 12
LAST_EXCHANGE = 2
QUESTIONS_KEPT = 3
RECENT_KINDS: tuple[Kind, ...] = tuple(kind for kind in LISTED_KINDS if kind not in ("task", "question"))


class Conversation:
    """With the setting ``memory`` off, it holds only the persona and the date."""

    def __init__(
        self, book: MemoryBook, trace: Trace, history: Sequence[Exchange], is_confined: bool, is_attended: bool
    ) -> None:
        self.book, self.trace, self.scope = book, trace, book.scope
        self.is_on = book.settings.memory
        self.is_confined = is_confined
        """The question is put to chosen files, and so not to memories, nor to replies from other files."""
        self.is_attended = is_attended
        """A person has just said this. Of a job's prompt or a program's call, only the use of tools is remembered."""
        self.scheduler = Scheduler(self.scope, book.settings, book.store.schedules, is_operator=False)
        self.said = (
            read_utterance(trace.question, self.scope.user) if self.is_on and is_attended else Utterance("other")
        )
        self.message = Message(self.scope.owner, self.scope.user, trace.id, time.time(), trace.question, trace=trace.id)
        self.variety = Variety.of(book.settings)
        self.history = self._kept(history)
        self.is_bare = False
        """The budget is so small that the evidence needs the room of the persona and the date."""
        self.guessed_tool: str | None = None
        """What the router took the message for, though not surely."""
        self.snapshot: Snapshot | None = None
        """The sources that the turn could read."""
        self._found: dict[str, list[Recalled]] = {}
        if variety := self.variety:
            counts = {name: variety.count(name, rule.most) for name, rule in RULES.items()}
            choices = {"counts": counts, "sampling": variety.sampling(), "hexagram": variety.hexagram() or "none"}
            trace.note("variety", seed=variety.seed, trimmed_exchanges=len(history) - len(self.history), **choices)

    @cached_property
    def has_memories(self) -> bool:
        return self.is_on and self.book.store.memories.any_visible(self.scope)

    def relevant(self, question: str) -> list[Recalled]:
        """Best first. Replaced memories are among them only if the question asks what held before."""
        if question not in self._found and self.has_memories:
            with self.trace.step("recall") as step:
                recall = self.book.recall
                is_past = any(each.is_past for each in wanted_slots(question, self.scope.user))
                found = [
                    each for each in recall.candidates(self.scope, question, CANDIDATES, is_past) if each.is_plausible
                ]
                self._found[question] = found = recall.reranked(question, found, CANDIDATES)
                step["recalled"] = [Entry.of(each.memory).recalled(scores=each.scores()) for each in found]
        return self._found.get(question, [])

    def setting(self, attribute: str) -> Memory | None:
        """What the user last said of their own name, say."""
        slot = f"{self.scope.user.casefold()}|{attribute}"
        found = self.book.store.memories.newest(self.scope, 1, slots=[slot]) if self.has_memories else []
        return found[0] if found else None

    def fixed(self) -> dict[str, str]:
        if self.is_bare:
            return {"persona": "", "date": ""}
        now = self.scheduler.now()
        return {"persona": self.book.persona(), "date": f"{now:%A} {now.day} {now:%B %Y} in {now.tzinfo}"}

    def context(self, question: str | None, tools: Sequence[str], manifest: str, most: Room | None = None) -> Blocks:
        """Recorded in the trace. Without a question, nothing is searched for."""
        most = most or Room(math.inf, math.inf)
        offered = self._offered(question, tools) if self.is_on else {}
        if self.variety:
            offered = {name: entries[: self.variety.count(name, RULES[name].most)] for name, entries in offered.items()}
        context = assemble(self.fixed() | {"tool manifest": manifest}, offered, self.book.settings.memory_tokens, most)
        context.record(self.trace, tools)
        return context

    def tool_memories(self, tools: Sequence[str], kinds: Sequence[Kind] = ("error", "tool")) -> list[Entry]:
        """Errors first."""
        most, slots = RULES["tool memories"].most, [tool_slot(name) for name in tools]
        newest = self.book.store.memories.newest
        found = [
            each
            for kind in kinds
            if slots and self.is_on
            for each in newest(self.scope, most, kinds=[kind], slots=slots, own=True)
        ]
        return list(map(Entry.of, found[:most]))

    def drafts(self) -> list[Draft]:
        """Those of the message's claims, in their order."""
        return [dated(each, self.scheduler.now) for each in claim_drafts(self.said.claims, self.message)]

    def keep(self, drafts: Sequence[Draft]) -> list[Change]:
        """Store the user's message, if that is not done yet, and these memories of it."""
        changes = self.book.store.memory_changes
        return changes.add(self.message, drafts) if self.message.id else changes.hear([(self.message, drafts)])[0] or []

    def _kept(self, history: Sequence[Exchange]) -> list[Exchange]:
        """Without the exchanges that were forgotten or went with their source, or that chance trims."""
        if history:
            store, traces = self.book.store, [each.trace for each in history if each.trace]
            gone = store.messages.forgotten(self.scope, traces) | store.traces.erased(traces)
            history = [each for each in history if each.trace not in gone]
            earlier = [each for each in traces if each not in gone]
            recalled = [{"id": each.key, "text": each.text} for each in store.messages.of_traces(self.scope, earlier)]
            step = self.trace.note("conversation", recalled=recalled[::-1], earlier=earlier)
            # Their answers are not kept: nothing would tell when a source of one is removed.
            if untraced := [each.question for each in history if not each.trace]:
                step |= {"untraced": len(untraced), "asked_before": untraced[-QUESTIONS_KEPT:]}
        return self.variety.trimmed(history[::-1], 1)[::-1] if self.variety else list(history)

    def _offered(self, question: str | None, tools: Sequence[str]) -> dict[str, list[Entry]]:
        scope, user = self.scope, self.scope.user
        offered = {
            "user's messages": self._messages("user's messages", user),
            "tool memories": self.tool_memories(tools),
        }
        offered["channel's messages"] = self._messages("channel's messages", None) if scope.channel else []
        if self.has_memories:
            newest, most = self.book.store.memories.newest, {name: rule.most for name, rule in RULES.items()}
            found = {
                "preferences": newest(scope, most["preferences"], kinds=["preference"], user=user),
                "open todos": newest(scope, most["open todos"], kinds=["task"], user=user, undone=True),
                "user's recent memories": newest(scope, most["user's recent memories"], kinds=RECENT_KINDS, user=user),
                "everyone's recent memories": newest(scope, most["everyone's recent memories"], kinds=RECENT_KINDS),
            }
            standing = [each for name in ("answer length", "name") if (each := self.setting(name))]
            found["preferences"] = [*standing, *found["preferences"]]
            found["relevant memories"] = [each.memory for each in self.relevant(question)] if question else []
            offered |= {name: self._entries(memories[: most[name]]) for name, memories in found.items()}
        return offered

    def _messages(self, block: str, user: str | None) -> list[Entry]:
        in_chat = {each.trace for each in self.history}
        found = self.book.store.messages.newest(self.scope, RULES[block].most, user)
        found = [each for each in found if each.trace not in in_chat | {self.trace.id}]
        found = [each for each in found if not (each.is_reply and self.is_confined)]
        return self._entries(self.variety.trimmed(found, LAST_EXCHANGE) if self.variety else found)

    def _entries(self, said: Sequence[Memory | Message]) -> list[Entry]:
        """Dated as the prompt is, in the user's zone."""
        zone = self.scheduler.zone()
        return [Entry.of(each, zone) for each in said]


def tool_slot(name: str) -> str:
    return f"tool|{name}"
