"""Where a model is served, and with which key."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tedder.core.errors import UsageError
from tedder.core.settings import split_model

_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com/v1"}
_KEYS = {"api.openai.com": "OPENAI_API_KEY", "api.anthropic.com": "ANTHROPIC_API_KEY"}
_KEYS["openrouter.ai"] = "OPENROUTER_API_KEY"
_LOOPBACK = re.compile(r"localhost|::1|127(?:\.\d+){3}")
OLLAMA_PORT = 11434
SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Endpoint:
    provider: str
    name: str
    url: str
    """Without its query, which may hold a key and is never shown."""
    query: str = field(repr=False)
    key: str = field(repr=False)
    key_name: str
    """The variable that gives the key, or would."""

    @classmethod
    def of(cls, model: str, url: str = "", key: str = "", key_name: str = "TEDDER_API_KEY") -> "Endpoint":
        """A provider's own variable goes only to that provider, or to this machine."""
        provider, name = split_model(model)
        url, _, query = (url or _URLS.get(provider) or _ollama_url()).partition("?")
        host = _checked_host(url, key_name)
        variable = _KEYS.get(host) or (f"{provider.upper()}_API_KEY" if _LOOPBACK.fullmatch(host) else "")
        if not key and (host in _KEYS or os.environ.get(variable)):
            key, key_name = os.environ.get(variable, "").strip(), variable
        if not key and host in _KEYS:
            raise UsageError(f"{model} needs a key. Set {variable}, or set TEDDER_BASE_URL to a server of your own.")
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"{key_name} holds characters that no key has. Copy it again.")
        url = re.sub(r"/(?:chat/completions|messages|embeddings|api/chat|api)$", "", url.rstrip("/"))
        is_bare = not urlsplit(url).path
        needs_version = (provider == "openai" and is_bare) or (provider == "anthropic" and not url.endswith("/v1"))
        return cls(provider, name, url + ("/v1" if needs_version else ""), query, key, key_name)

    @property
    def label(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def protocol(self) -> str:
        """Ollama speaks OpenAI's under /v1."""
        return "openai" if self.provider == "ollama" and self.url.endswith("/v1") else self.provider

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_local(self) -> bool:
        return bool(_LOOPBACK.fullmatch(self.host))

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "User-Agent": "tedder"}
        if self.provider == "anthropic":
            return headers | {"anthropic-version": "2023-06-01"} | ({"x-api-key": self.key} if self.key else {})
        return headers | ({"Authorization": f"Bearer {self.key}"} if self.key else {})

    def without_key(self, text: str) -> str:
        """Servers quote a wrong key in their errors."""
        for secret in (self.key, self.query):
            text = text.replace(secret, "[key]") if len(secret) >= SHORTEST_SECRET else text
        return text


def _checked_host(url: str, key_name: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_sound = False
    if "@" in url.partition("//")[2].partition("/")[0]:
        raise UsageError(f"The model's URL holds a user name or password. Give the key as {key_name} instead.")
    if not is_sound:
        raise UsageError(f"The model's URL is {url!r}. Give one such as http://127.0.0.1:8080/v1.")
    return parts.hostname or ""


def _ollama_url() -> str:
    host = os.environ.get("OLLAMA_HOST", "").strip().replace("0.0.0.0", "127.0.0.1") or "127.0.0.1"
    if "://" in host:
        return host
    host = f"127.0.0.1{host}" if host.startswith(":") else host
    return f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:{OLLAMA_PORT}"
