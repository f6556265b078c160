"""A small model's answer from text: it reads a few sections, says whether they answer, and answers briefly."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from tedder.answers.context import Context
from tedder.answers.model import prompts
from tedder.answers.model.prompt_context import numbered
from tedder.answers.model.prompt_room import room_in
from tedder.answers.model.retrieval import Gatherer
from tedder.answers.model.verification import Checked, Checker, Draft
from tedder.answers.passages.findings import Finding, quote
from tedder.answers.passages.stretches import excerpt_around, is_record
from tedder.answers.sections.excerpts import LONG, Excerpt
from tedder.core.answer import without_markers
from tedder.memory.blocks import Entry
from tedder.message.message import Message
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
LONGEST_REPLY = 130
"""Tokens."""
UNTOLD_SURENESS = 0.9
NO_TAG_FIRST = "[^<](?s:.*)"


class ShortAnswer:
    """Its two prompts differ only in their last words, so the evidence is read once."""

    def __init__(
        self, message: Message, context: Context, gatherer: Gatherer, search: Search | None, model: Model, call: Call
    ) -> None:
        self._message, self._context, self._gatherer, self._search = message, context, gatherer, search
        self._model, self._call, self._evidence = model, call, gatherer.evidence
        earlier = prompts.turns(message.history, 2)
        self._given = "\n".join(["Earlier:", *earlier, ""] if earlier else []) + f"Question: {message.question}"
        with call.trace.step("evidence") as step:
            self._gather(room_in(self._prompt(prompts.ANSWER_IT), model, call))
            step["shown"] = len(self._evidence.items)
        shown = "\n".join(f"<passage>{each.text}</passage>" for each in self._evidence.items)
        self._given = f"{shown}\n\n{self._given}"

    @property
    def has_evidence(self) -> bool:
        return bool(self._evidence.items)

    async def odds(self) -> float:
        """The log-odds that the model gives the evidence of holding the answer. 0 if only one call can be paid for."""
        prompt = replace(self._prompt(prompts.DOES_IT_ANSWER), max_output=2, pattern="Yes|No")
        left = self._call.budget.left()
        if left.calls == 1 or self._model.spare_input(prompt, left) < self._model.worst_case(prompt).input:
            return 0.0
        reply = await self._model.complete(prompt, replace(self._call, purpose="weigh the evidence"))
        chance = min(max(reply.sureness or UNTOLD_SURENESS, 0.5), 1 - 1e-6)
        return math.log(chance / (1 - chance)) * (reply.text.startswith("Yes") - reply.text.startswith("No"))

    async def write(self, on_text: Callable[[str], None] | None) -> Checked:
        said = (text for each in self._message.history for text in (each.question, each.answer))
        checker = Checker(self._evidence, "\n".join([self._message.asked, *said]), self._context.models)
        draft = Draft(checker, on_text) if on_text else None
        listener = (lambda text: draft.update(self._cited(text, is_whole=False))) if draft else None
        prompt = replace(self._prompt(prompts.ANSWER_IT), pattern=NO_TAG_FIRST)
        reply = await self._model.complete(prompt, self._call, listener)
        with self._call.trace.step("check") as step:
            checked = checker.check(self._cited(reply.text, reply.stop == "end") or self._cited(reply.text, True))
            step |= {"flags": checked.flags, "unverified": checked.unverified, "unsupported": checked.unsupported}
        return checked

    def _prompt(self, task: str) -> Prompt:
        form, instructions = self._message.form, self._model.settings.instructions
        output = self._model.output_within(self._call.budget.left())
        output = output if form.summary or form.plural or instructions else min(output, LONGEST_REPLY)
        task = prompts.with_instructions(task, instructions if task == prompts.ANSWER_IT else "")
        return Prompt(prompts.READING, [Turn("user", f"{self._given}\n\n{task}")], output)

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

    def _cited(self, reply: str, is_whole: bool) -> str:
        """Small models misplace markers, so each sentence gets that of the passage which has most of its words."""
        parts = re.split(r"(```.*?(?:```|\Z))", without_markers(reply), flags=re.DOTALL)
        pieces = [piece for n, part in enumerate(parts) for piece in ([part] if n % 2 else self._marked(part))]
        return "".join(pieces if is_whole else pieces[:-1])

    def _marked(self, text: str) -> Iterator[str]:
        at = 0
        for _, end in sentence_spans(text):
            said = content_stems(text[at:end])
            shared = {item: len(said & content_stems(item.text)) for item in self._evidence.items}
            best = max(shared, key=shared.__getitem__)
            yield text[at:end] + (f" [{best.number}]" if shared[best] and text[end - 1] != ":" else "")
            at = end
        yield from filter(None, [text[at:]])

    def section(self, checked: Checked) -> Excerpt | None:
        """The source's own steps and code, around what the reply rests on."""
        hit, search = next((each.hit for each in checked.cited if each.hit), None), self._search
        if not hit or not search or is_record(hit):
            return None
        span = search.question.best_sentence(hit)
        return excerpt_around(search, Finding(quote(hit, span), hit, span, hit.score), LONG)
