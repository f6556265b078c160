"""Tedder beside its peers, in one run. Linux only; docs/peers.md has the method."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import diary
import eval_cases
import lexical
import manual
import start_up
from processes import HERE, QUIET, sealed
from tables import show_verdicts

WORKS = {"diary": diary, "pdf": manual, "lexical": lexical, "evals": eval_cases, "start": start_up}
"""Each has ``prepare(options)``, which may use the network, and ``measure(options)``, which cannot."""


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python benchmarks/peers", description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"{', '.join(WORKS)}. Default: all")
    parser.add_argument("--quick", action="store_true", help="small sizes and one round, to which no bar applies")
    parser.add_argument("--pdf", type=Path, help="your own PDF, in place of the Debian Policy Manual")
    parser.add_argument("--questions", type=Path, help="for it: JSON Lines of question, and evidence or pages")
    parser.add_argument("--sealed", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.works if name not in WORKS]:
        parser.error(f"there is no work named {unknown[0]}. Choose from {', '.join(WORKS)}.")
    if bool(options.pdf) != bool(options.questions):
        parser.error("give --pdf and --questions together.")
    for name in ("pdf", "questions"):
        if path := getattr(options, name):
            if not path.is_file():
                parser.error(f"there is no file {path}.")
            setattr(options, name, path.resolve())
    return options


def main() -> int:
    options = parse()
    works = [WORKS[name] for name in dict.fromkeys(options.works or WORKS)]
    if not options.sealed:
        os.environ.update(QUIET)
        command = sealed([sys.executable, HERE, *sys.argv[1:], "--sealed"])
        for work in works:
            work.prepare(options)
        return subprocess.call(command)
    verdicts = []
    for work in works:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            verdicts += work.measure(options)
    show_verdicts(verdicts, options.quick)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
