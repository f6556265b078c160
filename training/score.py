"""Score Tedder on the training questions: ``python training/score.py related businesses/caterer``."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from cases import Question, ask, folders_of, has_answer, is_right, opened
from gold import questions_of

from tedder import Answer


def score(kinds: list[str], homes: Path, shows_misses: bool) -> Counter[str]:
    tally: Counter[str] = Counter()
    for folder in folders_of(*kinds):
        with opened(folder, homes) as tedder:
            for question in questions_of(folder):
                answer = ask(tedder, question)
                is_given, right = answer.status == "answered", is_right(question, answer, folder)
                facts = {"asked": True, "answerable": has_answer(question), "given": is_given, "right": right}
                tally.update({**facts, "exact": answer.exact, "exact and right": answer.exact and right})
                if shows_misses and not right and (is_given or has_answer(question)):
                    _show(question, answer)
    return tally


def _show(question: Question, answer: Answer) -> None:
    verdict = "EXACT" if answer.exact else "WRONG" if answer.status == "answered" else "DECLINED"
    print(f"{verdict} {question['question']}\n    wanted {str(question.get('rows') or question.get('expect'))[:90]}")
    print(f"    gave {str(answer.value)[:90]}: {answer.query or answer.answer[:200]!r} {answer.doubts}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+")
    parser.add_argument("--homes", type=Path, help="keep the homes here, for the next run")
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tally = score(given.kinds, given.homes or Path(scratch), given.misses)
    shares = [("right", "answerable"), ("right", "given"), ("exact", "asked"), ("exact and right", "exact")]
    print("; ".join(f"{part} {tally[part]} of {tally[whole]} {whole}" for part, whole in shares))


if __name__ == "__main__":
    main()
