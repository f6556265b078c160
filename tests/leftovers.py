"""Look for text in every byte of a store and of its export."""

from pathlib import Path


def leftovers(tedder, *secrets):
    """Those of the secrets that are still somewhere, in any letter case."""
    home = Path(tedder.settings.home)
    export = home.parent / "leftovers.tedder"
    tedder.settle()
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    tedder.export_store(export, overwrite=True)
    kept = (kept + export.read_bytes()).lower()
    export.unlink()
    return [secret for secret in secrets if secret.lower().encode() in kept]
