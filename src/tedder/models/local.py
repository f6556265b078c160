"""The local models that the settings name, each loaded when first needed."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tedder.core.errors import ModelError, ModelUnavailableError, OverBudgetError, TedderError, as_sentence
from tedder.core.progress import Progress, silent
from tedder.core.second_core import has_second_core
from tedder.core.settings import Settings
from tedder.models.cache import ModelCache
from tedder.text.language import ENGLISH

if TYPE_CHECKING:
    from tedder.models.embedder import Embedder
    from tedder.models.entailer import Entailer
    from tedder.models.reader import Reader
    from tedder.models.reranker import Reranker
    from tedder.models.tagger import Tagger
    from tedder.models.weights import Floats

ROLES = ("embedder", "reranker", "reader", "tagger", "entailer", "multilingual_embedder", "multilingual_reranker")
"""Each is a setting: ``none``, or names separated by commas, of which the first to be had is used."""

_FALLBACKS = {
    "embedder": "search is lexical only",
    "reranker": "passages are not reranked",
    "reader": "answers are whole sentences",
    "tagger": "names are not gathered",
    "entailer": "claims are not weighed",
    "multilingual_embedder": "languages other than English have no embedder of their own",
    "multilingual_reranker": "languages other than English have no reranker of their own",
}


class LocalModels:
    """A model that is switched off or cannot be had is ``None``; ``problems`` says why it cannot."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings
        self._cache = ModelCache(settings.cache, settings.offline, progress)
        self._loaded: dict[str, Any] = {}
        self._locks = {role: threading.Lock() for role in ROLES}
        self.problems: dict[str, str] = {}
        self._remote: Callable[[Sequence[str]], Floats] | None = None
        self._remote_problem: TedderError | None = None

    def with_remote(self, embed: Callable[[Sequence[str]], Floats]) -> Self:
        """The same loaded models, but with the remote embedder for passages. It serves one request."""
        other = copy.copy(self)
        other._remote = embed
        return other

    def vector_model(self, language: str) -> str | None:
        """The name of the model that ``vectors`` uses, if there is one to be had."""
        if self._settings.remote_embedder != "none":
            return self._settings.remote_embedder if self._remote and not self._remote_problem else None
        embedder = self.embedder(language)
        return embedder.name if embedder else None

    def vectors(self, texts: Sequence[str], language: str) -> Floats | None:
        """Of passages, or of a question to compare with them."""
        if self._remote is None:
            embedder = self.embedder(language)
            return embedder.embed(texts) if embedder else None
        try:
            return self._remote(texts)
        except (ModelError, OverBudgetError) as error:
            self._remote_problem = error
            return None

    def embedder(self, language: str = ENGLISH) -> Embedder | None:
        model: Embedder | None = self._for_language("embedder", language)
        return model

    def reranker(self, language: str = ENGLISH) -> Reranker | None:
        model: Reranker | None = self._for_language("reranker", language)
        return model

    def reader(self) -> Reader | None:
        model: Reader | None = self.load("reader")
        return model

    def tagger(self) -> Tagger | None:
        model: Tagger | None = self.load("tagger")
        return model

    def entailer(self) -> Entailer | None:
        model: Entailer | None = self.load("entailer")
        return model

    def embedder_names(self, language: str) -> list[str]:
        """The embedders whose vectors are current for text in a language. Loads nothing."""
        if self._settings.remote_embedder != "none":
            return [self._settings.remote_embedder]
        multilingual = [] if language == ENGLISH else self.names("multilingual_embedder")
        return multilingual if multilingual and "multilingual_embedder" not in self.problems else self.names("embedder")

    def notes(self) -> list[str]:
        """What is done instead of the models that were needed and could not be had, and why."""
        effects = [_FALLBACKS[role] for role in self.problems]
        notes = [f"{as_sentence('; '.join(effects))} {next(iter(self.problems.values()))}"] if effects else []
        if self._remote_problem:
            notes.append(f"Search is lexical only. {self._remote_problem}")
        return notes

    def require(self, *roles: str) -> None:
        """Raise if one of these was needed and could not be had."""
        if self._remote_problem and "embedder" in roles:
            raise self._remote_problem
        for role in roles:
            if role in self.problems:
                raise ModelUnavailableError(self.problems[role])

    def names(self, role: str) -> list[str]:
        """The role's candidates, those already in the cache first."""
        names = [name.strip() for name in getattr(self._settings, role).split(",")]
        return sorted((name for name in names if name not in ("", "none")), key=lambda name: not self.folder(name))

    def folder(self, name: str) -> Path | None:
        """Where the model is in the cache, if it is."""
        place = self._cache.place(name)
        return place if place.is_dir() else None

    def load(self, role: str) -> Any:
        with self._locks[role]:
            if role not in self._loaded:
                self._loaded[role] = self._first_available(role)
            return self._loaded[role]

    @contextmanager
    def loading(self, *roles: str) -> Iterator[None]:
        """Meanwhile, load on other cores those of these models that need no download."""
        wanted = [role for role in roles if role not in self._loaded and any(map(self.folder, self.names(role)))]
        threads = [threading.Thread(target=self.load, args=(role,)) for role in wanted]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            for thread in threads:
                thread.join()

    def starting(self, *roles: str) -> AbstractContextManager[None]:
        """For the start of a process: meanwhile, another core loads these models' tokenizers."""
        if not has_second_core():
            return nullcontext()
        from tedder.models.tokenizers import loading_tokenizers

        names = [name for role in roles for name in self.names(role)[:1]]
        return loading_tokenizers(list(filter(None, map(self.folder, names))))

    def _for_language(self, role: str, language: str) -> Any:
        return (language != ENGLISH and self.load(f"multilingual_{role}")) or self.load(role)

    def _first_available(self, role: str) -> Any:
        from tedder.models.embedder import Embedder
        from tedder.models.encoder import Encoder
        from tedder.models.entailer import Entailer
        from tedder.models.reader import Reader
        from tedder.models.reranker import Reranker
        from tedder.models.tagger import Tagger

        kinds = {"embedder": Embedder, "reranker": Reranker, "reader": Reader, "tagger": Tagger, "entailer": Entailer}
        kind = kinds[role.removeprefix("multilingual_")]
        problems = []
        for name in self.names(role):
            try:
                return kind(name, Encoder(self._cache.prepare(name)))
            except ModelUnavailableError as error:
                problems.append(str(error))
            except Exception as error:  # ONNX Runtime's errors share no base class.
                problems.append(
                    f"{name} cannot be loaded: {error}. Choose another, or delete {self._cache.place(name)}."
                )
        if problems:
            self.problems[role] = problems[0]
        return None
