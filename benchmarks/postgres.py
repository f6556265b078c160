"""Two one-core workers beside one, the index of vectors beside HNSW, and the unit costs in docs/postgres.md. Linux.

python .ci/with_postgres.py python benchmarks/postgres.py [workers] [index] [costs]

The database runs on the same cores as everything else. The prose is Python's own reference manual.
"""

import io
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from postgres_server import as_superuser, new_database, run

from tedder import Tedder
from tedder.core.scope import Scope
from tedder.evals.experiments.diary import Diary
from tedder.knowledge.library import PART_PASSAGES
from tedder.store.source import Selection

SERVER = os.environ.get("POSTGRES_TEST_URL") or sys.exit(__doc__)
SENTENCES = [
    each for each in re.split(r"(?<=\.) ", " ".join(" ".join(topics.values()).split())) if 40 < len(each) < 300
]
UPLOADS, PASSAGES_AN_UPLOAD = 40, 60
FILES, PASSAGES_A_FILE = 1000, 500
ENTRIES = 20_000
QUESTIONS = [
    "What happens when a generator is closed?",
    "How are decorators evaluated?",
    "When is the finally clause executed?",
    "What does the nonlocal statement do?",
    "Which method is called to hash an object?",
]
RARE = {
    "A stray dog wandered into the dome and ate my supper.": "When did an animal steal food?",
    "My brother got married and I danced until dawn.": "Which day was the wedding?",
    "The bank refused my loan for a second mortgage.": "When was credit denied?",
    "I baked rye bread and burnt the crust.": "When did cooking go wrong?",
    "The dentist pulled two of my molars.": "When were teeth removed?",
    "Our football side lost the cup final on penalties.": "When was the soccer match?",
    "I began to learn the cello from a neighbour.": "When did music lessons start?",
    "The train to Leeds was cancelled by a strike.": "When was rail travel disrupted?",
    "I voted in the election for mayor.": "When did they go to the polls?",
    "A burglar broke the lock and took my bicycle.": "When was there a theft?",
    "I planted tulips and roses along the fence.": "When was gardening done?",
    "My daughter passed her final school exams.": "When did the child graduate?",
    "I was sick with a fever and stayed in bed.": "When was the writer ill?",
    "A pipe burst and flooded the office.": "When was there water damage?",
    "I read a long novel about whaling.": "When was a book enjoyed?",
    "The tailor measured me for a wool suit.": "When were clothes ordered?",
    "I filed my tax return at last.": "When was the revenue paperwork sent?",
    "We went swimming at the seaside.": "When was the beach trip?",
    "I sat on a jury in a fraud trial.": "When did they attend court?",
    "The car had a flat tyre on the hill.": "When did the vehicle break down?",
}


def prose(passages: int, seed: int) -> str:
    chance = random.Random(seed)
    return "".join(f"## Note {n}\n\n{' '.join(chance.choices(SENTENCES, k=4))}\n\n" for n in range(passages))


def workers(folder: Path) -> None:
    """Uploads are parsed, indexed and embedded by workers that are each held to one core."""
    cores, seconds = sorted(os.sched_getaffinity(0)), {1: [], 2: []}
    for count in (1, 2, 2, 1):
        with Tedder(folder, database_url=(url := new_database(SERVER))) as tedder:
            for n in range(UPLOADS):
                queue_upload(tedder, f"notes {n}.md", prose(PASSAGES_AN_UPLOAD, n).encode())
            variables, start = os.environ | {"TEDDER_DATABASE_URL": url}, time.perf_counter()
            log = subprocess.DEVNULL
            command = [sys.executable, "-m", "tedder", "worker", "--once"]
            started = [
                subprocess.Popen(["taskset", "-c", str(core), *command], env=variables, stdout=log, stderr=log)
                for core in cores[:count]
            ]
            assert [each.wait() for each in started] == [0] * count
            seconds[count].append(time.perf_counter() - start)
            sources = tedder.files()
        assert len(sources) == UPLOADS and all(each.embedded == each.passages <= PART_PASSAGES for each in sources)
    passages, (one, two) = sum(each.passages for each in sources), map(statistics.mean, seconds.values())
    size = sum(each.characters for each in sources) / passages
    print(f"{passages:,} passages of {size:.0f} characters: one worker {one:.1f} s, two {two:.1f} s")
    print(f"Ratio {one / two:.2f} [bar 1.6]; {1000 * one / passages:.1f} ms of one core a passage", flush=True)


def queue_upload(tedder: Tedder, name: str, data: bytes) -> None:
    """As the server does when a file is attached to a vector store."""
    objects, link = tedder.objects, {"id": name, "object": "vector_store.file", "status": "in_progress"}
    objects.add({"id": name, "object": "file", "bytes": objects.write_bytes(name, io.BytesIO(data))})
    objects.add(link | {"_location": f"upload:/vs/{name}"}, parent="vs")
    tedder.queue("index upload", {"store": "vs", "file": name})


