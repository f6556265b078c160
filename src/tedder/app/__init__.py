"""Build everything from the settings."""

from tedder.app.tedder import Tedder

__all__ = ["Tedder"]
