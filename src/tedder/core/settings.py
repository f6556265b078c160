"""Settings, from arguments, then ``TEDDER_*`` variables, then ``tedder.toml``."""

import difflib
import getpass
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, get_args

import platformdirs

from tedder.core.errors import UsageError
from tedder.core.limits import KINDS, Limits
from tedder.core.regex import regex

FILE_NAME = "tedder.toml"
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
REQUEST_SECONDS = 300
PROVIDERS = ("local", "openai", "anthropic", "ollama")
BUILT_IN = "HuggingFaceTB/SmolLM3-3B"
_DECIMAL = regex(r"(?:\d{1,15}\.?\d*|\.\d+)(?:e-\d+)?")
_LISTS = "plugins allowed_hosts server_hosts".split()
_LISTS += "discord_servers discord_users discord_channels discord_listen discord_speak".split()
"""These may be given as lists, too."""
_SWITCHES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def split_model(model: str, what: str = "The model", providers: Sequence[str] = PROVIDERS) -> tuple[str, str]:
    """The provider, and its name for the model."""
    provider, _, name = (f"local:{BUILT_IN}" if model == "local" else model).partition(":")
    if provider not in providers or not name.strip():
        forms = " or ".join(each if each == "local" else f"{each}:NAME" for each in providers)
        raise UsageError(f"{what} is {model!r}. It must be {forms}. Most other servers take openai:NAME with a URL.")
    return provider, name.strip()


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
    database_url: str = field(default="", repr=False)

    base_url: str = ""
    api_key: str = field(default="", repr=False)
    instructions: str = ""
    price: str = ""
    temperature: float | None = None
    context_tokens: int | None = None
    evidence_tokens: int = 8000
    max_output_tokens: int | None = None
    reasoning_effort: str = ""
    tool_rounds: int = 6
    retries: int = 3
    request_seconds: float | None = None
    remote_embedder: str = "none"
    remote_embedder_url: str = ""
    remote_embedder_key: str = field(default="", repr=False)

    max_tokens: int | None = 300_000
    max_calls: int | None = 100
    max_cost: float | None = None
    max_seconds: float | None = 600
    daily_tokens: int | None = None
    daily_calls: int | None = None
    daily_cost: float | None = None
    daily_seconds: float | None = None
    total_tokens: int | None = None
    total_calls: int | None = None
    total_cost: float | None = None
    total_seconds: float | None = None

    memory: bool = True
    memory_tokens: int = 4000
    variety: bool = False
    seed: int | None = None

    time_zone: str = ""
    plugins: str = ""
    dry_run: bool = False
    allowed_hosts: str = ""
    allow_private_hosts: bool = False

    server_hosts: str = ""
    server_rate: int = 6000
    server_processes: int = 1

    discord_token: str = field(default="", repr=False)
    discord_servers: str = ""
    discord_users: str = ""
    discord_channels: str = ""
    discord_listen: str = ""
    discord_speak: str = ""
    discord_wait_seconds: float = 120
    discord_quiet_seconds: float = 1800

    trace_days: float | None = None
    otlp_url: str = ""
    otlp_text: bool = False

    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    reader: str = "deepset/tinyroberta-squad2, distilbert/distilbert-base-cased-distilled-squad"
    tagger: str = "dslim/distilbert-NER"
    entailer: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    multilingual_embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    multilingual_reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    offline: bool = False

    embed_on_add: int = 300_000
    embed_on_ask: int = 20_000
    max_file_mb: int = 200
    max_unpacked_mb: int = 500
    max_nesting: int = 100
    max_pictures: int = 30
    max_pages: int = 100
    fetch_seconds: int = 30

    def __post_init__(self) -> None:
        for name, providers in (("model", PROVIDERS), ("remote_embedder", ("openai", "ollama"))):
            if getattr(self, name) != "none":
                split_model(getattr(self, name), f"The setting {name}", providers)
        for name in ("request_seconds", "max_output_tokens", "context_tokens", "trace_days"):
            if getattr(self, name) == 0:
                raise UsageError(f"The setting {name} is 0. Give more, or leave it out.")
        if self.reasoning_effort not in ("", *EFFORTS):
            raise UsageError(f"The setting reasoning_effort is {self.reasoning_effort!r}. Give {', '.join(EFFORTS)}.")

    @property
    def has_built_in_model(self) -> bool:
        return self.model.partition(":")[0] == "local"

    def limits(self, prefix: str) -> Limits:
        """Those of an answer (``max``), of a user's day (``daily``), or of the home (``total``)."""
        return Limits(*(getattr(self, f"{prefix}_{kind}") for kind in KINDS))

    def as_arguments(self) -> dict[str, Any]:
        """What gives these same settings, in another process too."""
        return {name: "none" if value is None else value for name, value in vars(self).items()}

    def changed(self, **given: Any) -> "Settings":
        """A checked copy. An argument of ``None`` counts as not given."""
        return replace(self, **_checked(given, "the arguments"))

    @classmethod
    def load(cls, **given: Any) -> "Settings":
        """Combine the three sources. An argument of ``None`` counts as not given."""
        variables = {name: os.environ.get(f"TEDDER_{name.upper()}") or None for name in _TYPES}
        chosen = _checked(variables, "the TEDDER_ variables") | _checked(given, "the arguments")
        local = _from_file(Path(FILE_NAME))
        home = (local | chosen).get("home") or cls().home
        return cls(**(_from_file(home / FILE_NAME) | local | chosen))


_TYPES: dict[str, Any] = {setting.name: setting.type for setting in fields(Settings)}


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
    kind, *optional = get_args(_TYPES[name]) or [_TYPES[name]]
    if kind is str and type(value) in (list, tuple, int) and name in _LISTS:
        value = ", ".join(map(str, [value] if isinstance(value, int) else value))
    text = str(value).strip()
    if optional and text.lower() == "none":
        return None
    if kind is Path and isinstance(value, str | os.PathLike):
        return (folder / Path(value).expanduser()).absolute()
    if kind is str and isinstance(value, str | os.PathLike):
        return text
    if kind is bool and text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    if kind is int and text.isdecimal():
        return int(text)
    if kind is float and _DECIMAL.fullmatch(text):
        return float(text)
    wanted = {bool: "true or false", int: "a whole number from 0", float: "a number from 0"}.get(kind, "text")
    shown = "not text" if name.endswith(("key", "token", "database_url")) else repr(value)
    raise UsageError(
        f"The setting {name} is {shown} in {origin}. It must be {wanted}{', or none' if optional else ''}."
    )
