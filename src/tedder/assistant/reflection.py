"""After an exchange: store it with what the rules find in it, and leave what takes time to the background."""

import re
import time
from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from tedder.core.answer import Answer, Usage, without_markers
from tedder.core.background import Background
from tedder.core.errors import ModelError, OverBudgetError, TedderError
from tedder.core.regex import regex
from tedder.core.trace import Trace
from tedder.memory.blocks import Entry
from tedder.memory.book import MemoryBook
from tedder.memory.conversation import Conversation, tool_slot
from tedder.memory.drafts import draft
from tedder.memory.history import storable
from tedder.message.chatter import ASKING
from tedder.message.claims.utterances import read_utterance
from tedder.models.budget import Budget
from tedder.store.memory import Draft, Message
from tedder.text.language import ENGLISH, detect_language
from tedder.text.quotation import LEFT_OUT, Quoting
from tedder.text.sentences import sentence_spans

if TYPE_CHECKING:
    from tedder.models.remote.model import Quirks

REFLECT_JOB = "reflect"
TAKE_OVER_SECONDS = 900
"""A worker takes up a reflection that its own process has not finished by then."""
LONGEST_REPLY = 4000
LONGEST_DETAIL = 300
RECALLING_TOOLS = (None, "search", "memory", "recall", "read_around", "fetch")
"""To use one of these without an error is only to recall, and adds nothing."""
_OF_ONESELF = regex(r"\b(?:i|my|we|our|ich|mein\w*|wir|unser\w*)\b", re.I)


def record(conversation: Conversation, answer: Answer) -> None:
    """Store the exchange. The rules have read it already, so this takes no time."""
    if not conversation.is_on or conversation.book.settings.dry_run:
        return
    asked, changes = conversation.message, conversation.book.store.memory_changes
    is_secret = conversation.said.intent == "forget"  # It names what it wants gone.
    drafts = [] if asked.id or is_secret else conversation.drafts()
    drafts = [*drafts, *_tool_drafts(conversation, answer)]
    if is_secret or not conversation.is_attended:
        changes.hear([(replace(asked, text=""), drafts)] if is_secret or drafts else [])
        return
    text = storable(without_markers(answer.answer))[:LONGEST_REPLY]
    reply = replace(asked, time=time.time(), text=text, is_reply=True, id=0)
    if asked.id:
        changes.add(asked, drafts)
    changes.hear([*([] if asked.id else [(asked, drafts)]), (reply, [])])
    if drafts:
        kept = conversation.book.store.memories.of_message(conversation.scope, asked.id)
        conversation.trace.note("reflect", recalled=[Entry.of(each).recalled(kind=each.kind) for each in kept])


def reflect_later(
    conversation: Conversation, answer: Answer, budget: Budget, background: Background | None, quirks: "Quirks | None"
) -> None:
    """Within the answer's budget and trace. ``answer.usage`` rises when it is done.

    With no background, a worker does it.
    """
    book = conversation.book
    wants_model = book.settings.model != "none" and _may_tell(conversation)
    wants_vectors = conversation.said.intent == "other" and conversation.said.claims and book.models.names("embedder")
    if not (conversation.is_on and conversation.message.id and (wants_model or wants_vectors)):
        return
    arguments = {"trace": conversation.trace.id, "limits": asdict(budget.left())}
    job = book.store.jobs.put(conversation.scope, REFLECT_JOB, arguments, TAKE_OVER_SECONDS if background else 0)

    def work() -> None:
        # The job stays queued, and says what is wrong if it fails again. RuntimeError: Python is shutting down.
        with suppress(TedderError, RuntimeError):
            reflect(book, conversation.trace.id, budget, quirks)
            answer.usage = Usage.of(budget.spent)
            book.store.jobs.withdraw(job)

    if background:
        background.start(conversation.scope.owner, work)


def reflect(book: MemoryBook, trace_id: str, budget: Budget, quirks: "Quirks | None" = None) -> None:
    """Safe to repeat. A model that fails or is over budget leaves the rules' memories as they are."""
    asked = [each for each in book.store.messages.of_traces(book.scope, [trace_id]) if not each.is_reply]
    stored = book.store.traces.get(book.scope, trace_id)
    if not (asked and stored):
        return
    said = read_utterance(asked[0].text, book.scope.user)
    if said.intent == "other":  # A statement's are embedded as it is noted.
        book.keeper.embed_some(book.store.memories.of_message(book.scope, asked[0].id))
    may_tell = said.claims or ("?" not in asked[0].text and detect_language(asked[0].text, ENGLISH) != ENGLISH)
    is_worth_its_time = may_tell or not book.settings.has_built_in_model
    if book.settings.model != "none" and is_worth_its_time:
        from tedder.assistant.model_reflection import reflect_with_model

        more = Trace("", trace_id, stored.time)
        try:
            reflect_with_model(book, asked[0], budget, more, quirks)
        except (ModelError, OverBudgetError) as error:
            more.note("reflect", skipped=str(error))
        finally:
            more.note("usage", **asdict(Usage.of(budget.spent)))
            book.store.traces.extend(book.scope, more)


def _may_tell(conversation: Conversation) -> bool:
    """A model is not paid to look at small talk, at a bare question, or at a request that a tool has met."""
    if any(step["name"] == "route" for step in conversation.trace.steps):
        return False
    if conversation.said.intent != "other":
        return conversation.said.intent in ("statement", "remember")
    text = Quoting.of(conversation.message.text, conversation.scope.user).without_pasted()
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    telling = (each for each in sentences if "?" not in each and ASKING.isdisjoint(each.lower().split()))
    return bool(conversation.said.claims) or any(map(_OF_ONESELF.search, telling))


def _tool_drafts(conversation: Conversation, answer: Answer) -> list[Draft]:
    calls = [
        (step["tool"], step["arguments"], step.get("error"))
        for step in conversation.trace.steps
        if step["name"] == "tool"
    ]
    if not calls and answer.query:
        calls = [(answer.tool, answer.query, None)]
    if (
        calls and Quoting.of(conversation.message.text, conversation.scope.user).has_pasted
    ):  # The arguments may come from there.
        calls = [(tool, LEFT_OUT, error) for tool, _, error in calls]
    return [_tool_draft(conversation.message, *call) for call in calls if call[2] or call[0] not in RECALLING_TOOLS]


def _tool_draft(message: Message, tool: str, arguments: str, error: str | None) -> Draft:
    name, outcome = storable(tool)[:60], f"failed: {error[:LONGEST_DETAIL]}" if error else "worked"
    text = storable(f"{name} {arguments[:LONGEST_DETAIL]} {outcome}")
    return draft("error" if error else "tool", text, message.user, tool_slot(name))
