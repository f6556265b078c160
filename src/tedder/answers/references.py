"""The answerer for a follow-up that cannot be resolved, which no other may take as if it stood alone."""

from collections.abc import Iterator

from tedder.answers.candidate import Candidate, final
from tedder.answers.context import Context
from tedder.core.answer import Answer
from tedder.message.message import Message

POINTING = ("those", "these", "them")


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    word = (message.dangling or "").lower()
    # Of one file about a team's season, "they" are that team.
    may_be_the_subject = len(context.snapshot.sources) == 1 and not message.history and word not in POINTING
    if message.dangling and not context.candidates and not may_be_the_subject:
        yield final("references", unresolved(message.dangling, bool(message.history)))


def unresolved(words: str, has_history: bool) -> Answer:
    doubt = f'I cannot tell what "{words}" refers to'
    reason = " in what was asked before" if has_history else ", since nothing was asked before"
    return Answer(f"{doubt}{reason}. Ask the whole question.", status="ambiguous", tool=None, doubts=[doubt])
