"""Feed Tedder's parsers mutated input, and report each place that crashes, is slow or takes too much memory.

python benchmarks/fuzz.py [SECONDS] [SEED] [--only TARGET ...] [--keep FOLDER]

The samples are the texts in the tests, and the example files. SECONDS is CPU time, shared evenly by the targets.
An input depends only on the seed, the target, its number and the samples. It needs the development extras, and POSIX.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import ast
import bz2
import faulthandler
import gzip
import io
import json
import lzma
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from tedder import Tedder, TedderError
from tedder.core.settings import Settings
from tedder.documents import read_document
from tedder.evals.judge.local import LocalJudge
from tedder.evals.suites.suite import Suite
from tedder.jobs.times.parser import read_when, split_when
from tedder.knowledge.splitter import split
from tedder.message.claims.paraphrase import retold
from tedder.message.claims.questions import wanted_slots
from tedder.message.claims.utterances import read_utterance
from tedder.message.message import parse
from tedder.models.local import ROLES, LocalModels
from tedder.query.planner.plans import plan
from tedder.tables.field_types import make_field
from tedder.tables.finders.document import find_tables
from tedder.tables.storage import packed_tables
from tedder.tools.arithmetic.calculator import calculate
from tedder.tools.router.rules import route

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "tests/tables")]
NO_MODELS = dict.fromkeys(ROLES, "none")
ZONE = ZoneInfo("Europe/Vienna")
NOW = datetime(2027, 1, 31, 10, 20, tzinfo=ZONE)
SLOW_SECONDS = 2
"""Of CPU, for one input of at most LONGEST characters."""
LONGEST = 60_000
MOST_MEMORY = 3_000_000_000
ODD = [
    *" \t\n\r\0\f.,;:-_=*#|/\\\"'`()[]{}<>&%$@+^!?~019aZ",
    *"²½٣①İßǅﬁ€…–’\u0301\u00a0\u200b\u2028\u202e\ufeff\U0001f600字",
    *("", "\n\n", ". ", ", ", "1,", "1.", "1 ", "a ", "A ", "a:", "a=", "- ", "{{", "}}", "and ", "not ", "the "),
    *("&#0;", "&#xD800;", "\\ud800", "null", "true", "NaN", "inf", "[]", "{}"),
]
NUMBERS = [
    *"0 00 -1 13 24 29 31 32 60 61 99 366 0000 0001 9999 10000 1048577 2147483648 1e308 1e999 1e-999 0.0 ² ٣".split(),
    *("9" * 19, "9" * 400, "9" * 5000, "0." + "0" * 400 + "1"),
]


class TooSlow(BaseException):
    """Not an Exception, which the readers would catch."""


@cache
def texts(*tests: str) -> list[str]:
    """The string literals of these test files."""
    nodes = (
        n for each in tests for file in ROOT.glob(f"tests/{each}.py") for n in ast.walk(ast.parse(file.read_bytes()))
    )
    found = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return sorted({text for text in found if len(text) > 3 and not text.isidentifier()})


def mutated(chance: Random, text: str, others: list[str], longest: int = LONGEST) -> str:
    """A few changes. One input in eight also repeats a piece up to the longest size, which shows quadratic time."""
    parts = re.findall(r"\d+|[^\W\d]+|.", text, re.S) or [""]
    for _ in range(chance.choice((0, 1, 1, 2, 3, 6))):
        at, kind = chance.randrange(len(parts)), chance.randrange(7)
        if kind == 0:
            parts[at : at + chance.randint(1, 6)] = [""]
        elif kind == 1:
            parts[at] += chance.choice(ODD)
        elif kind == 2:
            parts[chance.choice([n for n, part in enumerate(parts) if part.isdigit()] or [at])] = chance.choice(NUMBERS)
        elif kind == 3:
            parts[at] = chance.choice(chance.choice(others).split() or ODD)
        elif kind == 4:
            parts[at] += " " + (other := chance.choice(others))[chance.randrange(len(other)) * chance.randrange(2) :]
        elif kind == 5:
            parts[at] = chance.choice(parts + ODD)
        else:
            parts = [*map({parts[at]: chance.choice(ODD + NUMBERS[:-3])}.get, parts, parts)]
    if chance.random() < 1 / 8:
        at = chance.randrange(len(parts))
        piece = "".join(parts[at : at + chance.choice((1, 1, 2, 3, 5, 12))]) if chance.randrange(2) else None
        piece = piece or chance.choice(ODD) or " "
        parts.insert(at, piece * ((longest - sum(map(len, parts))) // len(piece)))
    return "".join(parts)[:longest]


def phrase(chance: Random, *tests: str, longest: int = 4000) -> str:
    return mutated(chance, chance.choice(texts(*tests)), texts(*tests), longest)


@cache
def files() -> dict[str, bytes]:
    import prose_corpora
    from documents import samples

    found = {file.name: file.read_bytes() for file in sorted((ROOT / "examples").iterdir())}
    cell = '<table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="3"/>'
    row = f'<table:table-row table:number-rows-repeated="2">{cell}<table:table-cell><text:p>Hay<text:s text:c="2"/>'
    spaces = (f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    sheet = f'<table:table table:name="S">{row}</text:p></table:table-cell></table:table-row></table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    content = f"<office:document-content {' '.join(spaces)}>{body}</office:document-content>"
    found["a.ods"] = samples.zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})
    found["a.pptx"] = samples.slides_file("Hay is dry")
    found |= {file.stem: lzma.decompress(file.read_bytes()) for file in sorted(ROOT.glob("tests/fixtures/office/*"))}
    found["a.zip"] = samples.zipped(
        {"a/b.xml": "<a><b c='1'><d>Hay</d></b><b c='2'/></a>", "c.rtf": r"{\rtf1 Hay\par}"}
    )
    found["a.epub"] = samples.book({"a": "<h1>Hay</h1><p>Dry.</p>", "b": "<table><tr><td colspan='2'>1</table>"})
    for number, layout in enumerate(prose_corpora.LAYOUTS):
        maker = (prose_corpora.flights, prose_corpora.shop, prose_corpora.runs)[number % 3]
        found[f"{layout}.txt"] = prose_corpora.corpus(maker, 40, layout).text.encode()
    return found


def document_input(chance: Random) -> tuple[str, bytes]:
    others = texts("documents/test_*", "tables/test_[djkl]*", "test_passages")
    if chance.randrange(3):
        text = chance.choice(others)
        if chance.randrange(2):  # Like lines with other numbers make tables and logs.
            line = mutated(chance, text, others, 400)
            text = "\n".join(re.sub(r"\d", lambda _: str(chance.randrange(3)), line) for _ in range(25))
        kinds = "html eml" if "<" in text else "json jsonl log" if "{" in text else "txt md csv log ini eml mbox"
        encoding = chance.choice(["utf-8"] * 12 + ["utf-16", "utf-32-be", "cp1252", "shift_jis"])
        return f"a.{chance.choice(kinds.split())}", mutated(chance, text, others).encode(encoding, "replace")
    name, data = chance.choice(list(files().items()))
    if data.startswith(b"PK") and chance.randrange(8):
        return name, _mutated_archive(chance, data, others)
    if name.endswith(".pdf"):
        return name, _pdf(chance, others) if chance.randrange(4) else _mutated_bytes(chance, data, others)
    return name, _mutated_bytes(chance, data, others)


def compressed_input(chance: Random) -> tuple[str, bytes]:
    name, data = document_input(chance)
    ending, module = chance.choice([("gz", gzip), ("bz2", bz2), ("xz", lzma)])
    packed = module.compress(data)
    return f"{name}.{ending}", _mutated_bytes(chance, packed, ["\0"]) if chance.randrange(4) else packed


def _mutated_bytes(chance: Random, data: bytes, others: list[str]) -> bytes:
    return mutated(chance, data.decode("latin-1"), others).encode("latin-1", "replace")


def _mutated_archive(chance: Random, data: bytes, others: list[str]) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(made := io.BytesIO(), "w") as new:
        names = [each.filename for each in old.infolist() if each.file_size < 100_000]
        names = [name for name in names if not re.search("theme|Layout|Master|thumb|font|custom|printer", name)]
        chosen = chance.choice(names + [name for name in names if re.search(r"(document|content|\d)\.xml$", name)] * 5)
        for name in names:
            new.writestr(name, _mutated_bytes(chance, old.read(name), others) if name == chosen else old.read(name))
    return made.getvalue()


def _pdf(chance: Random, others: list[str]) -> bytes:
    """A sound file with an odd layout, since damage mostly stops at the PDF library."""
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(made := io.BytesIO(), pagesize=chance.choice([(595, 842)] * 5 + [(1, 1), (1e5, 3)]), invariant=1)
    for _ in range(chance.randint(1, 4)):
        columns, step = chance.choice((1, 2, 5, 20)), chance.choice((0, 0.1, 6, 12, 12, 30))
        for n in range(chance.choice((1, 8, 60, 300))):
            canvas.setFont(
                chance.choice(("Helvetica", "Helvetica-Bold")), chance.choice([10] * 30 + [0, 0.01, 18, 900])
            )
            canvas.rotate(chance.choice([0] * 200 + [90, 45, 180]))
            text = chance.choice((str(n), chance.choice(ODD), chance.choice(others)[: 100 // columns]))
            canvas.drawString(40 + n % columns * 500 / columns, 800 - n // columns * step, text)
        canvas.showPage()
    canvas.save()
    return made.getvalue()


def read_and_find_tables(name: str, data: bytes) -> None:
    try:
        document = read_document(data, name)
    except TedderError as error:
        # A reader's own slip is told to the user as a corrupt file.
        cause = error.__cause__
        if (
            cause
            and "while parsing it" in str(error)
            and "/tedder/" in traceback.extract_tb(cause.__traceback__)[-1][0]
        ):
            raise cause from None
        raise
    for passage in split(document, name):
        passage.text.encode()
    packed_tables(document, name, "en")


def read_time(text: str) -> None:
    for part in (split_when(text, NOW)[0], text):
        with suppress(TedderError):
            when = read_when(part, NOW)
            when.describe(ZONE)
            when.next_after(NOW, ZONE)


def read_message(text: str) -> None:
    read_utterance(text, "ada", ["Tedder"])
    wanted_slots(text[:4000], "ada")
    retold(text, "ada", "bob")


def suite_input(chance: Random) -> tuple[str, bytes]:
    others = texts("evals/test_suites")
    text = chance.choice(others) if chance.randrange(2) else (ROOT / "evals/bakery.yaml").read_text()
    text = text.replace("documents: ../examples", "").replace("customers.csv", "[{name: Al, deliveries: 1}]")
    ending = "jsonl" if text.startswith("{") else "yaml" if ": " in text else "csv"
    return f"suite.{ending}", mutated(chance, text, others).encode("utf-8", "replace")


def history_input(chance: Random) -> tuple[str, bytes]:
    fields = {"id": chance.randrange(10**9), "user": "ada", "channel": "general", "time": "2025-03-01T09:30:00Z"}
    fields |= {"text": phrase(chance, "memory/test_*", longest=50_000)}
    fields |= {"origin": "x", "kind": "task", "due": "2025-04-01", "replaced_by": 2} if chance.randrange(2) else {}
    line = json.dumps(fields)
    return "history.jsonl", (mutated(chance, line, [line]) if chance.randrange(2) else line).encode("utf-8", "replace")


def targets(folder: Path) -> dict[str, tuple[Callable[[Random], tuple], Callable]]:
    """For each name, what makes the arguments and what is called with them."""
    from test_questions import HIRES

    def saved(name: str, data: bytes) -> Path:
        (path := folder / name).write_bytes(data)
        return path

    def use(question: str) -> None:
        tedder.as_user("ada", channel=f"c{next(turns) // 40}").ask(question)

    tedder, turns = Tedder(folder / "home", user="ada", **NO_MODELS), iter(range(10**9))
    tedder.add(saved("hires.csv", HIRES.encode()), ROOT / "examples")
    hires = find_tables(read_document(HIRES.encode(), "hires.csv"), "hires.csv")
    judge = LocalJudge(LocalModels(Settings.load(**NO_MODELS)))
    judged, asked = "evals/test_local_judge", ("tools/test_[rst]*", "memory/test_*", "test_*answers")
    return {
        "documents": (document_input, read_and_find_tables),
        "compressed": (compressed_input, read_and_find_tables),
        "values": (
            lambda c: ([phrase(c, "tables/test_values", longest=LONGEST) for _ in range(c.choice((1, 2, 5)))],),
            lambda cells: make_field("date or amount", cells * 2),
        ),
        "planner": (
            lambda c: (phrase(c, "tables/test_questions"),),
            lambda question: plan(parse(question, date.today()).tokens, hires, lambda: None),
        ),
        "times": (lambda c: (phrase(c, "tools/test_timing"),), read_time),
        "messages": (lambda c: (phrase(c, "memory/test_language", longest=50_000),), read_message),
        "router": (lambda c: (phrase(c, "tools/test_routing"),), lambda text: route(text, NOW)),
        "calculator": (lambda c: (phrase(c, "tools/test_arithmetic"),), calculate),
        "suites": (suite_input, lambda *file: Suite.read(saved(*file))),
        "history": (history_input, lambda *file: tedder.memory.import_history(saved(*file))),
        "judge": (lambda c: (phrase(c, judged), [phrase(c, judged)], phrase(c, judged, longest=LONGEST)), judge.judge),
        "turns": (lambda c: (phrase(c, *asked),), use),
    }


def fault_of(call: Callable, arguments: tuple) -> tuple[str, str] | None:
    """The kind and place of a fault, and its details."""
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            call(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TedderError:
        pass
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f"{f.filename.rpartition('/tedder/')[2]}:{f.lineno}" for f in frames if "/tedder/" in f.filename]
        return f"{type(error).__name__} at {own[-1] if own else 'the fuzzer'}", f"{error!s:.100} {own[-2:-5:-1]}"
    return None


def brief(arguments: tuple) -> str:
    return re.sub(r"(.{1,40}?)\1{20,}", lambda run: f"<{run[1]} x{len(run[0]) // len(run[1])}>", repr(arguments))[:300]


def _too_slow(*_: object) -> None:
    raise TooSlow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seconds", type=float, nargs="?", default=60)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--only", nargs="+", metavar="TARGET")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Write each fault's arguments there, as a literal")
    options = parser.parse_args()
    faulthandler.enable()
    warnings.simplefilter("error", RuntimeWarning)  # numpy's would reach the terminal.
    signal.signal(signal.SIGVTALRM, _too_slow)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    faults: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        known = targets(Path(folder))
        if unknown := set(options.only or ()) - set(known):
            parser.error(f"There is no target {unknown.pop()}. There are {', '.join(known)}.")
        for name in (chosen := options.only or list(known)):
            (make, call), number, end = known[name], 0, time.process_time() + options.seconds / len(chosen)
            while time.process_time() < end:
                arguments = make(Random(f"{options.seed} {name} {(number := number + 1)}"))
                if not (fault := fault_of(call, arguments)):
                    continue
                faults[fault[0]] += 1
                if faults[fault[0]] == 1:
                    print(f"{name}-{options.seed}-{number}: {fault[0]}: {fault[1]}\n    {brief(arguments)}", flush=True)
                    if options.keep:
                        options.keep.mkdir(parents=True, exist_ok=True)
                        (options.keep / f"{name}-{options.seed}-{number}").write_text(ascii(arguments))
            print(f"{name}: {number:,} inputs", flush=True)
    print(f"{faults.total()} faults in {len(faults)} places")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
