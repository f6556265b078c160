"""Settings, from arguments, then ``TEDDER_*`` variables, then ``tedder.toml``."""

import difflib
import getpass
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from tedder.core.errors import UsageError

FILE_NAME = "tedder.toml"
_SWITCHES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # Containers often run under an id that has no name.
        return "user"


@dataclass(frozen=True)
class Settings:
    """Every setting, with its default. ``docs/settings.md`` explains them."""

    home: Path = field(default_factory=lambda: platformdirs.user_data_path("tedder", appauthor=False))
    cache: Path = field(default_factory=lambda: platformdirs.user_cache_path("tedder", appauthor=False))
    user: str = field(default_factory=_login_name)
    model: str = "none"
    database_url: str = ""

    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    reader: str = "deepset/tinyroberta-squad2, distilbert/distilbert-base-cased-distilled-squad"
    multilingual_embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    multilingual_reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    offline: bool = False

    embed_on_add: int = 300_000
    embed_on_ask: int = 20_000
    max_file_mb: int = 200
    max_unpacked_mb: int = 500
    max_nesting: int = 100
    max_pages: int = 100
    fetch_seconds: int = 30

    def __post_init__(self) -> None:
        # Ignoring these would answer with another model, or store data elsewhere, than the user meant.
        if self.model != "none":
            raise UsageError(
                f"The model is {self.model!r}, but this release has only the local reader. Set it to none."
            )
        if self.database_url:
            raise UsageError("database_url is set, but this release stores only in the home's SQLite file. Unset it.")

    @classmethod
    def load(cls, **given: Any) -> "Settings":
        """Combine the three sources. An argument of ``None`` counts as not given."""
        variables = {name: os.environ.get(f"TEDDER_{name.upper()}") or None for name in _TYPES}
        chosen = _checked(variables, "the TEDDER_ variables") | _checked(given, "the arguments")
        local = _from_file(Path(FILE_NAME))
        home = (local | chosen).get("home") or cls().home
        return cls(**(_from_file(home / FILE_NAME) | local | chosen))


_TYPES = {setting.name: setting.type for setting in fields(Settings)}


def _from_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path.absolute()}: {error}. Correct or delete the file.") from error
    return _checked(values, str(path.absolute()), path.parent)


def _checked(values: Mapping[str, Any], origin: str, folder: Path = Path()) -> dict[str, Any]:
    for name in values.keys() - _TYPES.keys():
        close = difflib.get_close_matches(name, _TYPES, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_TYPES)}."
        raise UsageError(f"Unknown setting {name!r} in {origin}. {advice}")
    return {name: _convert(name, value, origin, folder) for name, value in values.items() if value is not None}


def _convert(name: str, value: Any, origin: str, folder: Path) -> Any:
    kind, text = _TYPES[name], str(value).strip()
    if kind is Path and isinstance(value, str | os.PathLike):
        return (folder / Path(value).expanduser()).absolute()
    if kind is str and isinstance(value, str | os.PathLike):
        return text
    if kind is bool and text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    if kind is int and text.isdecimal():
        return int(text)
    wanted = "true or false" if kind is bool else "a whole number from 0" if kind is int else "text"
    raise UsageError(f"The setting {name} is {value!r} in {origin}. It must be {wanted}.")
