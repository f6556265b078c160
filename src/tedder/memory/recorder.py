"""Store what was said, with its memories, and embed them."""

from collections.abc import Collection, Sequence

from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.memory.drafts import chat_drafts, embed, embedded_text, packed_vectors
from tedder.memory.history import ImportReport, channel_of
from tedder.models.local import LocalModels
from tedder.store.memory import Draft, Memory, Message
from tedder.store.memory_changes import Change
from tedder.store.store import Store

EMBED_JOB = "embed memories"
BATCH = 200


class Keeper:
    def __init__(self, store: Store, models: LocalModels, progress: Progress) -> None:
        self._store, self._models, self._progress = store, models, progress

    def add(self, message: Message, drafts: Sequence[Draft]) -> list[Change]:
        """Store memories of a message that is stored already."""
        self.prepare(drafts, message.user)
        return self._store.memory_changes.add(message, drafts)

    def prepare(self, drafts: Sequence[Draft], user: str) -> None:
        searched = [each for each in drafts if each.kind != "tool"]
        if searched and (embedder := self._models.embedder()):
            embed(searched, [user] * len(searched), embedder)

    def hear(self, said: list[Message], report: ImportReport, characters: int, names: Collection[str] = ()) -> None:
        """Take in talk among people. Beyond so many characters, embedding is left to a job."""
        new = self._store.messages.unheard(said)
        report.unchanged += len(said) - len(new)
        speakers, waiting = {*names, *(message.user for message in said)}, dict[str, Scope]()
        restored: list[tuple[Message, int]] = []
        for start in range(0, len(new), BATCH):
            self._progress("Messages", start, len(new))
            batch = [(message, chat_drafts(message, speakers)) for message in new[start : start + BATCH]]
            drafts = [(each, message) for message, own in batch for each in own]
            characters -= sum(len(each.text) for each, _ in drafts)
            if characters < 0:
                waiting |= {message.owner: _scope_of(message) for _, message in drafts}
            elif drafts and (embedder := self._models.embedder()):
                embed([each for each, _ in drafts], [message.user for _, message in drafts], embedder)
            for (message, _), changes in zip(batch, self._store.memory_changes.hear(batch), strict=True):
                restored += [(message, changes[0].memory)] if changes and message.exported else []
                report.unchanged += changes is None
                report.messages += changes is not None
                report.memories += sum(change.is_new for change in changes or ())
        self._restore(restored)
        if waiting and self._models.names("embedder"):
            for scope in waiting.values():
                self._store.jobs.put(scope, EMBED_JOB, {})
            report.notes.append(
                "Not all are embedded yet, and those are found by their words. `tedder worker` does the rest."
            )

    def _restore(self, restored: Sequence[tuple[Message, int]]) -> None:
        """Mark again as history or finished what was so when it was exported."""
        new_ids = {(message.owner, message.name): new for message, new in restored}
        for message, new in restored:
            given = message.exported or {}
            values = {"done": message.time} if "done" in given else {}
            if "replaced_by" in given:
                values["replaced_by"] = new_ids.get((message.owner, given["replaced_by"]), new)
            if not values:
                continue
            for memory in self._store.memories.get(_scope_of(message), [new]):
                self._store.memory_changes.alter(memory, **values)

    def embed(self, scope: Scope) -> int:
        """The visible memories that have no vector of the current embedder. Stopping loses nothing."""
        memories, done, last = self._store.memories, 0, 0
        embedder = self._models.embedder() if memories.any_visible(scope) else None
        while embedder and (batch := memories.unembedded(scope, embedder.name, BATCH, last)):
            self._progress("Embedding memories", done, 0)
            self.embed_some(batch)
            done, last = done + len(batch), max(each.id for each in batch)
        return done

    def embed_some(self, memories: Sequence[Memory]) -> None:
        searched = [each for each in memories if each.kind != "tool"]
        if searched and (embedder := self._models.embedder()):
            vectors = packed_vectors([embedded_text(each.user, each.text) for each in searched], embedder)
            self._store.memory_changes.set_vectors(embedder.name, list(zip(searched, vectors, strict=True)))


def _scope_of(message: Message) -> Scope:
    return Scope(message.user, channel_of(message.owner))
