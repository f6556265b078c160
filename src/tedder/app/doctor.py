"""Check a set-up, and prepare it for offline use."""

import platform
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tedder.core.errors import ModelUnavailableError, StoreError, UsageError
from tedder.core.progress import Progress, silent
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.documents.limits import MEGABYTE
from tedder.models.builtin.files import is_prepared, name_of, prepared
from tedder.models.local import ROLES, LocalModels
from tedder.store.migrations import current_format
from tedder.store.source import Selection
from tedder.store.store import Store

OLDEST_SQLITE = (3, 35)
LOW_DISK_MB = 1000


@dataclass(frozen=True)
class Check:
    """A ``warning`` limits Tedder; a ``failed`` check stops it."""

    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def examine(settings: Settings) -> Iterator[Check]:
    """Downloads nothing, calls no language model, and leaves nothing in the store."""
    from tedder.documents.pdf.ocr import ocr_available

    yield Check("python", "ok", f"{platform.python_version()} on {platform.system()} {platform.machine()}")
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        yield Check("sqlite", "failed", f"{sqlite3.sqlite_version} is too old. Use a Python with SQLite 3.35 or later.")
        return
    if not settings.database_url:
        yield _folder("home", settings.home)
    yield _folder("cache", settings.cache)
    yield (store := _store(settings))
    missing_models = []
    for check in cached_models(settings):
        yield check
        if check.status != "ok":
            missing_models.append(check.name)
    if settings.model != "none":
        yield _language_model(settings)
    if ocr_available():
        yield Check("ocr", "ok", "scanned PDFs can be read")
    else:
        yield Check("ocr", "warning", "scanned PDFs cannot be read. Install Tedder's `ocr` extra.")
    if store.status != "failed":
        yield _question(settings, missing_models)


def cached_models(settings: Settings) -> Iterator[Check]:
    for role in ROLES:
        models = LocalModels(settings)  # One at a time, to spare memory.
        names = models.names(role)
        if names and not models.folder(names[0]):
            yield Check(role, "warning", f"{names[0]} is downloaded on first use, or by `tedder models pull`.")
        else:
            yield _model(role, models)


def pull_models(settings: Settings, english_only: bool, progress: Progress) -> Iterator[Check]:
    for role in ROLES:
        if not (english_only and role.startswith("multilingual")):
            yield _model(role, LocalModels(settings, progress))
    if settings.has_built_in_model:
        yield _built_in(settings, progress)


def _built_in(settings: Settings, progress: Progress) -> Check:
    try:
        return Check("model", "ok", f"{name_of(settings)}, in {prepared(settings, progress)}")
    except (UsageError, ModelUnavailableError) as error:
        return Check("model", "failed", str(error))


def _model(role: str, models: LocalModels) -> Check:
    if not models.names(role):
        return Check(role, "ok", "switched off")
    model = models.load(role)
    return Check(role, "ok", model.name) if model else Check(role, "failed", models.problems[role])


def _language_model(settings: Settings) -> Check:
    """Makes no call."""
    from tedder.models.remote.model import Model

    try:
        if settings.has_built_in_model:
            later = f"{name_of(settings)} is downloaded on first use, or by `tedder models pull`."
            return _built_in(settings, silent) if is_prepared(settings) else Check("model", "warning", later)
        client = Model(settings).client
    except UsageError as error:
        return Check("model", "failed", str(error))
    endpoint = client.endpoint
    where = f"{endpoint.label} at {endpoint.url}, {f'key from {endpoint.key_name}' if endpoint.key else 'no key'}"
    if client.price is None:
        return Check("model", "warning", f"{where}. It has no known price: set price to limit its cost.")
    rates = f"${client.price.input[0][1]:g} in and ${client.price.output[0][1]:g} out for a million tokens"
    return Check("model", "ok", f"{where}, {rates}")


def _question(settings: Settings, missing_models: list[str]) -> Check:
    from tedder.app.trial import TrialError, put_questions

    try:
        put_questions(settings, missing_models)
    except TrialError as error:
        return Check("question", "failed", str(error))
    return Check("question", "ok", "sample files were added, searched, asked about, counted and removed")


def _folder(name: str, path: Path) -> Check:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        return Check(name, "failed", f"{path} cannot be written: {error.strerror}. Set TEDDER_{name.upper()}.")
    free = shutil.disk_usage(path).free // MEGABYTE
    return Check(name, "ok" if free >= LOW_DISK_MB else "warning", f"{path}, {free:,} MB free")


def _store(settings: Settings) -> Check:
    try:
        store = Store(settings.home, settings.database_url)
        damage, weaknesses = store.database.damage(), store.database.weaknesses()
        states = Counter(source.state for source in store.sources.find(Scope(settings.user), Selection()))
        store.database.close()
    except (StoreError, UsageError) as error:
        return Check("store", "failed", str(error))
    if damage:
        return Check("store", "failed", f"{store.database.name} is damaged: {damage[0]}. Restore it from a backup.")
    detail = f"{store.database.name}, " if store.database.is_shared else ""
    detail += f"format {current_format()}, sources: {states['ready']} ready"
    if states["stale"] or states["failed"]:
        return Check(
            "store", "warning", f"{detail}, {states['stale']} stale, {states['failed']} failed. See `tedder files`."
        )
    return (
        Check("store", "warning", " ".join([f"{detail}.", *weaknesses])) if weaknesses else Check("store", "ok", detail)
    )
