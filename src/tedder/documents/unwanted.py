"""The files in a folder or archive that nobody means to add: what programs leave behind, and what may be secret."""

import re

from tedder.core.regex import regex
from tedder.core.settings import FILE_NAME

SNIFFED_BYTES = 4096
OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")

_LITTER = frozenset({"__pycache__", "__MACOSX", "node_modules", "Thumbs.db", "desktop.ini", ".DS_Store"})
_OF_A_DATABASE = regex(r".+\.(?:db|sqlite3?)-(?:wal|shm|journal)")
_NAMES = regex(
    r"""(?:
      id_(?:rsa|dsa|ecdsa|ed25519)(?:_\w+)? | .+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn)
    | (?:.+[._-])?(?:credentials?|secrets?|passwords?|tokens?)\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml)
    | client_secret.*\.json | credentials | kubeconfig | htpasswd | _netrc | pgpass\.conf | wp-config\.php
    | .*(?:accesskeys|_credentials)\.csv | .+\.env(?:\.(?:local|dev\w*|prod\w*|stag\w+|test))? | env\.(?:local|prod\w*)
    | .+\.(?:tfstate|tfvars)(?:\.json)? | .+\.tedder | tedder\.db | key[34]\.db | cookies(?:\.sqlite)? | login\ data
    )(?:\.(?:bak|backup|old|orig)|~)?""",
    re.IGNORECASE | re.VERBOSE,
)
# A key itself, and not a manual that shows its first line.
_PRIVATE_KEY = regex(rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s\\n]|[\w-]+: [\w,-]+)*[A-Za-z0-9+/]{60}")


def is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith(("~$", "._")) or bool(_OF_A_DATABASE.fullmatch(name))


def may_be_secret(name: str, start: bytes) -> bool:
    """``start`` is the file's first ``SNIFFED_BYTES``."""
    return name == FILE_NAME or bool(_NAMES.fullmatch(name) or _PRIVATE_KEY.search(start))
