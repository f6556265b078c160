"""From an empty home to the first answer, on the diary of `tedder eval diary`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import retrievers
from processes import empty_folder, middle, tedder
from retrievers import Retriever
from tables import Verdict, figure, show

from tedder.evals.experiments.diary import Diary

BAR = 15
TOP = 3
PEERS = [
    Retriever(
        "LangChain + Chroma, 800 characters, overlap 300, 32 bits",
        "langchain",
        {"size": 800, "overlap": 300, "bits": 32},
    ),
    Retriever("LangChain + Chroma, 800 characters", "langchain", {"size": 800, "overlap": 0}),
    Retriever("LangChain + Chroma, an entry a chunk", "langchain"),
    Retriever("LlamaIndex, an entry a chunk", "llamaindex"),
    Retriever("LlamaIndex, default chunks, 32 bits", "llamaindex", {"size": 1024, "overlap": 200, "bits": 32}),
    Retriever("bm25s, an entry a chunk", "lexical", {"engine": "bm25s"}),
    Retriever("tantivy, an entry a chunk", "lexical", {"engine": "tantivy"}),
]
REWORDED = [
    "When was the astronomer ill?",
    "When did the astronomer go hiking?",
    "When did a flood shut the workplace?",
]
"""Model-written, for the three rare events in their order."""

Asked = dict[str, str]
"""Questions, with their answers."""


def prepare(_: Namespace) -> None:
    retrievers.prepare(PEERS)


def questions(diary: Diary, kind: int) -> Asked:
    return {question: answer for each, _, question, answer in diary.questions() if each == kind}


def measure(options: Namespace) -> list[Verdict]:
    diary, file = Diary(300 if options.quick else 10_000, seed=0), Path("diary.md")
    file.write_text(diary.text("inline"))
    events, asteroids, counts = (questions(diary, kind) for kind in (1, 2, 3))
    groups = [asteroids, events, dict(zip(REWORDED, events.values(), strict=True))]
    asked = asteroids | events | groups[-1]
    ours: list[float] = []
    theirs: dict[str, float] = {}

    def tallies(right: list[bool]) -> list[str]:
        passed = {question for question, is_right in zip(asked, right, strict=True) if is_right}
        return [f"{len(passed & group.keys())} of {len(group)}" for group in groups]

    def rows() -> Iterator[list[object]]:
        for kind, group in (("an asteroid", asteroids), ("a rare event", events), ("a count", counts)):
            question, answer = next(iter(group.items()))
            homes = [empty_folder() for _ in range(1 if options.quick else 5)]
            first = middle(tedder(home, "ask", question, file, "--json") for home in homes)
            ours.append(first.seconds)
            others = ["", "", ""]
            if group is asteroids:
                given = retrievers.replies(homes[0], list(asked), "ask")
                others = tallies([_is_right(*pair) for pair in zip(given, asked.values(), strict=True)])
            outcome = "Right" if _is_right(json.loads(first.output), answer) else "Wrong"
            yield [f"Tedder, asked for {kind}", figure(first.seconds), "", outcome, *others]
        for peer in PEERS:
            seconds, found = peer.retrieve(file, list(asked))
            theirs.update({peer.name: seconds} if peer.embeds else {})
            pairs = zip(found, asked.values(), strict=True)
            right = [any(day in text for _, text in chunks[:TOP]) for chunks, day in pairs]
            outcome = "Retrieved" if right[0] else "Missed"
            yield [peer.name, figure(seconds), figure(seconds / max(ours)), outcome, *tallies(right)]

    retrievers.warm_up(PEERS)
    work = f"Empty home to first answer, {diary.entries:,} diary entries"
    header = ["", "Seconds", "Times Tedder's slowest", "First answer", "Asteroids", "Rare events", "Reworded"]
    show(work, header, rows())
    name = min(theirs, key=theirs.__getitem__)
    ratio = theirs[name] / max(ours)
    peer = f"{name}: {figure(theirs[name])} s"
    return [Verdict(work, f"{figure(max(ours))} s", peer, f"{ratio:.1f} times as fast", f"{BAR} times", ratio >= BAR)]


def _is_right(reply: dict, answer: str) -> bool:
    return str(reply["value"]) == answer
