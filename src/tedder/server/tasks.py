"""What the server has its answering processes do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from tedder.app import Tedder
from tedder.app.uploads import shown_name
from tedder.core.answer import Answer
from tedder.core.errors import without_paths
from tedder.memory.echoes import Echoes
from tedder.search.results import Match
from tedder.store.exchanges import Exchanges, trace_prefix
from tedder.store.source import UPLOAD, Source, file_name, is_url
from tedder.tools.api_call import ApiCall

OnDraft = Callable[[str], None]


@dataclass
class Asking:
    question: str
    history: Sequence[tuple[str, str, str]] = ()
    """Each is a question, its answer, and its trace if that is known."""
    api_call: ApiCall = field(default_factory=ApiCall)
    settings: dict[str, Any] = field(default_factory=dict)
    streams: bool = False
    work: tuple[str, str, str] | None = None
    """The kind, id and parent of the stored response or run that asks."""
    within: Sequence[str] = ()


@dataclass
class Reply:
    """Sources are named as a caller may know them: by file name or URL, and never by a path on the server."""

    answer: Answer
    api_call: ApiCall
    cited: list[str]
    """The file id of each citation."""
    retrieved: list[tuple[str, Match]]


def ask(tedder: Tedder, on_draft: OnDraft, asking: Asking) -> Reply:
    tedder.settings = tedder.settings.changed(**asking.settings)
    api_call, host = asking.api_call, tedder.as_user(tedder.scope.host.user, tedder.scope.channel)
    if asking.work:
        tedder.trace_prefix = trace_prefix(asking.work[1])
    try:
        answer = tedder.ask(
            asking.question,
            within=asking.within,
            history=asking.history,
            on_text=on_draft if asking.streams else None,
            api_call=api_call,
        )
    finally:
        if asking.work and not host.objects.get(*asking.work):  # It was deleted meanwhile.
            exchanges = Exchanges(host.objects.database)
            exchanges.erase(exchanges.of_work([asking.work[1]]), Echoes)
    if tedder.scope.is_guest and not (api_call.calls or api_call.is_secret):  # A guest can be reached in no other way.
        answer.answer = "\n\n".join([answer.answer, *(without_paths(str(each)) for each in tedder.schedule.news())])
    places = {each.source for each in answer.citations}
    sources = host.files_at(found) if (found := places | {each.source for each in api_call.retrieved}) else []
    ids = _file_ids(sources)
    cited = [ids.get(each.source, each.source) for each in answer.citations]
    retrieved, api_call.retrieved = _named(api_call.retrieved, ids), []
    told = replace(
        answer, resource=answer.resource and _name(answer.resource), notes=list(map(without_paths, answer.notes))
    )
    names = {each.location: shown_name(each, host.objects) for each in sources if each.location in places}
    told.citations = [replace(it, source=names.get(it.source) or _name(it.source)) for it in answer.citations]
    return Reply(told, api_call, cited, retrieved)


def search(
    tedder: Tedder, _: OnDraft, queries: Sequence[str], count: int, sources: frozenset[int] | None
) -> list[tuple[str, Match]]:
    """The best first, each with its file id."""
    found = [match for query in queries for match in tedder.search(query, count, sources=sources)]
    distinct = {
        (each.source, each.page, each.line, each.text): each for each in sorted(found, key=lambda each: each.score)
    }
    best = sorted(distinct.values(), key=lambda each: -each.score)[:count]
    return _named(best, _file_ids(tedder.files_at(each.source for each in best)))


def query(tedder: Tedder, _: OnDraft, statement: str, limit: int) -> dict[str, Any]:
    if not statement:
        tables = [
            {"table": each.id, "rows": each.rows, "columns": [field.column for field in each.fields]}
            for each in tedder.tables()
        ]
        return {"tables": tables}
    rows = tedder.sql(statement, limit=limit)
    return {"columns": rows.columns, "rows": without_locations(rows.rows, tedder), "notes": rows.notes}


def without_locations(value: Any, tedder: Tedder) -> Any:
    """With each source's path, and each folder that holds one, cut to its name."""
    paths = {each.location for each in tedder.files() if not is_url(each.location)}
    paths |= {str(PurePath(each).parent) for each in paths}

    def cut(part: Any) -> Any:
        if isinstance(part, dict):
            return {cut(name): cut(each) for name, each in part.items()}
        if isinstance(part, list | tuple):
            return list(map(cut, part))
        return file_name(part) if isinstance(part, str) and part in paths else part

    return cut(value)


def memory(tedder: Tedder, _: OnDraft, action: str, text: str, memory_id: int, count: int) -> dict[str, Any]:
    book = tedder.memory
    if action == "forget":
        return {"forgotten": book.forget(memory_id)._asdict()}
    actions = {
        "search": lambda: book.search(text, count),
        "list": lambda: book.list(count),
        "remember": lambda: book.remember(text),
        "correct": lambda: [book.correct(memory_id, text)],
    }
    return {"memories": [vars(each) for each in actions[action]()]}


def file_id(source: Source) -> str:
    """An upload's own id, or one made up for a source that came another way."""
    return source.root.removeprefix(UPLOAD) if source.is_upload else f"source-{source.id}"


def _file_ids(sources: Sequence[Source]) -> dict[str, str]:
    return {each.location: file_id(each) for each in sources}


def _named(matches: Sequence[Match], ids: dict[str, str]) -> list[tuple[str, Match]]:
    return [(ids.get(each.source, each.source), replace(each, source=_name(each.source))) for each in matches]


def _name(source: str) -> str:
    return source if is_url(source) else file_name(source)
