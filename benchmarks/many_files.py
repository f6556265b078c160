"""A fact question among 10,000 small files, against the same among 1,000, with the default models.

    python benchmarks/many_files.py [--alike] [--embed] [--keep FOLDER]

Each file is a generated note on one project. Each question is asked once, of the two homes in turn, so a busy machine
slows both. With `--alike` every note states the same three facts, so the folder is a table with a row for each file.
`--embed` gives every passage its vector first, which takes minutes more.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tedder import Tedder

FEW, MANY, BAR = 1000, 10_000, 1.3
WARM_UP, QUESTIONS, ONE_SHOTS = 8, 60, 3
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
ASIDES = [
    "The survey found soft ground near the northern fence.",
    "Deliveries must use the rear gate before nine.",
    "The neighbours were told of the plans by letter.",
    "Heavy rain held up the work for a week.",
    "The old roof will be kept and repaired.",
    "A second crane may be needed in the spring.",
    "The drawings were revised after the fire inspection.",
    "Spare materials are stored in the east shed.",
]
FACTS = [
    ("{person} leads the {project} project.", "Who leads the {project} project?"),
    ("The budget of {project} is {number} euros.", "What is the budget of {project}?"),
    ("{project} will be built in {name}.", "Where will {project} be built?"),
    ("Steel for {project} is supplied by {name} Ltd.", "Who supplies the steel for {project}?"),
    ("It was {person} who designed {project}.", "Who designed {project}?"),
    ("Once finished, {project} should weigh {number} tonnes.", "How heavy will {project} be?"),
    ("We insured {project} with a firm called {name}.", "Which firm insures {project}?"),
    ("Complaints about {project} go to {person}.", "Who takes complaints about {project}?"),
    ("From {project} one can see the river {name}.", "Which river can be seen from {project}?"),
    ("Last week {person} inspected the wiring at {project}.", "Who inspected the wiring at {project}?"),
    ("A loan from the bank of {name} pays for {project}.", "Which bank gave the loan for {project}?"),
    ("The land under {project} used to belong to {person}.", "Who used to own the land under {project}?"),
]


def note(number: int, alike: bool) -> tuple[str, str, str]:
    """A file's text, a question on it, and the answer."""
    chance = random.Random(number)

    def name(syllables: int) -> str:
        return "".join(chance.choices(SYLLABLES, k=syllables)).title()

    project, paragraphs, asked = name(4), [], []
    for fact, question in FACTS[:3] if alike else chance.sample(FACTS, 2):
        values = {"person": f"{name(2)} {name(3)}", "name": name(3), "number": f"{chance.randrange(10, 900)},000"}
        paragraphs.append(" ".join([fact.format(project=project, **values), *chance.sample(ASIDES, 2)]))
        asked.append((question.format(project=project), next(values[it] for it in values if f"{{{it}}}" in fact)))
    return "\n\n".join([f"# {project}", *paragraphs]) + "\n", *chance.choice(asked)


def questions(count: int, alike: bool) -> Iterator[tuple[str, str]]:
    """On files that both homes have."""
    return (note(number, alike)[1:] for number in random.Random(0).sample(range(FEW), count))


def filled(folder: Path, size: int, alike: bool, embed: bool) -> Tedder:
    tedder = Tedder(folder / "home")
    if not tedder.files():
        (folder / "notes").mkdir(exist_ok=True)
        for number in range(size):
            (folder / "notes" / f"note-{number}.md").write_text(note(number, alike)[0])
        tedder.add(folder / "notes")
    if embed:
        tedder.embed()
    return tedder


def warm(tedder: Tedder, question: str) -> str:
    return tedder.ask(question).answer


def one_shot(tedder: Tedder, question: str) -> str:
    command = [sys.executable, "-m", "tedder", "ask", question, "--home", str(tedder.settings.home)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def main(folder: Path, alike: bool, embed: bool) -> None:
    homes = {size: filled(folder / str(size), size, alike, embed) for size in (FEW, MANY)}
    asked = questions(FEW, alike)
    for question, _ in (next(asked) for _ in range(WARM_UP)):
        for tedder in homes.values():
            warm(tedder, question)
    for label, ask, count in (("Warm", warm, QUESTIONS), ("One-shot", one_shot, ONE_SHOTS)):
        taken, right = {size: list[float]() for size in homes}, dict.fromkeys(homes, 0)
        for question, expected in (next(asked) for _ in range(count)):
            for size, tedder in homes.items():
                start = time.perf_counter()
                right[size] += expected in ask(tedder, question)
                taken[size].append(1000 * (time.perf_counter() - start))
        middle = {size: statistics.median(own) for size, own in taken.items()}
        for size in homes:
            print(f"{label}, {size:,} files: median {middle[size]:.0f} ms, {right[size]} of {count} right")
        print(
            f"{label}: {middle[MANY] / middle[FEW]:.2f} times as long" + (f"; the bar is {BAR}" if ask is warm else "")
        )
    for tedder in homes.values():
        tedder.close()


if __name__ == "__main__":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--alike", action="store_true", help="notes that make one table")
    parser.add_argument("--embed", action="store_true", help="embed every passage first")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="make the homes here, or use those that are")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.keep or Path(scratch), options.alike, options.embed)
