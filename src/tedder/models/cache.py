"""Download a model and compile it, once, into the cache."""

import hashlib
import logging
import os
import re
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from tedder.core import advice
from tedder.core.errors import ModelUnavailableError
from tedder.core.progress import Progress

BUILD = 1
"""Raised when the compiled files change, so that older ones are built again."""

REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
    "dslim/distilbert-NER": "dfa2838a127384aabb82ed7719e16dab84c42a2a",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "distilbert/distilbert-base-cased-distilled-squad": "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
}
MEGABYTE = 1_000_000
POOLING_FILE = "1_Pooling/config.json"


class ModelCache:
    """A model is named by its hub name, optionally with ``@revision``, or by its place on disk."""

    needed: tuple[str, ...] = ("config.json", "tokenizer.json", "model.safetensors")
    wanted: tuple[str, ...] = (POOLING_FILE,)

    def __init__(self, folder: Path, offline: bool, progress: Progress) -> None:
        self._folder = folder / "models"
        self._offline = offline
        self._progress = progress

    def place(self, name: str) -> Path:
        """Where the compiled model is, or will be."""
        path = Path(name).expanduser()
        weights = path if path.is_file() else max(path.glob("model*.safetensors"), default=None)
        version = f"{weights.resolve()} {weights.stat().st_mtime_ns}" if weights else REVISIONS.get(name)
        stamp = hashlib.sha256(f"{name} {version} {BUILD}".encode()).hexdigest()[:10]
        return self._folder / re.sub(r"[^\w.-]", "-", f"{Path(name).name}-{stamp}")

    def prepare(self, name: str) -> Path:
        """The folder of the compiled model. It appears whole or not at all."""
        place = self.place(name)
        if place.is_dir():
            return place
        from filelock import FileLock

        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{place}.lock"):
                if not place.is_dir():
                    self._build(name, place)
        except OSError as error:
            raise ModelUnavailableError(
                f"{name} could not be prepared in {self._folder}: {error}. {advice.SET_CACHE}"
            ) from error
        return place

    def _build(self, name: str, place: Path) -> None:
        downloads, building = Path(f"{place}.download"), Path(f"{place}.building")
        origin = Path(name).expanduser()
        if not origin.exists():
            origin = self._download(name, downloads)
        if missing := [file for file in self.needed if origin.is_dir() and not (origin / file).is_file()]:
            raise ModelUnavailableError(f"{name} lacks {', '.join(missing)}. Choose a model that has them.")
        self._progress(f"Compiling {name}", 0, 0)
        shutil.rmtree(building, ignore_errors=True)
        building.mkdir()
        try:
            self._compile(origin, building)
            building.rename(place)
        except (LookupError, ValueError, NotImplementedError) as error:
            raise ModelUnavailableError(f"{name} cannot be used ({error}). Choose another model.") from error
        finally:
            shutil.rmtree(downloads, ignore_errors=True)
            shutil.rmtree(building, ignore_errors=True)

    def _compile(self, origin: Path, folder: Path) -> None:
        from tedder.models.compile import compile_model

        compile_model(origin, folder)

    def _download(self, name: str, folder: Path) -> Path:
        """A download that breaks off keeps the files that are whole."""
        files, activity = [*self.needed, *self.wanted], f"Downloading {name.partition('@')[0]}"
        size = sum(each.file_size or 0 for each in self._fetch(name, folder, files, dry_run=True)) // MEGABYTE
        self._progress(f"{activity} (once, {size:,} MB)", 0, 0)
        is_done = threading.Event()

        def watch() -> None:
            while not is_done.wait(1):
                with suppress(OSError):  # A file is renamed when it is whole.
                    stored = sum(each.stat().st_size for each in folder.rglob("*")) // MEGABYTE
                    self._progress(f"{activity}, MB", min(stored, size), size)

        threading.Thread(target=watch, daemon=True).start()
        try:
            self._fetch(name, folder, files)
        finally:
            is_done.set()
        return folder

    def _fetch(self, name: str, folder: Path, files: list[str], **options: Any) -> Any:
        if self._offline:
            raise ModelUnavailableError(
                f"{name} is not downloaded, and the offline setting is on. {advice.PULL_MODELS}"
            )
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        from huggingface_hub import snapshot_download

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        repository, _, revision = name.partition("@")
        options |= {"revision": revision or REVISIONS.get(name), "local_dir": folder, "allow_patterns": files}
        try:
            return snapshot_download(repository, **options)
        except Exception as error:  # The hub client raises its HTTP library's errors as well as its own.
            cause = str(error.__cause__ or error).strip().partition("\n")[0][:120].rstrip(".")
            raise ModelUnavailableError(f"{name} could not be downloaded ({cause}). {advice.PULL_MODELS}") from error
