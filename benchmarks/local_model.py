"""The built-in model: warm questions, peak memory, and its speed beside Ollama on the same weights. Linux and macOS.

python benchmarks/local_model.py [OLLAMA-MODEL]

OLLAMA-MODEL is SmolLM3-3B as a running Ollama has it. Both get the same raw prompt, and write a hundred tokens.
"""

import json
import os
import resource
import statistics
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from run import peak_megabytes, report
from tedder import Tedder
from tedder.core.progress import silent
from tedder.core.settings import Settings
from tedder.models.builtin.files import prepared
from tedder.models.builtin.writer import Writer

TRAINING = Path(__file__).parent.parent / "training"
WORK = {"table": (TRAINING / "businesses/bookshop", 15), "prose": (TRAINING / "manuals/stowkeep", 40)}
TIMED = 5
TASKS = {"an answer from the text": "Give the rules of this handbook, in its own words.", "free text": "Write a poem."}
WRITTEN = 100


def warm_questions() -> None:
    """The first of each kind, and those that need no call, are not counted."""
    for kind, (folder, limit) in WORK.items():
        with tempfile.TemporaryDirectory() as home, Tedder(home, model="local") as tedder:
            tedder.add(folder / "files")
            lines, seconds = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines(), list[float]()
            for line in (each for each in lines if len(seconds) <= TIMED):
                start, answer = time.perf_counter(), tedder.ask(json.loads(line)["question"])
                seconds += [time.perf_counter() - start] if answer.usage.calls else []
        report(f"Warm {kind} question, median", statistics.median(seconds[1:]), "s", "the limit", limit, limit)
    report("Peak memory", peak_megabytes(resource.getrusage(resource.RUSAGE_SELF)), "MB", "the limit", 5000, 5000)


def by_ollama(name: str, prompt: str, most: int = WRITTEN) -> tuple[float, float]:
    options = {"num_predict": most, "temperature": 0, "num_thread": os.cpu_count()}
    body = json.dumps({"model": name, "prompt": prompt, "raw": True, "stream": False, "options": options}).encode()
    url = f"http://{os.environ.get('OLLAMA_HOST', '127.0.0.1:11434')}/api/generate"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, body) as response:
        said = json.load(response)
    reading, writing = (1e9 * said[f"{it}_count"] / max(1, said[f"{it}_duration"]) for it in ("prompt_eval", "eval"))
    return reading, writing


def speeds(name: str) -> None:
    writer, text = Writer(prepared(Settings(model="local"), silent), 4096), (TRAINING.parent / "examples/handbook.md")
    by_ollama(name, "Hello", 2)
    for number, (what, task) in enumerate(TASKS.items()):
        tokens = writer.tokens_of([{"role": "user", "content": f"{text.read_text(encoding='utf-8')}\n{task}"}])
        start = time.perf_counter()
        writer.decoder.start(tokens, lambda: False)
        read = time.perf_counter()
        count = len(list(writer.write(tokens, {"max_tokens": WRITTEN}, lambda: False)))
        writing, theirs = count / (time.perf_counter() - read), by_ollama(name, writer.text_of(tokens))
        if not number:  # Both have the next prompt's opening in their cache.
            report("Reading", len(tokens) / (read - start), "tokens a second", "Ollama", theirs[0])
        report(f"Writing {what}", writing, "tokens a second", "Ollama", theirs[1])


if __name__ == "__main__":
    warm_questions()
    for ollama_model in sys.argv[1:2]:
        speeds(ollama_model)
