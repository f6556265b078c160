"""A whole process that answers one question on the examples, beside one that only imports the main libraries.

python benchmarks/one_shot.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from run import ROOT, report

BAR = 3
ROUNDS = 9
IMPORTS = "import onnxruntime, tokenizers, sqlalchemy"
QUESTIONS = {
    "a fact": "How much is the rent?",
    "a fact in other words": "When was Tomas ill?",
    "a list from three files": "Which markets do we sell at?",
    "a count": "How many deliveries went to Hotel Avalon in February?",
    "a summary": "Summarise the lease",
    "what is not there": "Who is the mayor of Lisbon?",
}


def timed(*arguments: object) -> float:
    start = time.perf_counter()
    if (done := subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)).returncode:
        sys.exit(f"{done.stderr}{arguments} failed")
    return time.perf_counter() - start


def main() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as home:
        timed("-m", "tedder", "add", ROOT / "examples", "--home", home)
        calls = {kind: ["-m", "tedder", "ask", text, "--home", home] for kind, text in QUESTIONS.items()}
        calls[IMPORTS] = ["-c", IMPORTS]
        # In turns, so that a busy spell slows all alike. The first round fills the caches.
        rounds = [{kind: timed(*call) for kind, call in calls.items()} for _ in range(ROUNDS + 1)][1:]
    seconds = {kind: statistics.median(each[kind] for each in rounds) for kind in calls}
    imports = seconds.pop(IMPORTS)
    for kind, own in seconds.items():
        report(f"Asked for {kind}", own, "s", "the imports", imports, BAR * imports)
    report("The median question", statistics.median(seconds.values()), "s", "the imports", imports, BAR * imports)


if __name__ == "__main__":
    main()
