"""The suite that each person makes by marking answers: a file of JSON Lines in the home."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tedder.core.scope import Scope

FOLDER, FILE = "suites", "marked-answers.jsonl"
Case = dict[str, Any]
_SAID = ("question", "expected", "answer", "history", "turns")


def own_suite(home: Path, scope: Scope) -> Path:
    """One for each user and channel, since each sees other sources. It exists only while it has a case."""
    mark = hashlib.sha256(repr((scope.user, scope.channel)).encode()).hexdigest()[:16]
    return home / FOLDER / f"{re.sub(r'[^a-z0-9]+', '_', scope.user.lower())[:32]}-{mark}" / FILE


def keep_case(suite: Path, case: Case) -> None:
    """In place of an earlier one for the same question."""
    _rewrite(suite, lambda each: each.get("id") == case["id"], [json.dumps(case).encode()])


def drop_case(suite: Path, trace: str) -> None:
    _rewrite(suite, lambda each: isinstance(about := each.get("metadata"), dict) and about.get("trace") == trace)


def strike_cases(home: Path, scope: Scope, own: Callable[[str], bool], others: Callable[[str], bool] | None) -> None:
    """Drop the user's cases whose words ``own`` is true of. Of other people's, only answers from memory are tried."""
    _rewrite(own_suite(home, scope), lambda case: own(_words(case)))
    if others:
        for suite in (home / FOLDER).glob(f"*/{FILE}"):
            _rewrite(suite, lambda case: case.get("tool") == ["memory"] and others(_words(case)))


def _words(case: Case) -> str:
    def texts(part: Any) -> Iterator[str]:
        if isinstance(part, dict | list):
            for each in map(part.get, _SAID) if isinstance(part, dict) else part:
                yield from texts(each)
        elif part is not None:
            yield str(part)

    return "\n".join(texts(case))


def _rewrite(suite: Path, is_dropped: Callable[[Case], bool], added: list[bytes] | None = None) -> None:
    """Every other line stays as it is, since its owner may have edited it."""
    if not (added or suite.exists()):
        return
    from filelock import FileLock

    def stays(line: bytes) -> bool:
        with suppress(ValueError):
            return not (isinstance(case := json.loads(line), dict) and is_dropped(case))
        return bool(line.strip())

    suite.parent.mkdir(0o700, parents=True, exist_ok=True)
    with FileLock(suite.with_name(".lock")):
        lines = [*filter(stays, suite.read_bytes().splitlines() if suite.exists() else ()), *(added or ())]
        if lines:
            (draft := suite.with_name(".draft")).write_bytes(b"\n".join(lines) + b"\n")
            draft.replace(suite)
        else:
            suite.unlink(missing_ok=True)
