"""Remove the files and empty the vector stores whose time is up."""

from tedder.core.scope import Scope
from tedder.memory.history import channel_of
from tedder.server.openai import files, stores
from tedder.server.openai.store_files import EXPIRED
from tedder.server.visitor import Site, Visitor


def expire(site: Site) -> None:
    """Safe to repeat: each stays due until all that it held is gone."""
    for found in site.tedder.objects.expired():
        visitor = Visitor(site, _scope_of(found["_owner"], site.tedder.scope.user), is_admin=True)
        if found["object"] == "file":
            files.remove(visitor, found)
        else:
            stores.empty(visitor, found["id"])
            visitor.objects.change("vector_store", found["id"], "", lambda _: {"status": EXPIRED})


def _scope_of(owner: str, anyone: str) -> Scope:
    """One that sees the owner's things."""
    return Scope(owner.removeprefix("user:")) if owner.startswith("user:") else Scope(anyone, channel_of(owner))
