"""From an empty home to the first answer on a long PDF, and how much of the evidence is then found."""

import json
import re
import statistics
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import install
import pypdfium2
import retrievers
from processes import HERE, empty_folder, tedder
from retrievers import Chunk, Retriever
from tables import Verdict, figure, show

BAR = 4
PAGES, QUICK_PAGES = 150, 30
TOP, CHARACTERS = 5, 4000
PEERS = [
    Retriever(
        "LangChain + Chroma, 1,000 characters, overlap 200, 32 bits",
        "langchain",
        {"size": 1000, "overlap": 200, "bits": 32},
    ),
    Retriever("LangChain + Chroma, 1,000 characters", "langchain", {"size": 1000, "overlap": 0}),
    Retriever("LangChain + Chroma, 500 characters, overlap 100", "langchain", {"size": 500, "overlap": 100}),
    Retriever("LlamaIndex, default chunks, 32 bits", "llamaindex", {"size": 1024, "overlap": 200, "bits": 32}),
    Retriever("LlamaIndex, 200 tokens", "llamaindex", {"size": 200, "overlap": 0}),
    Retriever("bm25s, 1,000 characters", "lexical", {"engine": "bm25s", "size": 1000}),
    Retriever("tantivy, 1,000 characters", "lexical", {"engine": "tantivy", "size": 1000}),
]


@dataclass(frozen=True)
class Question:
    text: str
    pages: set[int]
    evidence: str
    """Its letters and digits alone, since each reader spaces and hyphenates in its own way. It may be empty."""

    def is_in_top(self, chunks: list[Chunk]) -> bool:
        return any(page in self.pages for page, _ in chunks[:TOP])

    def is_in_first_text(self, chunks: list[Chunk]) -> bool:
        left = CHARACTERS
        for page, text in chunks:
            if left > 0 and page in self.pages and self.evidence in _letters(text[:left]):
                return True
            left -= len(text)
        return False


def prepare(options: Namespace) -> None:
    retrievers.prepare(PEERS)
    if not options.pdf:
        install.policy_manual()


def measure(options: Namespace) -> list[Verdict]:
    file = options.pdf or _cut(install.policy_manual(), QUICK_PAGES if options.quick else PAGES)
    pages = [_letters(page.get_textpage().get_text_range()) for page in pypdfium2.PdfDocument(file)]
    questions = _questions(options.questions or HERE / "policy_questions.jsonl", file, pages)
    asked = [question.text for question in questions]
    results: dict[str, tuple[float, int, int]] = {}

    def row(name: str, seconds: float, found: list[list[Chunk]]) -> list[object]:
        pairs = list(zip(questions, found, strict=True))
        top, early = (sum(check(*pair) for pair in pairs) for check in (Question.is_in_top, Question.is_in_first_text))
        results[name] = seconds, top, early
        return [name, figure(seconds), figure(seconds / results["Tedder"][0]), top, early]

    def rows() -> Iterator[list[object]]:
        # The time depends on the question, so each round starts with another.
        firsts = asked[:: max(1, len(asked) // 5)][: 1 if options.quick else 5]
        homes = {question: empty_folder() for question in firsts}
        seconds = statistics.median(tedder(home, "ask", question, file).seconds for question, home in homes.items())
        given = retrievers.replies(homes[asked[0]], asked, "search", "-k", 30)
        yield row("Tedder", seconds, [[(hit["page"], hit["text"]) for hit in reply["passages"]] for reply in given])
        for peer in PEERS:
            yield row(peer.name, *peer.retrieve(file, asked))

    retrievers.warm_up(PEERS)
    work = f"Empty home to first answer, a PDF of {len(pages)} pages"
    recalls = [f"Page in the top {TOP}, of {len(asked)}", f"Evidence in {CHARACTERS:,} characters, of {len(asked)}"]
    show(work, ["", "Seconds", "Times Tedder's", *recalls], rows())
    return _verdicts(work, recalls, results["Tedder"], {peer.name: results[peer.name] for peer in PEERS if peer.embeds})


def _verdicts(
    work: str, recalls: list[str], ours: tuple[float, int, int], theirs: dict[str, tuple[float, int, int]]
) -> list[Verdict]:
    name = min(theirs, key=theirs.__getitem__)
    ratio, peer = theirs[name][0] / ours[0], f"{name}: {figure(theirs[name][0])} s"
    verdicts = [Verdict(work, f"{figure(ours[0])} s", peer, f"{ratio:.1f} times as fast", f"{BAR} times", ratio >= BAR)]
    for column, recall in enumerate(recalls, 1):
        best, name = max((figures[column], name) for name, figures in theirs.items())
        verdicts.append(Verdict(recall, str(ours[column]), f"{name}: {best}", "", "No fewer", ours[column] >= best))
    return verdicts


def _cut(whole: Path, pages: int) -> Path:
    document = pypdfium2.PdfDocument(whole)
    while len(document) > pages:
        document.del_page(pages)
    document.save(file := Path("manual.pdf"))
    return file


def _questions(lines: Path, file: Path, pages: list[str]) -> list[Question]:
    """Those that are about this file, and whose evidence is in it."""
    questions = []
    for line in map(json.loads, filter(str.strip, lines.read_text(encoding="utf-8").split("\n"))):
        evidence = _letters(line.get("evidence", ""))
        holders = line.get("pages") or [number for number, page in enumerate(pages, 1) if evidence and evidence in page]
        if holders and line.get("in", file.name) == file.name:
            questions.append(Question(line["question"], set(holders), evidence))
    if not questions:
        sys.exit(f"No question in {lines} has `pages`, or `evidence` that is in {file.name}.")
    return questions


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
