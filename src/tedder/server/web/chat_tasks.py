"""The chat's work that blocks: in the answering processes, or in a thread."""

import re
from dataclasses import replace

from tedder.answers.talk import FORGET_REQUEST
from tedder.app import Tedder
from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.message.history import EXCHANGES_KEPT
from tedder.server import tasks
from tedder.server.web import choices
from tedder.server.web.tasks import Json
from tedder.store.chats import Chats
from tedder.store.exchanges import Exchanges, trace_prefix
from tedder.store.own_suites import keep_case, own_suite

ANSWERED, FAILED = "answered", "failed"


def chats_of(tedder: Tedder) -> Chats:
    return Chats(tedder.objects.database, tedder.scope)


def ask(tedder: Tedder, on_draft: tasks.OnDraft, chat: str, exchange: Json) -> tasks.Reply:
    """With the exchanges before it as its history."""
    earlier = (each for each in chats_of(tedder).exchanges(chat, EXCHANGES_KEPT, exchange["id"]) if each.get("shown"))
    history = [(each["shown"]["understood"] or each["question"], each["text"], each["trace"]) for each in earlier]
    within = choices.as_within(tedder, exchange["within"])
    tedder.trace_prefix = trace_prefix(exchange["id"])
    return tasks.ask(tedder, on_draft, tasks.Asking(exchange["question"], history, streams=True, within=within))


def finish(tedder: Tedder, chat: str, name: str, outcome: Json, trace: str | None = None) -> None:
    """An exchange that was deleted while it was being answered leaves nothing behind."""
    chats = chats_of(tedder)
    chats.finish(chat, name, outcome, trace)
    if not chats.exchange(chat, name):
        clear(tedder, [name])
    elif outcome.get("is_secret"):
        chats.database.wipe_log()


def outcome_of(reply: tasks.Reply, shown: Json) -> tuple[Json, str | None]:
    """What is stored of a reply, and the trace that it is tied to."""
    if reply.api_call.is_secret:
        return _without_secret(reply.answer), None
    return {"status": ANSWERED, "text": reply.answer.answer, "shown": shown}, reply.answer.trace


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


def _without_secret(answer: Answer) -> Json:
    """A request to forget and its reply both name what was to go."""
    tally = re.findall(r"\(Cleared: [a-z\d, ]+\.\)", answer.answer)[-1:]
    text = " ".join(["Forgotten.", *tally]) if tally else "Nothing was forgotten."
    return {"status": ANSWERED, "question": FORGET_REQUEST, "text": text, "shown": None, "is_secret": True}
