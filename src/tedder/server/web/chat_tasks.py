"""What the chat has the answering processes do."""

import re
from dataclasses import asdict, replace

from pydantic_core import to_jsonable_python

from tedder.answers.talk import FORGET_REQUEST
from tedder.app import Tedder
from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.message.history import EXCHANGES_KEPT
from tedder.server import tasks
from tedder.server.web import choices
from tedder.server.web import tasks as web_tasks
from tedder.server.web.labels import NUMBERED, relabelled
from tedder.server.web.tasks import Json
from tedder.store.chats import Chats
from tedder.store.exchanges import Exchanges, trace_prefix
from tedder.store.own_suites import keep_case, own_suite

ANSWERED, FAILED = "answered", "failed"


def chats_of(tedder: Tedder) -> Chats:
    return Chats(tedder.objects.database, tedder.scope)


def answer(tedder: Tedder, on_draft: tasks.OnDraft, chat: str, exchange: Json, unread: int) -> Json:
    """Answer an exchange after those before it, and store the reply. ``unread`` files are still being read."""
    chats, name = chats_of(tedder), exchange["id"]
    earlier = (each for each in chats.exchanges(chat, EXCHANGES_KEPT, name) if each["trace"] and each["shown"])
    history = [(each["shown"]["understood"] or each["question"], each["text"], each["trace"]) for each in earlier]
    within = choices.as_within(tedder, exchange["within"])
    tedder.trace_prefix = trace_prefix(name)
    try:
        reply = tasks.ask(tedder, on_draft, tasks.Asking(exchange["question"], history, streams=True, within=within))
        if unread and not within and reply.answer.tool in ("search", "query"):
            files = "1 file was" if unread == 1 else f"{unread:,} files were"
            reply.answer.notes.append(f"{files} still being read, and left out of this answer.")
        shown = _shown(tedder, reply)
        if reply.api_call.is_secret:
            chats.finish(chat, name, _without_secret(reply.answer))
            chats.database.wipe_log()
        else:
            outcome = {"status": ANSWERED, "text": reply.answer.answer, "shown": shown}
            chats.finish(chat, name, outcome, reply.answer.trace)
        return shown
    finally:
        if not chats.exchange(chat, name):
            clear(tedder, [name])


def clear(tedder: Tedder, names: list[str]) -> None:
    """The traces and messages of exchanges that were deleted."""
    exchanges = Exchanges(tedder.objects.database)
    exchanges.clear(exchanges.of_work(names))


def mark(tedder: Tedder, _: object, trace: str, correction: str, is_unanswerable: bool) -> None:
    """With neither a correction nor ``is_unanswerable``, the answer was right."""
    from tedder.evals.api import Evals

    settings = replace(tedder.settings, user=tedder.scope.user)
    with Evals(channel=tedder.scope.channel, **settings.as_arguments()) as evals:
        try:
            made = evals.add_case(trace, expected=[correction] if correction else (), unanswerable=is_unanswerable)
        except UsageError as error:  # Its own words name flags.
            why = "What that answer rested on has changed or gone since. Ask again, and mark the new answer."
            raise UsageError(why) from error
    keep_case(own_suite(settings.home, tedder.scope), made.cases[0].to_json())


def _shown(tedder: Tedder, reply: tasks.Reply) -> Json:
    answer = reply.answer
    if answer.query and NUMBERED.search(answer.answer):
        labels = web_tasks.labels(tedder, None, answer.trace)
        answer.answer, answer.query = relabelled(answer.answer, labels), relabelled(answer.query, labels)
        answer.doubts = [relabelled(each, labels) for each in answer.doubts]
    shown = asdict(answer) | {"cited": reply.cited, "is_secret": reply.api_call.is_secret}
    return dict(to_jsonable_python(shown, inf_nan_mode="null"))


def _without_secret(answer: Answer) -> Json:
    """A request to forget and its reply both name what was to go."""
    tally = re.findall(r"\(Cleared: [a-z\d, ]+\.\)", answer.answer)[-1:]
    text = " ".join(["Forgotten.", *tally]) if tally else "Nothing was forgotten."
    return {"status": ANSWERED, "question": FORGET_REQUEST, "text": text, "shown": None, "is_secret": True}
