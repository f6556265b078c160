"""What people can do with memories: ``Tedder.memory``."""

import json
import os
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.scope import TEAM, Scope
from tedder.core.settings import Settings
from tedder.documents.user_files import read_text, require_new, write_text
from tedder.memory.drafts import claim_drafts, embedded_text
from tedder.memory.due_dates import corrected, dated
from tedder.memory.echoes import Echoes
from tedder.memory.history import ImportReport, channel_of, message_from, read_history, storable
from tedder.memory.persona import DEFAULT_PERSONA, checked_persona
from tedder.memory.recall import Recall
from tedder.memory.recorder import Keeper
from tedder.message.claims.claim import Claim
from tedder.message.claims.utterances import read_utterance
from tedder.models.embedder import unit_length
from tedder.models.local import LocalModels
from tedder.search.question import MAX_CHARACTERS, checked_question
from tedder.store.memory import KINDS, OF_TOOLS, Draft, Memory, Message, Name
from tedder.store.memory_erasure import Forgotten, forget, forget_messages
from tedder.store.own_suites import strike_cases
from tedder.store.store import Store
from tedder.text.quotation import Quoting

if TYPE_CHECKING:
    from tedder.memory.map import MemoryMap

MOST_FOUND = 1000
LISTED_KINDS = tuple(kind for kind in KINDS if kind not in OF_TOOLS)

Place = str | os.PathLike[str]
Found = list[Memory]
Said = list[Message]
Actions = list[str]


