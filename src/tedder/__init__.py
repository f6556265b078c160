"""A knowledge assistant that answers from your files, with citations, and shows its work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tedder.app import Tedder
    from tedder.assistant.answer import Answer, Citation
    from tedder.assistant.tools.caller import Caller
    from tedder.assistant.tools.tool import tool
    from tedder.core.errors import TedderError
    from tedder.evaluator import Evals

__all__ = ["Answer", "Caller", "Citation", "Evals", "Tedder", "TedderError", "tool"]

_MODULES = {
    "Answer": "tedder.assistant.answer",
    "Caller": "tedder.assistant.tools.caller",
    "tool": "tedder.assistant.tools.tool",
    "Citation": "tedder.assistant.answer",
    "Evals": "tedder.evaluator",
    "Tedder": "tedder.app",
    "TedderError": "tedder.core.errors",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that ``import tedder`` and ``tedder --help`` are instant."""
    if name == "__version__":
        return import_module("importlib.metadata").version("tedder")
    if name not in _MODULES:
        raise AttributeError(f"module 'tedder' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
