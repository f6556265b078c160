"""The suite that each person makes by marking answers: a file of JSON Lines in the home."""

import hashlib
import re
from pathlib import Path

from tedder.core.scope import Scope


def own_suite(home: Path, scope: Scope) -> Path:
    """One for each user and channel, since each sees other sources. It exists only while it has a case."""
    mark = hashlib.sha256(repr((scope.user, scope.channel)).encode()).hexdigest()[:16]
    return home / "suites" / f"{re.sub(r'[^a-z0-9]+', '_', scope.user.lower())[:32]}-{mark}" / "marked-answers.jsonl"
