"""Where a model is served, and with which key."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.core.settings import split_model

_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com/v1"}
_OPENAI = regex(r"(?:\w+\.)?api\.openai\.com")
_AZURE = regex(r"[\w-]+\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)")
_KEYS = {
    _OPENAI: "OPENAI_API_KEY",
    _AZURE: "AZURE_OPENAI_API_KEY",
    regex(r"api\.anthropic\.com"): "ANTHROPIC_API_KEY",
    regex(r"openrouter\.ai"): "OPENROUTER_API_KEY",
}
_ROUTE = regex(r"/(chat/completions|responses|messages|embeddings|api/chat|api)$")
_PRIVATE_NAME = regex(r"[^.]+|.+\.(?:local|lan|internal|home\.arpa|ts\.net)")
_LOOPBACK = regex(r"localhost|::1|127(?:\.\d+){3}")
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
    route: str = ""
    """What was cut from the end of the URL, such as ``responses``."""

    @classmethod
    def of(cls, model: str, url: str = "", key: str = "", key_name: str = "TEDDER_API_KEY") -> "Endpoint":
        """A provider's own variable goes only to that provider, or to this machine."""
        provider, name = split_model(model)
        url, _, query = (url or _URLS.get(provider) or _ollama_url()).partition("?")
        host = _checked_host(url, key_name)
        needed = next((variable for hosts, variable in _KEYS.items() if hosts.fullmatch(host)), "")
        variable = needed or (f"{provider.upper()}_API_KEY" if _LOOPBACK.fullmatch(host) else "")
        if not key and (needed or os.environ.get(variable)):
            key, key_name = os.environ.get(variable, "").strip(), variable
        if not key and needed:
            raise UsageError(f"{model} needs a key. {advice.SET_KEY_OR_URL.format(variable)}")
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"{key_name} holds characters that no key has. Copy it again.")
        url, route, *_ = *_ROUTE.split(url.rstrip("/")), ""
        if provider == "openai" and _AZURE.fullmatch(host) and urlsplit(url).path in ("", "/openai"):
            # Only the older API, whose versions are dates, is not under /v1.
            url = url.removesuffix("/openai") + ("/openai" if re.search(r"api-version=\d", query) else "/openai/v1")
        is_bare = not urlsplit(url).path
        needs_version = (provider == "openai" and is_bare) or (provider == "anthropic" and not url.endswith("/v1"))
        return cls(provider, name, url + ("/v1" if needs_version else ""), query, key, key_name, route)

    @property
    def label(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def protocol(self) -> str:
        """``openai`` stands for chat completions, which Ollama too speaks under /v1."""
        if self.provider != "openai" and not (self.provider == "ollama" and self.url.endswith("/v1")):
            return self.provider
        has_responses = self.is_openai or (self._is_azure and self.url.endswith(("/openai", "/openai/v1")))
        is_chosen = self.route == "responses" or (has_responses and self.route != "chat/completions")
        return "responses" if is_chosen else "openai"

    @cached_property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_local(self) -> bool:
        return bool(_LOOPBACK.fullmatch(self.host))

    @cached_property
    def is_own(self) -> bool:
        """Whether it is on this machine or a private network, where a prompt may take minutes to read."""
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return bool(_PRIVATE_NAME.fullmatch(self.host))

    @cached_property
    def is_openai(self) -> bool:
        return bool(_OPENAI.fullmatch(self.host))

    @property
    def _is_azure(self) -> bool:
        """A gateway in front of it is known by the query."""
        return bool(_AZURE.fullmatch(self.host)) or "api-version=" in self.query

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "User-Agent": "tedder"}
        if self.provider == "anthropic":
            return headers | {"anthropic-version": "2023-06-01"} | ({"x-api-key": self.key} if self.key else {})
        if self.key and self._is_azure and not self.key.startswith("eyJ"):  # That begins a token of Entra's.
            return headers | {"api-key": self.key}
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
