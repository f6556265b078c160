"""A small model's answer from text: it reads a few sections, says which one answers, and answers briefly."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from tedder.answers.context import Context
from tedder.answers.model import prompts
from tedder.answers.model.evidence import Evidence, Item
from tedder.answers.model.prompt_context import numbered
from tedder.answers.model.prompt_room import has_room, room_in
from tedder.answers.model.retrieval import Gatherer
from tedder.answers.model.verification import Checked, Checker, Draft
from tedder.answers.passages.findings import Finding, quote
from tedder.answers.passages.stretches import excerpt_around, is_record
from tedder.answers.sections.excerpts import LONG, Excerpt
from tedder.core.answer import without_markers
from tedder.memory.blocks import Entry
from tedder.message.message import Message
from tedder.models.fences import as_data
from tedder.models.remote.chat import Message as Turn
from tedder.models.remote.chat import Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.models.room import Room
from tedder.search.focus import best_window
from tedder.search.searcher import Search
from tedder.text.matches import content_stems
from tedder.text.sentences import sentence_spans

PASSAGES = 6
SHOWN_WHOLE = 2
WINDOW = 480
MEMORIES = 3
LONGEST_REPLY = 160
"""Tokens."""
LONGEST_TURN = 240
_CHOICE = re.compile(r"Passages?: (?P<numbers>none|[\d, ]+)(?:\nAnswer: ?(?P<text>.*))?", re.DOTALL)


class ShortAnswer:
    """After ``write``, ``chosen`` are the items that the model named."""

    def __init__(self, message: Message, context: Context, gatherer: Gatherer, search: Search | None) -> None:
        self._message, self._context, self._gatherer, self._search = message, context, gatherer, search
        self.chosen: list[Item] = []
        self.is_cut = False

    @property
    def _evidence(self) -> Evidence:
        return self._gatherer.evidence

    async def write(self, model: Model, call: Call, on_text: Callable[[str], None] | None) -> Checked | None:
        """None where there is nothing to read, or no room for it."""
        prompt = self._prompt(model, call)
        if not self._evidence.items or not has_room(prompt, model, call, is_last=True):
            return None
        said = (text for each in self._message.history for text in (each.question, each.answer))
        checker = Checker(self._evidence, "\n".join([self._message.asked, *said]))
        draft = Draft(checker, on_text) if on_text else None
        reply = await model.complete(prompt, call, draft and (lambda text: draft.update(self._cited(text))))
        self.is_cut = reply.stop == "length"
        with call.trace.step("check") as step:
            checked = checker.check(self._cited(reply.text, self.is_cut))
            step |= {"flags": checked.flags, "unverified": checked.unverified}
        return checked

    def _prompt(self, model: Model, call: Call) -> Prompt:
        message, output = self._message, model.output_within(call.budget.left())
        earlier = [
            f"{speaker}: {as_data(' '.join(without_markers(text).split())[:LONGEST_TURN])}"
            for each in message.history[-2:]
            for speaker, text in (("User", each.question), ("You", each.answer))
        ]
        ending = "\n".join(["Earlier:", *earlier, ""] if earlier else []) + f"Question: {message.question}"
        system = prompts.with_instructions(prompts.READING, model.settings.instructions)
        is_long = message.form.summary or message.form.plural or model.settings.instructions
        prompt = Prompt(system, [Turn("user", ending)], output if is_long else min(output, LONGEST_REPLY))
        with call.trace.step("evidence") as step:
            self._gather(room_in(prompt, model, call))
            step["shown"] = len(self._evidence.items)
        shown = "\n\n".join(f"[{each.number}] {each.text}" for each in self._evidence.items)
        number = f"({'|'.join(str(each.number) for each in self._evidence.items)})"
        prompt.pattern = rf"Passage: (none|{number}(, {number}){{0,11}}\nAnswer: (?s:.+))"
        return replace(prompt, messages=[Turn("user", f"<evidence>\n{shown}\n</evidence>\n{ending}")])

    def _gather(self, room: Room) -> None:
        message, conversation, search = self._message, self._context.conversation, self._search
        recalled = [] if conversation.is_confined else conversation.relevant(message.question)[:MEMORIES]
        for entry in (Entry.of(each.memory) for each in recalled):
            if room.take(entry.text):
                numbered(entry, self._evidence)
        if not search:
            return
        if message.form.summary or (message.form.plural and message.form.shape == "fact"):
            self._gatherer.gather(message.question, (), "normal", room)
            self._gatherer.record()
            return
        for rank, hit in enumerate(each for each in search.hits[:PASSAGES] if each.sentences):
            self._evidence.add(hit, room, best_window(search.question, hit, WINDOW * (2 if rank < SHOWN_WHOLE else 1)))
        search.record(self._evidence.verdicts, "dropped: ranked too low to be shown")

    def _cited(self, reply: str, is_cut: bool = False) -> str:
        """Small models misplace markers, so each sentence gets that of the passage which has most of its words."""
        found = _CHOICE.match(reply)
        if not found or not found["text"]:
            return "NOT FOUND" if found and found["numbers"] == "none" else ""
        named = (self._evidence.numbered(int(each)) for each in re.findall(r"\d+", found["numbers"]))
        self.chosen = list(dict.fromkeys(filter(None, named)))
        parts = re.split(r"(```.*?(?:```|\Z))", without_markers(found["text"]), flags=re.DOTALL)
        pieces = [piece for n, part in enumerate(parts) for piece in ([part] if n % 2 else self._marked(part))]
        return "".join(pieces[: -1 if is_cut and len(pieces) > 1 else None])

    def _marked(self, text: str) -> Iterator[str]:
        at = 0
        for _, end in sentence_spans(text):
            said, among = content_stems(text[at:end]), [*self.chosen, *self._evidence.items]
            best = max(among, key=lambda item: len(said & content_stems(item.text)) + (item in self.chosen))
            yield text[at:end] + ("" if text[end - 1] == ":" or not said else f" [{best.number}]")
            at = end
        yield from filter(None, [text[at:]])

    def section(self, room: int) -> Excerpt | None:
        """The source's own steps and code, around what the model chose."""
        hit, search = next((each.hit for each in self.chosen if each.hit), None), self._search
        if not hit or not search or is_record(hit):
            return None
        span = search.question.best_sentence(hit)
        return excerpt_around(search, Finding(quote(hit, span), hit, span, hit.score), min(LONG, room))
