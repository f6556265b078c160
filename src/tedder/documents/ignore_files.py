"""The rules of .gitignore files."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from tedder.documents.encoding import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Rules = tuple[tuple[PurePath, "GitIgnoreSpec"], ...]
"""Each with the folder that it governs, the outermost first."""


def rules_of(folder: PurePath, data: bytes) -> Rules:
    from pathspec import GitIgnoreSpec

    return ((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, decode(data).splitlines()))),)


def is_ignored(path: PurePath, is_folder: bool, rules: Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + ("/" if is_folder else "")).include
        if verdict is not None:
            return verdict
    return False


def _is_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore import GitIgnorePatternError

    try:
        GitIgnoreSpec.from_lines([line])
    except GitIgnorePatternError:
        return False
    return True
