"""The answerer that takes a definition, and the way in which another answerer comes to use those kept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing, final
from tedder.answers.context import Context
from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.knowledge.rights import require_right
from tedder.message.claims.claim import Utterance
from tedder.message.definitions import DEFINED, definition_in
from tedder.message.message import Message
from tedder.query.definitions import TABLES_TRIED, definitions_of, understood, with_definitions
from tedder.store.source import Selection
from tedder.tables.annotations import Definition, adding, term_words
from tedder.tables.table import Field
from tedder.text.word_forms import name_words

Answerer = Callable[[Message, Context], Iterable[Candidate]]


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    """A guest, a job or a request that keeps nothing cannot change what others are told."""
    conversation, request, stated = context.conversation, context.request, definition_in(message.text)
    may_keep = conversation.is_attended and request.api_call.is_kept and not request.settings.dry_run
    if not (stated and may_keep) or conversation.scope.is_guest or request.has_functions:
        return
    try:
        found = understood(stated, conversation.scope.user, context.snapshot, context.services.catalog, message.today)
    except UsageError as error:
        has_tables = any(each.tables for each in context.snapshot.sources.values())
        context.notes += [str(error)] if message.text.lower().startswith("define") and has_tables else []
        return
    new, conversation.said = found.definition, Utterance("other")
    sources = conversation.book.store.sources
    try:
        require_right(request.is_admin, found.locations, sources.find(conversation.scope, Selection()))
    except UsageError as error:
        yield final("definitions", Answer(str(error), status="not_found", tool="definition"))
        return
    lines = [f"{DEFINED} {_said(new)}", f"It is kept with {new.table}, for whoever sees that table."]
    olds = (each for each in definitions_of(context.snapshot) if each.subject == new.subject)
    lines += [f"That replaces: {each.meaning}." for each in olds if each.meaning != new.meaning]
    sources.change_renames(conversation.scope, found.locations, adding(new))
    context.trace.note("define", term=new.term, meaning=new.meaning, words=found.words)
    yield final("definitions", Answer("\n".join(lines), tool="definition"))


def defined(answerer: Answerer) -> Answerer:
    """The same answerer, given the question with its defined terms spelt out."""

    def propose_defined(message: Message, context: Context) -> Iterable[Candidate]:
        question, used = with_definitions(message.question, definitions_of(context.snapshot))
        if not used or _names_a_field(used, message, context):
            return answerer(message, context)
        context.trace.note("definitions", question=question)
        candidates = list(answerer(replace(message, question=question), context))
        for each in candidates:
            told = "".join(f"\nAs defined, {_said(it)}" for it in used)
            each.answer.answer += told if each.answer.answer else ""
            each.understood += told if each.understood else ""
        if any(each.standing >= Standing.COUNTED for each in candidates):
            return candidates
        return _elsewhere(used, answerer(message, context), context) or candidates

    return propose_defined


def _said(definition: Definition) -> str:
    return f'"{definition.term}" means {definition.meaning}.'


def _names_a_field(used: list[Definition], message: Message, context: Context) -> bool:
    """ "Revenue target" is a field of its own, and no target of what revenue is defined as."""
    asked = f" {' '.join(term_words(message.question))} "
    tables = context.services.catalog.candidates(context.snapshot, message.question, TABLES_TRIED)
    names = (term_words(" ".join(name_words(field.name))) for table in tables for field in table.fields)
    return any(f" {' '.join(name)} " in asked and set(it.subject) < set(name) for name in names for it in used)


def _elsewhere(used: list[Definition], candidates: Iterable[Candidate], context: Context) -> list[Candidate]:
    """The exact answers of tables that have the word in a sense of their own."""
    catalog, snapshot, names = context.services.catalog, context.snapshot, {each.table for each in used}

    def is_apart(location: str) -> bool:
        views = (catalog.view_of(snapshot, each) for each in catalog.tables_of(snapshot, location))
        return all(view.name not in names and _has_field(view.base.fields, used) for view in views)

    return [each for each in candidates if each.standing == Standing.FINAL and is_apart(each.answer.resource or "")]


def _has_field(fields: list[Field], used: list[Definition]) -> bool:
    return any(set(it.subject) <= set(term_words(" ".join(name_words(each.name)))) for each in fields for it in used)