def index(folder: Path) -> None:
    """Real vectors of a diary of like entries, and questions about the few unlike ones in other words."""
    diary, chance = Diary(ENTRIES, 1), random.Random(1)
    entry = "I observed an asteroid that was {} in size and {} in colour. It was made of {} and shaped like a {}."
    texts = [entry.format(*diary.asteroid(day)) for day in range(ENTRIES)]
    places = dict(zip(chance.sample(range(ENTRIES), len(RARE)), RARE, strict=True))
    (file := folder / "diary.md").write_text(
        "".join(f"# {n}\n\n{places.get(n, text)}\n\n" for n, text in enumerate(texts))
    )
    with Tedder(folder, database_url=(url := new_database(SERVER))) as tedder:
        tedder.add(file)
        tedder.embed()
        graph = "CREATE INDEX ON vectors USING hnsw ((vector::halfvec(384)) halfvec_ip_ops)"
        print(f"HNSW takes {1000 * timed(lambda: run(url, graph)) / ENTRIES:.2f} ms a vector to build")
        found = {"every vector": 0, "signs": 0, "HNSW": 0}
        with tedder._store.snapshot(Scope(tedder.settings.user), Selection()) as snapshot:
            for place, text in places.items():
                question = tedder._models.vectors([RARE[text]], "en")[0].tolist()
                query = f"SELECT position FROM vectors ORDER BY {{}} <#> '{question}' LIMIT 10"
                cosines = snapshot.nearest(snapshot.sources, question, 10, [])
                found["signs"] += place in [position for _, position in cosines]
                found["every vector"] += (place,) in run(url, query.format("vector"))
                broadest = ("SET hnsw.ef_search = 1000", "SET enable_seqscan = off")
                found["HNSW"] += (place,) in run(url, *broadest, query.format("vector::halfvec(384)"))
    print(f"Of {len(RARE)} rare entries among {ENTRIES:,}, in the nearest ten: {found}", flush=True)


def costs(folder: Path) -> None:
    """The vectors are random, since their values do not change the cost."""
    chance, url = np.random.default_rng(1), new_database(SERVER)
    (files := folder / "files").mkdir()
    with Tedder(folder, database_url=url, embed_on_add=0, memory=False) as tedder:
        name, stored = tedder._models.vector_model("en"), 0
        for goal in (FILES // 10, FILES):
            paths = [files / f"{n}.md" for n in range(stored, goal)]
            for path in paths:
                path.write_text(prose(PASSAGES_A_FILE, int(path.stem)))
            adding, stored = timed(lambda: tedder.add(*paths)) / len(paths) / PASSAGES_A_FILE, goal  # noqa: B023
            for source in (each for each in tedder.files() if not each.embedded):
                vectors = (chance.normal(size=(source.passages, 384)) / 384**0.5).astype("<f2")
                tedder._store.vectors.add(source, name, [(n, bytes(12), v.tobytes()) for n, v in enumerate(vectors)])
            run(as_superuser(SERVER, url), "VACUUM ANALYZE", "CHECKPOINT")
            passages = sum(each.passages for each in tedder.files())
            print(f"At {passages:,} passages: {1000 * adding:.2f} ms to add one; {question_costs(tedder)}", flush=True)
        sizes = {table: size_of(url, table) / passages for table in ("passages", "postings", "vectors")}
        sizes["of which the index"] = size_of(url, "vectors_by_signs") / passages
        sizes["all"] = run(url, "SELECT pg_database_size(current_database())")[0][0] / passages
        print("Bytes a passage:", {name: round(size) for name, size in sizes.items()})
        print(f"Bytes a trace: {run(url, 'SELECT avg(pg_column_size(steps)) FROM traces')[0][0]:.0f}")
        tedder.worker.register("nothing", id)
        seconds = timed(
            lambda: (
                [tedder.queue("nothing", {"n": n}) for n in range(300)],
                list(tedder.worker.run(kinds=["nothing"])),
            )
        )
        print(f"A job's queueing, taking and ending: {1000 * seconds / 300:.1f} ms")
        print(f"This process: {psutil.Process().memory_info().rss / 1e6:.0f} MB")


def question_costs(tedder: Tedder) -> str:
    def database_seconds() -> float:
        own = [
            each for each in psutil.process_iter(["cmdline"]) if "tedder test_" in " ".join(each.info["cmdline"] or [])
        ]
        return sum(sum(each.cpu_times()[:2]) for each in own)

    tedder.ask(QUESTIONS[0])
    theirs, ours = database_seconds(), time.process_time()
    seconds = statistics.median(timed(lambda: tedder.ask(each)) for each in QUESTIONS * 2)  # noqa: B023
    theirs, ours = (
        (now - before) / len(QUESTIONS) / 2
        for now, before in ((database_seconds(), theirs), (time.process_time(), ours))
    )
    return f"a question takes {seconds:.2f} s, with {ours:.2f} CPU s here and {theirs:.2f} in the database"


def size_of(url: str, relation: str) -> int:
    return run(url, f"SELECT pg_total_relation_size('{relation}')")[0][0]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    for part in (workers, index, costs):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
