"""Fit the blocks of a turn's context into their shares of a budget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from tedder.core.answer import Citation
from tedder.core.trace import Trace
from tedder.models.fences import as_data
from tedder.models.room import Room
from tedder.models.tokens import likely_tokens
from tedder.store.memory import Memory, Message, iso_time

LONGEST_ENTRY = 600
FRAMING = " " * 20
"""Stands for the room that an entry's number and line take."""
HEADING = " " * 30
"""Likewise for a block's heading, which its first entry pays for."""


class Rule(NamedTuple):
    heading: str
    share: int
    """In per cent of what the persona, the date and the manifest leave."""
    most: int


# In order of need: what one block leaves unused goes to the first that wants more.
RULES = {
    "preferences": Rule("This user's preferences", 10, 6),
    "open todos": Rule("This user's open todos", 10, 10),
    "relevant memories": Rule("Memories that may bear on this", 30, 8),
    "user's messages": Rule("Your last exchanges with this user", 15, 6),
    "channel's messages": Rule("The channel's last messages", 15, 10),
    "user's recent memories": Rule("This user's recent memories", 8, 5),
    "everyone's recent memories": Rule("Everyone's recent memories", 7, 5),
    "tool memories": Rule("Earlier uses of the tools", 5, 6),
}
CITED = ("preferences", "relevant memories", "open todos", "user's recent memories", "everyone's recent memories")


@dataclass(frozen=True)
class Entry:
    """``text`` is exactly what a prompt and a trace hold, so that forgetting can strike it out."""

    key: str
    text: str
    time: str
    memory: Memory | None = None

    @classmethod
    def of(cls, said: Memory | Message, zone: tzinfo = UTC) -> "Entry":
        if isinstance(said, Memory):
            time, who = said.time, said.user + state_of(said)
        else:
            time, who = iso_time(said.time), f"Tedder to {said.user}" if said.is_reply else said.user
        day = datetime.fromisoformat(time).astimezone(zone).date()
        words = " ".join(f"{who}, {day}: {said.text}".split())
        text = as_data(words[:LONGEST_ENTRY] + ("…" if len(words) > LONGEST_ENTRY else ""))
        return cls(said.key, text, time, said if isinstance(said, Memory) else None)

    def recalled(self, **details: object) -> dict[str, object]:
        return {"id": self.key, "text": self.text, **details}


@dataclass
class Blocks:
    fixed: Mapping[str, str]
    """The persona, the date and the manifest, which are never cut."""
    budget: int
    blocks: dict[str, list[Entry]] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)

    _blocks: list[dict[str, object]] = field(default_factory=list)

    def narrow_manifest(self, tools: Sequence[str], manifest: str) -> None:
        """The trace must show the tools that were sent."""
        self._blocks[list(self.fixed).index("tool manifest")] |= {
            "tokens": likely_tokens(manifest),
            "text": ", ".join(tools),
        }

    def record(self, trace: Trace, tools: Sequence[str]) -> None:
        shown = dict(self.fixed) | {"tool manifest": ", ".join(tools)}
        blocks = self._blocks = [
            {"block": name, "tokens": likely_tokens(text), "text": shown[name]} for name, text in self.fixed.items()
        ]
        for name, entries in self.blocks.items():
            tokens = sum(likely_tokens(each.text) for each in entries)
            figures = {
                "tokens": tokens,
                "share": RULES[name].share,
                "shown": len(entries),
                "left_out": self.left_out[name],
            }
            blocks.append({"block": name, **figures})
        recalled = [each.recalled(block=name) for name, entries in self.blocks.items() for each in entries]
        trace.note("context", budget=self.budget, blocks=blocks, recalled=recalled)


def assemble(fixed: Mapping[str, str], offered: Mapping[str, Sequence[Entry]], budget: int, most: Room) -> Blocks:
    """Each block's entries come best or newest first. ``most`` is the room that the prompt can spare for them."""
    spare = max(0.0, min(most.tokens, budget - sum(map(likely_tokens, fixed.values()))))
    context, seen = Blocks(fixed, budget, {name: [] for name in RULES}), set[str]()
    rest = Room(0, 0)
    for name, rule in RULES.items():
        room = Room(spare * rule.share / 100, max(0, most.bytes) * rule.share / 100)
        _fill(context.blocks[name], offered.get(name, ()), room, seen)
        rest = Room(rest.tokens + room.tokens, rest.bytes + room.bytes)
    for name in RULES:
        _fill(context.blocks[name], offered.get(name, ()), rest, seen)
    context.left_out = {name: sum(each.key not in seen for each in offered.get(name, ())) for name in RULES}
    return context


def state_of(memory: Memory) -> str:
    """What a model must know beside a memory's words."""
    if memory.replaced_by:
        return " (no longer so)"
    return " (a todo that is done)" if memory.done else f" (due {memory.due})" if memory.due else ""


def citation_of(memory: Memory) -> Citation:
    return Citation(memory.key, None, None, memory.text)


def _fill(block: list[Entry], offered: Sequence[Entry], room: Room, seen: set[str]) -> None:
    for entry in offered:
        if entry.key not in seen:
            if not room.take(entry.text + FRAMING + ("" if block else HEADING)):
                return
            block.append(entry)
            seen.add(entry.key)
