"""The tools that read the files: search, query and fetch."""

from tedder.answers.counts import computed
from tedder.core import advice
from tedder.core.answer import Answer, Citation
from tedder.core.errors import UsageError
from tedder.message.message import parse
from tedder.search.question import checked_question
from tedder.store.passage import Passage
from tedder.store.source import Selection, Source
from tedder.tools.caller import Caller
from tedder.tools.tool import tool

NEVER = "(?!)"
"""The cue of a tool that a model has in another form, which adds to its numbered evidence."""
PART_CHARACTERS = 3000
SOURCES_LISTED = 20


@tool(cue=NEVER)
def search(caller: Caller, query: str, count: int = 5) -> Answer:
    """Find the passages of the files that best match."""
    found = caller.context.search(checked_question(query), min(max(count, 1), 40))
    hits = found.hits[: max(count, 1)]
    found.record(dict.fromkeys(hits, "used"), "dropped: ranked too low")
    return quoting([(hit.source.location, hit.passage) for hit in hits]) if hits else _nothing("No passage matches.")


@tool(cue=NEVER)
def query(caller: Caller, question: str) -> Answer:
    """Count, add up, group or rank over every row of a table in the files."""
    message = parse(checked_question(question), caller.context.today)
    return computed(message, caller.context) or _nothing("No table in the files can answer that.")


@tool(cue=r"\b(?:source|fetch|open|whole|full|entire|beginning)\b|\w\.[a-z]{2,4}\b")
def fetch(caller: Caller, source: str = "", part: int = 1) -> Answer:
    """Read a source from its start, by its id or its file name, a part at a time. With none, list them."""
    sources = list(caller.context.snapshot.sources.values())
    if not source.strip():
        return _listing(sources)
    found = _source(sources, source.strip())
    parts: list[list[Passage]] = [[]]
    size = 0
    for passage in caller.context.snapshot.all_passages(found.generation or 0):
        if parts[-1] and size + len(passage.body) > PART_CHARACTERS:
            parts, size = [*parts, []], 0
        parts[-1].append(passage)
        size += len(passage.body)
    if not 1 <= part <= len(parts):
        raise UsageError(f"{found.name} has parts 1 to {len(parts)}. Ask for one of those.")
    answer = quoting([(found.location, passage) for passage in parts[part - 1]])
    answer.answer = f"Source {found.id}, {found.name}, part {part} of {len(parts)}:\n{answer.answer}"
    return answer


def quoting(passages: list[tuple[str, Passage]]) -> Answer:
    citations = [Citation(source, each.page, each.line, each.body) for source, each in passages]
    text = "\n".join(f"{each.quote} [{number}]" for number, each in enumerate(citations, 1))
    return Answer(text, resource=citations[0].source if citations else None, citations=citations)


def _listing(sources: list[Source]) -> Answer:
    if not sources:
        return _nothing(f"There are no files yet. {advice.ADD_SOME}")
    names = sorted((each.name for each in sources), key=str.casefold)
    lines = ["The files:", *(f"- {name}" for name in names[:SOURCES_LISTED])]
    if len(names) > SOURCES_LISTED:
        lines += ["", f"There are {len(names):,} in all. {advice.SEE_SOURCES}"]
    return Answer("\n".join(lines), [*names])


def _source(sources: list[Source], name: str) -> Source:
    found = [each for each in sources if str(each.id) == name] or (Selection([name]).pick(sources) if name else [])
    if len({each.location for each in found}) == 1:
        return found[0]
    known = ", ".join(f"{each.id} ({each.name})" for each in (found or sources)[:SOURCES_LISTED]) or "none yet"
    raise UsageError(f"{'Several sources are' if found else 'No source is'} {name[:100]!r}. Give an id: {known}.")


def _nothing(text: str) -> Answer:
    return Answer(text, status="not_found")
