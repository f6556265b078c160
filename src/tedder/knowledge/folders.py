"""List a folder's files as git would see them, without the hidden ones and those that hold secrets."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tedder.documents.ignore_files import Rules, is_ignored, rules_of
from tedder.documents.unwanted import is_litter
from tedder.knowledge.secrets import reason_to_skip


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    closed: dict[Path, str] = field(default_factory=dict)
    """The folders that could not be listed, and why."""
    skipped: dict[Path, str] = field(default_factory=dict)


def list_folder(folder: Path, skipped: frozenset[Path] = frozenset()) -> Listing:
    """Links are listed, except those to hidden files, and to folders, which could loop."""
    listing = Listing()
    waiting = [(folder, *_inherited_rules(folder))]
    while waiting:
        current, rules, excluded = waiting.pop()
        rules, excluded = rules + _rules_in(current), excluded + _exclusions_in(current)
        try:
            for path, is_folder in _entries(current):
                if path in skipped or is_ignored(path, is_folder, rules):
                    continue
                if reason := reason_to_skip(path, is_folder) or _exclusion(path, is_folder, excluded):
                    listing.skipped[path] = reason
                elif is_folder:
                    waiting.append((path, rules, excluded))
                else:
                    listing.files.append(path)
        except OSError as error:
            listing.closed[current] = error.strerror or str(error)
    listing.files.sort()
    return listing


def _entries(folder: Path) -> Iterator[tuple[Path, bool]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or is_litter(entry.name) or _hidden_on_windows(entry):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield Path(entry.path), True
            elif not (entry.is_symlink() and _leads_astray(entry.path)):
                yield Path(entry.path), False


def _leads_astray(link: str) -> bool:
    return os.path.isdir(link) or Path(os.path.realpath(link)).name.startswith(".")  # noqa: PTH112


def _hidden_on_windows(entry: os.DirEntry[str]) -> bool:
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) & 2)


def _inherited_rules(folder: Path) -> tuple[Rules, Rules]:
    """The rules and exclusions of the repository around a folder, unless they ignore the folder that was asked for."""
    rules: Rules = ()
    for above in [folder, *folder.parents]:
        rules = (_rules_in(above) if above != folder else ()) + rules
        if os.path.exists(above / ".git"):  # noqa: PTH110
            excluded = _exclusions_in(above) if above != folder else ()
            return ((), ()) if is_ignored(folder, True, excluded + rules) else (rules, excluded)
    return (), ()


def _exclusions_in(folder: Path) -> Rules:
    """What git ignores in this clone alone, by the clone's own list and by its user's."""
    git = folder / ".git"
    with suppress(OSError, ValueError):  # That of a worktree or a submodule is a file, which names the real one.
        git = folder / git.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        git /= (git / "commondir").read_text(encoding="utf-8").strip()
    if not os.path.isdir(git):  # noqa: PTH112
        return ()
    own = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")  # noqa: PTH111
    return _rules_in(folder, own) + _rules_in(folder, git / "info" / "exclude")


def _exclusion(path: Path, is_folder: bool, excluded: Rules) -> str | None:
    return "Git is told to exclude it. To add it anyway, name it." if is_ignored(path, is_folder, excluded) else None


def _rules_in(folder: Path, file: Path | None = None) -> Rules:
    try:
        data = (file or folder / ".gitignore").read_bytes()
    except OSError:
        return ()
    return rules_of(folder, data)
