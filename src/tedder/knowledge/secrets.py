"""Tell the files and folders that hold keys and passwords, or a program's own copies, from those that people mean."""

import os
import re
from pathlib import Path

from tedder.core.settings import FILE_NAME

SNIFFED_BYTES = 4096

_NAMES = re.compile(
    r"""(?:
      id_(?:rsa|dsa|ecdsa|ed25519)(?:_\w+)? | .+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn)
    | (?:.+[._-])?(?:credentials?|secrets?|passwords?|tokens?)\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml)
    | client_secret.*\.json | credentials | kubeconfig | htpasswd | _netrc | pgpass\.conf | wp-config\.php
    | .*(?:accesskeys|_credentials)\.csv | .+\.env(?:\.(?:local|dev\w*|prod\w*|stag\w+|test))? | env\.(?:local|prod\w*)
    | .+\.(?:tfstate|tfvars)(?:\.json)? | .+\.tedder | tedder\.db(?:-wal|-shm)?
    )(?:\.(?:bak|backup|old|orig)|~)?""",
    re.IGNORECASE | re.VERBOSE,
)
# A key itself, and not a manual that shows its first line.
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s\\n]|[\w-]+: [\w,-]+)*[A-Za-z0-9+/]{60}")
_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


def reason_to_skip(path: Path, is_folder: bool) -> str | None:
    """A link is judged by its target too."""
    if is_folder:
        is_environment = any(os.path.lexists(path / name) for name in _OF_AN_ENVIRONMENT)
        return "It is a Python environment. To add it anyway, name it." if is_environment else None
    names = {path.name, Path(os.path.realpath(path)).name} if path.is_symlink() else {path.name}
    if FILE_NAME in names or any(map(_NAMES.fullmatch, names)) or _holds_a_key(path):
        return "It may hold keys or passwords. To add it anyway, name it."
    return None


def _holds_a_key(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb", buffering=0) as file:
            return bool(_PRIVATE_KEY.search(file.read(SNIFFED_BYTES)))
    except OSError:
        return False
