"""The answerer for a follow-up that cannot be resolved, which no other may take as if it stood alone."""

from collections.abc import Iterator

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.core.answer import Answer
from tedder.message.follow_ups.refinements import refinement_in
from tedder.message.message import Message

POINTING = ("those", "these", "them")


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    word = (message.dangling or "").lower()
    # Of one file about a team's season, "they" are that team.
    may_be_the_subject = len(context.snapshot.sources) == 1 and not message.history and word not in POINTING
    may_be_the_subject &= not refinement_in(message.asked)
    if message.dangling and not context.candidates and not may_be_the_subject:
        # After talk of a text, a search can go by the conversation's subject. No count can.
        is_about_text = message.history and not (message.form.amount or refinement_in(message.asked))
        standing = Standing.FALLBACK if is_about_text else Standing.FINAL
        yield Candidate("references", unresolved(message.dangling, bool(message.history)), standing=standing)


def unresolved(words: str, has_history: bool) -> Answer:
    doubt = f'I cannot tell what "{words}" refers to'
    reason = " in what was asked before" if has_history else ", since nothing was asked before"
    return Answer(f"{doubt}{reason}. Ask the whole question.", status="ambiguous", tool=None, doubts=[doubt])
