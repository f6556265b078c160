"""Speed, memory and size, each beside a peer in the same run. Linux and macOS.

python benchmarks/run.py FOLDER QUESTIONS.jsonl

FOLDER holds the files to add. Each line of QUESTIONS has a `question`, and may have `in`.
"""

import json
import os
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEAVY = {"numpy", "onnx", "onnxruntime", "tokenizers", "huggingface_hub", "sqlalchemy", "sqlite3", "httpx2", "http"}
BARE_PDFIUM = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).rglob("*.pdf"):
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""


def report(what: str, ours: float, unit: str, peer: str, theirs: float, limit: float | None = None) -> None:
    verdict = "" if limit is None else f"  [limit {limit:g}: {'holds' if ours <= limit else 'EXCEEDED'}]"
    print(f"{what}: {ours:.4g} {unit}; {peer}: {theirs:.4g} {unit}; ratio {ours / theirs:.2f}{verdict}", flush=True)


def cpu_seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def process(*arguments: object) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one Python process."""
    child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{arguments} failed")
    return usage.ru_utime + usage.ru_stime, peak_megabytes(usage)


def peak_megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def start_up() -> None:
    ours, bare = (min(process(*call)[0] for _ in range(5)) for call in (["-m", "tedder", "--help"], ["-c", "pass"]))
    report("tedder --help", ours, "CPU s", "bare Python", bare)
    log = subprocess.run([sys.executable, "-X", "importtime", "-m", "tedder", "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.stderr.splitlines()}
    print("Model, database or HTTP libraries that it imports:", ", ".join(imported & HEAVY) or "none")


def whole_processes(folder: Path, questions: Path) -> None:
    peer_seconds, peer_peak = process("-c", BARE_PDFIUM, folder)
    seconds, peak = process("-m", "tedder", "add", folder)
    report("add", seconds, "CPU s", "PDFium's raw text", peer_seconds)
    peak = max(peak, process("-m", "tedder", "ask", "--batch", questions)[1])
    report("Peak memory of add and ask", peak, "MB", "PDFium's raw text", peer_peak, 1500)


def warm_questions(questions: list[dict[str, str]]) -> None:
    """The peer is the usual pipeline on the same models: rerank 20 whole passages, and read the best 3."""
    from tedder import Tedder
    from tedder.models.local import LocalModels

    with Tedder() as tedder:
        models = LocalModels(tedder.settings)
        reranker, reader = models.reranker(), models.reader()
        assert reranker and reader, models.notes()
        tedder.ask(questions[0]["question"])
        ours, theirs = [], []
        for line in questions:
            question, within = line["question"], line.get("in", ())
            ours.append(cpu_seconds(tedder.ask, question, within=within))
            texts = [match.text for match in tedder.search(question, 20, within=within)]
            theirs.append(cpu_seconds(reranker.score, question, texts) + cpu_seconds(reader.read, question, texts[:3]))
    for label, summary in (("median", statistics.median), ("slowest", max)):
        report(f"Warm question, {label}", summary(ours), "CPU s", "plain rerank and read", summary(theirs), 2)


def lexical_search(questions: list[dict[str, str]]) -> None:
    from tedder.core.scope import Scope
    from tedder.core.settings import Settings
    from tedder.search.lexical import LexicalIndex, best_numbers
    from tedder.search.question import meaningful_words
    from tedder.store.source import Selection
    from tedder.store.store import Store
    from tedder.text.terms import stem

    settings = Settings.load()
    peer = sqlite3.connect(":memory:")
    peer.execute("create virtual table t using fts5(x, tokenize=porter)")
    with Store(settings.home).snapshot(Scope(settings.user), Selection()) as snapshot:
        texts = [(passage.text,) for generation in snapshot.sources for passage in snapshot.all_passages(generation)]
        peer.executemany("insert into t values (?)", texts)

        def ours(words: list[str]) -> None:
            index, terms = LexicalIndex(snapshot), [stem(word, "en") for word in words]
            index.fetch(terms)
            best_numbers(index.scores([{term: index.rarity(index.frequency(term))} for term in terms]), 60)

        def theirs(words: list[str]) -> None:
            query = " OR ".join(f'"{word}"' for word in words)
            peer.execute("select rowid from t where t match ? order by rank limit 60", [query]).fetchall()

        asked = [list(set(meaningful_words(line["question"], "en"))) for line in questions]
        times = [1000 * statistics.median(cpu_seconds(rank, words) for words in asked) for rank in (ours, theirs)]
    report(f"BM25 over {len(texts):,} passages, median", times[0], "CPU ms", "SQLite FTS5", times[1])


def install_size(scratch: Path) -> None:
    sizes = []
    for name, requirement in (("ours", str(ROOT)), ("peer", "onnxruntime")):
        venv.create(scratch / name, with_pip=True)
        subprocess.run([scratch / name / "bin/pip", "install", requirement], check=True, capture_output=True)
        sizes.append(sum(path.lstat().st_size for path in (scratch / name).rglob("*")) / 1e6)
    report("Base install, whole environment", sizes[0], "MB", "onnxruntime alone", sizes[1], 450)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder, file = map(Path, sys.argv[1:])
    questions = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TEDDER_HOME"] = str(Path(scratch, "home"))
        start_up()
        whole_processes(folder, file)
        warm_questions(questions)
        lexical_search(questions)
        install_size(Path(scratch))


if __name__ == "__main__":
    main()
