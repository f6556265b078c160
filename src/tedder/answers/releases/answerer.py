"""The answerer for the latest version, what a release changed and when, and which one brought a thing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing, final
from tedder.answers.choices import asking_back, names_of
from tedder.answers.context import Context
from tedder.answers.releases.changelog import Changelog, Entry, changelogs
from tedder.answers.releases.notes import Item, items_of, matching, notes_of
from tedder.answers.releases.origin import origin
from tedder.answers.releases.request import Request, request_in
from tedder.answers.sections.excerpts import LONG, Excerpt, reply_of
from tedder.core.answer import Answer, Choice
from tedder.message.message import Message
from tedder.search.lexical import LexicalIndex
from tedder.text.terms import stem
from tedder.text.versions import Release, padded

NAME = "releases"
MOST_SHOWN = 5
EVERYWHERE = 0.1
"""A word in this share of all passages names the project itself."""


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if not context.snapshot.sources or context.candidates or not (request := request_in(message.question)):
        return
    index = LexicalIndex(context.snapshot)
    if not (logs := changelogs(index)):
        return
    context.trace.note(NAME, kind=request.kind, releases=sum(len(each.entries) for each in logs))
    if request.kind == "origin":
        yield from origin(message, context)
        return
    logs, request = _meant(logs, request, message, index)
    if request.words and request.kind in ("latest", "date"):
        return  # Such as the latest version of something else.
    if len(logs) > 1:
        choices = [_choice(each, message, context) for each in logs[:MOST_SHOWN]]
        yield final(NAME, asking_back("Which project do you mean?", choices))
    elif answer := _answer(logs[0], request, message.page):
        yield Candidate(NAME, answer, {}, standing=Standing.FINAL)


def _choice(log: Changelog, message: Message, context: Context) -> Choice:
    within = names_of(dict.fromkeys(each.hit.source.location for each in log.entries), context.snapshot)
    return Choice(f"{log.title}, now at {log.latest.release.name}", message.question, within)


def _meant(
    logs: list[Changelog], request: Request, message: Message, index: LexicalIndex
) -> tuple[list[Changelog], Request]:
    """The projects that may be meant, and the request without their names."""
    named = [each for each in logs if each.names & set(request.words) - set.intersection(*(it.names for it in logs))]
    holding = [each for each in named or logs if request.releases and _series(each, request.releases[0])]
    logs = holding or named or logs
    said = " ".join(turn.text for turn in message.subject).casefold()
    logs = [each for each in logs if each.title.casefold() in said] or logs
    rare = (it for it in request.words if index.frequency(stem(it, "en")) < EVERYWHERE * index.size or _is_a_kind(it))
    return logs, replace(
        request, words=[it for it in rare if _is_a_kind(it) or not any(it in log.names for log in logs)]
    )


def _is_a_kind(word: str) -> bool:
    return bool(re.match("fix|bug|add|feature|break|remov|deprecat|secur", word))


def _answer(log: Changelog, request: Request, page: int) -> Answer | None:
    asked = [_series(log, each) for each in request.releases] + [[log.latest]] * request.is_of_the_latest
    lacking = next((it for it, found in zip(request.releases, asked, strict=False) if not found), None)
    if lacking and request.kind != "range":
        return None if request.words and not any(map(_is_a_kind, request.words)) else _no_such(log, lacking)
    if request.kind == "range":
        return _changes(_between(log, request), request, page)
    entry = asked[0][0]
    if request.kind == "latest":
        dated = entry.date()
        text = f"{entry.release.name}{f', released {dated[0]}' if dated else ''} [1]"
        return Answer(text, entry.release.name, resource=entry.hit.source.location, citations=[entry.citation])
    if request.kind == "date":
        if not (dated := entry.date()):
            text = f"The notes of {entry.release.name} give no date. [1]"
            return Answer(text, status="not_found", citations=[entry.citation])
        text = f"{entry.release.name} was released on {dated[0]}. [1]"
        return Answer(text, dated[0], resource=dated[1].source, citations=[dated[1]])
    return _changes(asked[0] if request.words else asked[0][:1], request, page)


def _series(log: Changelog, release: Release) -> list[Entry]:
    """That release; for 1.2, also the 1.2.x after it."""
    if not release.is_final:
        return [each for each in log.entries if each.release.name.lower() == release.name.lower()]
    found = [each for each in log.entries if padded(each.release.version)[: len(release.version)] == release.version]
    return [each for each in found if each.release.is_final] or found


def _between(log: Changelog, request: Request) -> list[Entry]:
    """After the one, up to and with the other, the newest first."""
    ends = [padded(each.version) for each in request.releases[:2]]
    low, high = sorted([*ends, padded(log.latest.release.version)][:2])
    return [it for it in reversed(log.entries) if low < padded(it.release.version) <= high and it.release.is_final]


def _changes(entries: list[Entry], request: Request, page: int) -> Answer | None:
    found = [(each, matching(each, request.words) if request.words else items_of(each)) for each in entries]
    if not (found := [(entry, items) for entry, items in found if items]):
        if entries and all(map(_is_a_kind, request.words)):
            text = f"The notes of {entries[0].release.name} list no such change. [1]"
            return Answer(text, status="not_found", citations=[entries[0].citation])
        return None
    # Of many releases, those that open a series have the weightiest changes.
    opening = [pair for pair in found if len(found) > MOST_SHOWN and not padded(pair[0].release.version)[2]]
    shown = (opening or found)[:MOST_SHOWN]
    excerpts = [notes_of(entry, items, LONG // len(shown)) for entry, items in shown]
    if len(found) > 1:
        excerpts[0] = _with_rest(excerpts, [item for pair in found if pair not in shown for item in pair[1]])
    answer = reply_of(excerpts, page=page)
    if len(found) > len(shown) and not page:
        names = [entry.release.name for entry, _ in found]
        answer.answer = f"There are {len(names)} releases, from {names[0]} to {names[-1]}.\n\n{answer.answer}"
    return answer


def _with_rest(excerpts: list[Excerpt], others: list[Item]) -> Excerpt:
    """The first, so that to go on from it leads through all that was left out."""
    rest = [piece for each in excerpts[1:] for piece in each.pieces[each.end :]]
    return replace(excerpts[0], pieces=[*excerpts[0].pieces, *rest, *(piece for item in others for piece in item)])


def _no_such(log: Changelog, release: Release) -> Answer:
    earlier = [each for each in log.entries if padded(each.release.version) < padded(release.version)]
    nearest = earlier[-1] if earlier else log.entries[0]
    which = "latest" if nearest is log.entries[-1] else "closest"
    doubt = f"the files have no notes on {release.name}"
    text = f"I could not find that: {doubt}. The {which} release in them is {nearest.release.name}. [1]"
    return Answer(text, status="not_found", citations=[nearest.citation], doubts=[doubt])
