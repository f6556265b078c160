"""A knowledge assistant that answers from your files, with citations, and shows its work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tedder.app import Tedder
    from tedder.core.answer import Answer, Citation
    from tedder.core.errors import TedderError
    from tedder.documents.own_readers import reader
    from tedder.evals.api import Evals
    from tedder.tools.caller import Caller
    from tedder.tools.tool import tool

__all__ = ["Answer", "Caller", "Citation", "Evals", "Tedder", "TedderError", "reader", "tool"]

_MODULES = {
    "Answer": "tedder.core.answer",
    "Caller": "tedder.tools.caller",
    "reader": "tedder.documents.own_readers",
    "tool": "tedder.tools.tool",
    "Citation": "tedder.core.answer",
    "Evals": "tedder.evals.api",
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