@dataclass(frozen=True)
class MemoryBook:
    """The memories that one user may recall in one conversation."""

    scope: Scope
    settings: Settings
    store: Store
    models: LocalModels
    keeper: Keeper
    recall: Recall

    def list(
        self, limit: int | None = None, *, kind: str | None = None, by: str | None = None, history: bool = False
    ) -> Found:
        """The newest first. Uses and errors of tools are listed only when their kind is asked for."""
        if kind is not None and kind not in KINDS:
            raise UsageError(f"There is no kind {kind!r}. The kinds are {', '.join(KINDS)}.")
        if limit is not None and not 0 < limit < 2**31:
            raise UsageError(f"The limit is {limit}. It must be 1 or more.")
        kinds = [kind] if kind else LISTED_KINDS
        return self.store.memories.newest(self.scope, limit, kinds=kinds, user=by, history=history)

    def search(self, question: str, k: int = 10, *, history: bool = False) -> Found:
        if not 1 <= k <= MOST_FOUND:
            raise UsageError(f"k is {k}. It must be from 1 to {MOST_FOUND}.")
        return self.recall.search(self.scope, checked_question(question), k, history)

    def get(self, memory_id: int) -> Memory:
        if found := self.store.memories.get(self.scope, [memory_id]):
            return found[0]
        raise UsageError(f"There is no memory {memory_id} here. {advice.WHOSE_MEMORY}")

    def sources(self, memory_id: int) -> Said:
        """The messages that a memory came from, if they were said in this conversation."""
        return self.store.messages.of_memory(self.scope, self.get(memory_id).id)

    def actions(self, memory: Memory) -> Actions:
        """Which of correct, share, unshare and forget this user may do to a memory, in this conversation."""
        is_own = memory.user == self.scope.user
        if not is_own and memory.origin != self.scope.owner:
            return []
        if memory.replaced_by:
            return ["forget"]
        sharing = "unshare" if memory.owner == TEAM else "share"
        return ["correct", sharing, "forget"] if is_own or memory.kind != "task" else [sharing, "forget"]

    def remember(self, text: str, message: Message | None = None) -> Found:
        """Keep this, whatever it is. ``message`` is what asked for it, if a message did."""
        said = Message(self.scope.owner, self.scope.user, secrets.token_hex(6), time.time(), _checked(text))
        source, drafts, changes = message or said, self._drafts(said), self.store.memory_changes
        made = changes.add(source, drafts) if source.id else changes.hear([(source, drafts)])[0]
        return self.store.memories.get(self.scope, [change.memory for change in made or ()])

    def correct(self, memory_id: int, text: str, message: Message | None = None) -> Memory:
        """Replace a memory, which stays as history. The text is this user's, and is seen by whoever saw the old one.

        ``message`` is what asked for it, if a message did.
        """
        old = self._changeable(memory_id)
        if old.replaced_by:
            raise UsageError(f"Memory {old.id} is history. Correct {old.replaced_by}, which replaced it.")
        if "correct" not in self.actions(old):
            raise UsageError(f"Memory {old.id} is a todo in {old.user}'s words. Remove it, and add your own.")
        said = Message(old.origin, self.scope.user, secrets.token_hex(6), time.time(), _checked(text))
        source = message or (None if old.user == said.user else said)
        return self.get(self.store.memory_changes.correct(old, self._drafts(said, whole=old)[0], source))

    def forget(self, *memory_ids: int) -> Forgotten:
        """Forget memories, with what they replaced, their messages, and their words in every index and trace."""
        return self._forget([self._changeable(each) for each in memory_ids])

    def forget_all(self) -> Forgotten:
        """Forget all that this user said in this conversation."""
        scope = self.scope
        mine = self.store.memories.newest(scope, user=scope.user, history=True, own=True)
        return self._forget(mine, scope)

    def retract(self, *names: Name) -> Forgotten:
        """Forget messages that were deleted in their chat, by their ids there, with what rests on them alone."""
        if not (said := self.store.messages.named(self.scope, names)):
            return Forgotten(0, 0, 0)
        forgotten = forget_messages(self.store.database, said, Echoes)
        self.recall.indexes.clear()
        return forgotten

    def reword(self, name: Name, text: str) -> Forgotten | None:
        """Forget a message's earlier wording, so that its new one can be heard. None if the wording is the same."""
        said = self.store.messages.named(self.scope, [name])
        if any(each.text.split() == text.split() for each in said if not each.is_reply):
            return None
        forgotten = self.retract(name)
        self.store.memory_changes.allow_again(said)
        return forgotten

    def mentioning(self, others: Found) -> Found:
        """The memories that hold a name or a number of these."""
        echoes = Echoes(others)
        near = (
            found.memory
            for each in others[:5]
            for found in self.recall.candidates(self.scope, each.value or each.text, 20)
        )
        return [*{each.id: each for each in near if echoes.names(each.text)}.values()]

    def share(self, memory_id: int, team_wide: bool = True) -> Memory:
        """Let everyone recall a memory, or take it back in every wording. Its messages stay where they were said."""
        memory = self._changeable(memory_id)
        if team_wide:
            self.store.memory_changes.share(memory)
        else:
            self.store.memory_changes.unshare(memory)
        return replace(memory, owner=TEAM if team_wide else memory.origin)

    def share_channel(self, team_wide: bool = True) -> None:
        """Let everyone recall this channel's memories, earlier and later ones, or take that back."""
        if self.scope.channel is None:
            raise UsageError("Only a channel can be team-wide. Give --channel, or the id of one memory.")
        self.store.memory_changes.set_owner(self.scope.owner, team_wide=team_wide)

    def import_history(self, path: Place) -> ImportReport:
        """Import a chat's history. Importing a file again adds only its new lines."""
        report = ImportReport()
        said = read_history(read_text(Path(path).expanduser()), self.scope, report)
        if report.failed and not said:
            raise UsageError(
                f"No line of {path} is a message. Line {report.failed[0]['line']}: {report.failed[0]['reason']}"
            )
        self.keeper.hear(said, report, self.settings.embed_on_add)
        report.notes += self.models.notes()
        return report

    def hear(self, messages: Iterable[Mapping[str, Any]]) -> ImportReport:
        """As ``import_history``, from mappings with the fields of its lines."""
        report, now = ImportReport(), time.time()
        said = [message_from(each, self.scope, secrets.token_hex(6), now) for each in messages]
        self.keeper.hear(said, report, self.settings.embed_on_add)
        return report

    def export(self, path: Place | None = None, *, overwrite: bool = False) -> Found:
        """Every visible memory, history too, oldest first. With a path, as JSON Lines that ``import_history`` reads."""
        found = self.store.memories.newest(self.scope, history=True)[::-1]
        if path is not None:
            require_new(file := Path(path).expanduser(), overwrite)
            lines = (json.dumps(exported(each), ensure_ascii=False) + "\n" for each in found)
            write_text(file, "".join(lines), is_private=True)
        return found

    def map(self, limit: int | None = None) -> "MemoryMap":
        """The newest memories, laid out by meaning."""
        from tedder.memory.map import MOST_POINTS, map_of

        found = self.list(min(limit or MOST_POINTS, MOST_POINTS))
        embedder = self.models.embedder() if found else None
        if embedder is None:
            return map_of(found, None)
        stored = {
            n: row
            for index in self.recall.indexes.visible(self.scope, embedder.name)
            for n, row in index.vectors_of([each.id for each in found])
        }
        missing = [each for each in found if each.id not in stored]
        if missing:
            made = embedder.embed([embedded_text(each.user, each.text) for each in missing])
            stored |= {each.id: row for each, row in zip(missing, made, strict=True)}
        return map_of(found, unit_length(np.array([stored[each.id] for each in found], np.float32)))

    def persona(self) -> str:
        return self.store.memories.persona(self.scope) or DEFAULT_PERSONA

    def set_persona(self, text: str | None) -> None:
        """The team's, or in a channel that channel's. None brings back the one before it."""
        owner = TEAM if self.scope.channel is None else self.scope.owner
        self.store.memory_changes.set_owner(owner, persona=None if text is None else checked_persona(text))

    def _changeable(self, memory_id: int) -> Memory:
        memory = self.get(memory_id)
        if not self.actions(memory):
            raise UsageError(f"Memory {memory_id} is {memory.user}'s, from another conversation. Ask them about it.")
        return memory

    def _drafts(self, message: Message, whole: Memory | None = None) -> Sequence[Draft]:
        """The drafts of a text's memories. With ``whole`` there is one, which is to stand for that memory."""
        claims = read_utterance(f"Remember that {message.text}", message.user).claims
        if not claims or Quoting.of(message.text, message.user).has_pasted or (whole and len(claims) > 1):
            claims = (Claim("fact", message.text),)
        drafts = claim_drafts(claims, message)
        now = partial(self.recall.now_of, self.scope)
        if whole:
            drafts[0].text = message.text
        is_todo = whole and whole.kind == "task"
        drafts = [corrected(whole, drafts[0], now)] if whole and is_todo else [dated(each, now) for each in drafts]
        self.keeper.prepare(drafts, message.user)
        return drafts

    def _forget(self, chosen: Found, all_of: Scope | None = None) -> Forgotten:
        forgotten = forget(self.store.database, chosen, Echoes, all_of)
        echoes, is_shared = Echoes(chosen), any(each.owner == TEAM or self.scope.channel for each in chosen)
        strike_cases(
            self.settings.home,
            self.scope,
            own=lambda text: all_of is not None or echoes.names(text) or echoes.repeats(text),
            others=echoes.repeats if is_shared else None,
        )
        self.recall.indexes.clear()
        return forgotten


def exported(memory: Memory) -> dict[str, Any]:
    shown = {key: value for key, value in asdict(memory).items() if key != "score"}
    return shown | {"channel": channel_of(memory.origin)}


def _checked(text: str) -> str:
    text = storable(text)
    if not 0 < len(text) <= MAX_CHARACTERS:
        raise UsageError(f"The text has {len(text):,} characters. A memory has from 1 to {MAX_CHARACTERS:,}.")
    return text
