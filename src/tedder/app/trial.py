"""A trial of the configured store: a made-up user adds private files, asks about them, and is deleted."""

import secrets
import shutil
import tempfile
import time
import traceback
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from tedder.app.tedder import Tedder
from tedder.core.errors import TedderError, as_sentence
from tedder.core.progress import silent
from tedder.core.regex import regex
from tedder.core.settings import Settings
from tedder.knowledge.library import machine_mark
from tedder.store import leftovers
from tedder.store.source import location_of
from tedder.store.store import Store

PREFIX = "tedder-doctor-"
ABANDONED_AFTER_SECONDS = 600
"""A younger trial may still be running, in another process."""
_USER = regex(rf"{PREFIX}(\d{{1,12}})-[0-9a-f]{{16}}")
_FILES = {
    "lease.md": "# Lease\n\nThe rent is 2,350 pounds a month.\n\nThe deposit is held by Marsh and Fenn.\n",
    "boats.csv": "name,length\nPetrel,9\nSkua,12\nTern,14\n",
}
# No call to another machine, no job for a worker that might make one, and no expiry of other users' traces.
_HARMLESS: dict[str, Any] = {
    "model": "none",
    "remote_embedder": "none",
    "otlp_url": "",
    "offline": True,
    "embed_on_add": Settings.embed_on_add,
    "trace_days": "none",
}


class TrialError(TedderError):
    """Names the step that failed, and its cause."""


def put_questions(settings: Settings, missing_models: Collection[str]) -> None:
    """Raises unless every answer is right."""
    user = f"{PREFIX}{int(time.time())}-{secrets.token_hex(8)}"
    own = settings.as_arguments() | _HARMLESS | dict.fromkeys(missing_models, "none") | {"user": user}
    with _step("Starting"):
        tedder = Tedder(progress=silent, **own)
    with tedder:
        try:
            _ask_all(tedder, _folder_of(user))
        except BaseException:
            with suppress(Exception):  # The first failure is the cause. A later trial clears what is left.
                _clear(tedder)
            raise
        with _step("Removing the files"):
            _clear(tedder)


def _ask_all(tedder: Tedder, folder: Path) -> None:
    with _step("Adding files"):
        folder.mkdir(mode=0o700)
        for name, text in _FILES.items():
            (folder / name).write_text(text, encoding="utf-8")
        if failed := tedder.add(folder, private=True).failed:
            raise TedderError(failed[0].reason)
    with _step("Searching"):
        _expect("2,350", " ".join(match.text for match in tedder.search("rent", within=folder)))
    with _step("Answering"):
        _expect("2,350", tedder.ask("How much is the rent?", within=folder, attended=False).answer)
    with _step("Counting"):
        _expect("2", str(tedder.ask("How many boats have a length over 10?", within=folder, attended=False).value))
    with _step("Running SQL"):
        _expect("35", str(tedder.sql("SELECT sum(length) FROM boats", within=folder).rows[0][0]))


def _expect(wanted: str, found: str) -> None:
    if wanted not in found.split():
        raise ValueError(f"{wanted} was expected, and the result was {found!r}")


def _clear(tedder: Tedder) -> None:
    """What this trial made, and what any that was killed has left."""
    with closing((store := Store(tedder.settings.home, tedder.settings.database_url)).database):
        for user in [tedder.scope.user, *filter(_is_abandoned, leftovers.users_named(store.database, PREFIX))]:
            theirs, folder = tedder.as_user(user), _folder_of(user)
            shutil.rmtree(folder, ignore_errors=True)
            for source in theirs.files():
                if source.owner == theirs.scope.owner:
                    theirs.remove_at(source.collection, [source.location], source.owner)
            store.aliases.unmark(machine_mark(location_of(str(folder))))
            leftovers.delete_rows_of(store.database, theirs.scope)


def _folder_of(user: str) -> Path:
    return Path(tempfile.gettempdir(), user)


def _is_abandoned(user: str) -> bool:
    found = _USER.fullmatch(user)
    return found is not None and int(found[1]) < time.time() - ABANDONED_AFTER_SECONDS


@contextmanager
def _step(doing: str) -> Iterator[None]:
    try:
        yield
    except TedderError as error:
        raise TrialError(f"{doing} failed. {error}") from error
    except OSError as error:
        raise TrialError(f"{doing} failed: {error}. Check the disk, and that TMPDIR can be written.") from error
    except Exception as error:
        cause = as_sentence(f"{type(error).__name__}: {error}".partition("\n")[0])
        frames = traceback.extract_tb(error.__traceback__)
        last = [each for each in frames if Path(each.filename).is_relative_to(Path(__file__).parent)][-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        raise TrialError(f"{doing} failed in {place}. {cause} Report this, with the lines above.") from error
