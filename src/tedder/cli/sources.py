"""Commands that change or list the sources."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tedder.cli.options import Channel, Collection, Home, Json, Tagged, User, Within, open_tedder
from tedder.cli.output import SOME_FAILED, counted, say, say_indented, say_json, say_table, short, warn

if TYPE_CHECKING:
    from tedder.knowledge.sync import Problem, SyncReport
    from tedder.store.source import Source

commands = typer.Typer()

PROBLEMS_LISTED = 5
SKIPPED_LISTED = 30

Names = Annotated[list[str] | None, Argument(metavar="NAME...", help="Paths, folders, URLs or file names.")]
_FIELDS = "collection owner state reason format language title passages embedded tags warnings updated".split()


@commands.command()
def add(
    places: Annotated[list[str], Argument(metavar="PATH-OR-URL...")],
    collection: Annotated[str | None, Option("--collection", "-c", metavar="NAME", help="Put them here.")] = None,
    tags: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Give them this tag.")] = None,
    private: Annotated[bool, Option("--private", help="Keep them from the rest of the team.")] = False,
    share: Annotated[bool, Option("--share", help="Give the team what is private or a channel's.")] = False,
    crawl: Annotated[bool, Option("--crawl", help="Follow a URL's links within its path.")] = False,
    max_pages: Annotated[int | None, Option(metavar="N", min=1, help="Pages in a crawl. Default: 100.")] = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Add files, folders and URLs, or sync them again."""
    with open_tedder(home, user, channel, max_pages=max_pages) as tedder:
        try:
            report = tedder.add(
                places, collection=collection, tags=tags or (), private=private, share=share, crawl=crawl
            )
        except KeyboardInterrupt:
            warn("Stopped. What was stored is kept; run the same command to go on.")
            raise
    warn(*report.notes)
    (say_json if as_json else _say_report)(report)
    if report.failed:
        raise typer.Exit(SOME_FAILED)


@commands.command()
def files(
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the sources, their state and how much is embedded."""
    with open_tedder(home, user, channel) as tedder:
        _say_sources(tedder.files(within=within or (), tags=tags or (), collection=collection), as_json)


@commands.command()
def collections(user: User = None, channel: Channel = None, home: Home = None, as_json: Json = False) -> None:
    """List the collections."""
    with open_tedder(home, user, channel) as tedder:
        sizes = Counter((source.collection, source.owner) for source in tedder.files())
    rows = [(*key, size) for key, size in sorted(sizes.items())]
    if as_json:
        say_json({"collections": [dict(zip(("name", "owner", "sources"), row, strict=True)) for row in rows]})
    else:
        say_table(("collection", "owner", "sources"), rows)


@commands.command()
def remove(
    names: Names = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Forget sources, or a whole collection. The files stay."""
    with open_tedder(home, user, channel) as tedder:
        removed = tedder.remove(names or (), collection=collection)
    if as_json:
        say_json({"removed": removed})
    else:
        say(f"Removed {short(removed[0]) if len(removed) == 1 else counted(len(removed), 'source')}.")


@commands.command()
def tag(
    name: Annotated[str, Argument(metavar="NAME", help="A path, folder, URL or file name.")],
    tags: Annotated[list[str], Argument(metavar="TAG...")],
    take_away: Annotated[bool, Option("--remove", help="Take these tags away.")] = False,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Tag sources. Tags help a search, and --tag filters by them."""
    with open_tedder(home, user, channel) as tedder:
        gained, lost = ([], tags) if take_away else (tags, [])
        _say_sources(tedder.tag(name, add=gained, remove=lost, collection=collection), as_json)


@commands.command()
def show(
    name: Annotated[str, Argument(metavar="NAME", help="A file, or the name of a stored source.")],
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Preview how a file is split into passages."""
    with open_tedder(home, user, channel) as tedder:
        preview = tedder.show(name)
    headings = [[title.text for title in passage.headings] for passage in preview.passages]
    if as_json:
        passages = [
            {"page": passage.page, "line": passage.line, "headings": titles, "text": passage.text}
            for passage, titles in zip(preview.passages, headings, strict=True)
        ]
        say_json(vars(preview) | {"passages": passages})
        return
    say(f"{short(preview.source)}: {preview.format}, {preview.language}, {counted(len(headings), 'passage')}")
    warn(*preview.warnings)
    for passage, titles in zip(preview.passages, headings, strict=True):
        say("\n" + "  ".join(filter(None, [passage.where(preview.format), " > ".join(titles)])), fg="cyan")
        say_indented(f"{passage.header}\n{passage.body}")


@commands.command()
def embed(
    within: Within = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Finish indexing by meaning. Stop it at any time; it resumes."""
    with open_tedder(home, user, channel) as tedder:
        done = tedder.embed(within=within or (), collection=collection)
    if as_json:
        say_json({"embedded": done})
    else:
        say(f"Embedded {counted(done, 'passage')}." if done else "Nothing is left to embed.")


def _say_report(report: "SyncReport") -> None:
    for visit in report.urls:
        if visit.outcome != "failed":
            say(f"{visit.outcome:10}{visit.url}" + (f" ({visit.reason})" if visit.reason else ""))
    for skipped in report.skipped[:SKIPPED_LISTED]:
        say(f"{'skipped':10}{short(skipped.source)}: {skipped.reason}", fg="yellow")
    if len(report.skipped) > SKIPPED_LISTED:
        say(f"{'skipped':10}{len(report.skipped) - SKIPPED_LISTED:,} more; --json lists them", fg="yellow")
    for label, problems in (("warning", report.warnings), ("failed", report.failed)):
        for line in _problem_lines(problems):
            say(f"{label:10}{line}", fg="yellow")
    summary = ", ".join(f"{number:,} {outcome}" for outcome, number in report.counts().items() if number)
    if summary or not (report.skipped or report.notes):
        say(f"{summary}." if summary else "No files found. Hidden files and those in .gitignore are skipped.")


def _problem_lines(problems: "Sequence[Problem]") -> Iterator[str]:
    """A cause that many files share is said once, so that it does not bury the others."""
    by_reason: dict[str, list[str]] = {}
    for problem in problems:
        by_reason.setdefault(problem.reason, []).append(short(problem.source))
    for reason, names in by_reason.items():
        if len(names) > PROBLEMS_LISTED:
            yield f"{names[0]} and {len(names) - 1:,} more (`tedder files` lists them): {reason}"
        else:
            yield from (f"{name}: {reason}" for name in names)


def _say_sources(sources: list["Source"], as_json: bool) -> None:
    if as_json:
        say_json({"sources": [_describe(source) for source in sources]})
        return
    if not sources:
        say("No sources. Add some with `tedder add PATH`.")
        return
    rows = [
        (
            s.id,
            short(s.location),
            s.state,
            s.passages,
            f"{100 * s.embedded // max(1, s.passages)}%",
            s.collection,
            ", ".join(s.tags),
        )
        for s in sources
    ]
    say_table(("id", "source", "state", "passages", "embedded", "collection", "tags"), rows)
    for source in sources:
        for problem in filter(None, [source.reason, *source.warnings]):
            say(f"{short(source.location)}: {problem}", fg="yellow")


def _describe(source: "Source") -> dict[str, Any]:
    return {"source": source.location, "id": source.id} | {name: getattr(source, name) for name in _FIELDS}
