"""Reading one web page as a tool. Nothing of it is stored but the trace."""

from tedder.core.answer import Answer
from tedder.core.errors import UnreadableError, UsageError
from tedder.store.passage import Passage
from tedder.store.source import file_name
from tedder.text.matches import content_stems
from tedder.tools.caller import Caller
from tedder.tools.files import PART_CHARACTERS, quoting
from tedder.tools.tool import tool

RERANKED = 12
MOST_QUOTED = 3


@tool(cue=r"https?://|\bwww\.|\b(?:web|website|site|url|link|online)\b", changes=True)
def read_page(caller: Caller, url: str, question: str = "") -> Answer:
    """Read a web page: its start, or the passages that bear on a question."""
    from tedder.documents import read_document
    from tedder.jobs.outbound import Outbound
    from tedder.knowledge.files import limits_of
    from tedder.knowledge.splitter import split

    try:
        page = Outbound(caller.settings).get(url.strip())
        name = file_name(page.url.partition("?")[0])
        passages = list(
            split(read_document(page.data, name, limits_of(caller.settings), media_type=page.media_type), name)
        )
    except UnreadableError as error:
        raise UsageError(f"Cannot read that page. {error}") from error
    chosen, size = list[tuple[str, Passage]](), 0
    for passage in _bearing_on(question, passages, caller) if content_stems(question) else passages:
        if (size := size + len(passage.body)) > PART_CHARACTERS and chosen:
            break
        chosen.append((page.url, passage))
    return quoting(chosen) if chosen else Answer("I could not find that on the page.", status="not_found")


def _bearing_on(question: str, passages: list[Passage], caller: Caller) -> list[Passage]:
    wanted = content_stems(question)
    shared = [(len(wanted & content_stems(each.text)), each) for each in passages]
    best = [each for count, each in sorted(shared, key=lambda pair: -pair[0])[:RERANKED] if count]
    if best and (reranker := caller.memory.models.reranker()):
        scores = reranker.score(question, [each.text for each in best])
        best = [each for _, each in sorted(zip(scores, best, strict=True), key=lambda pair: -pair[0])]
    return best[:MOST_QUOTED]
