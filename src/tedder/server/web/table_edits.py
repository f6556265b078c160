"""See and correct the fields, links and definitions of tables, by the calls that the commands make."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from tedder.app import Tedder
from tedder.knowledge.rights import are_the_teams
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visiting
from tedder.server.web.labels import labels_of
from tedder.server.web.tasks import Json, invoke, source_by
from tedder.store.source import Source
from tedder.tables.annotations import Definition, in_force
from tedder.tables.overview import TableOverview

routes = APIRouter(prefix="/api")


class OfAField(Body):
    table: str = Field(max_length=1000)
    field: str = Field(max_length=1000)


class Rename(OfAField):
    name: str = Field(max_length=1000)


class Link(OfAField):
    target: str = Field(default="", max_length=1000)
    """With none, the field is no link."""
    key: str = Field(default="", max_length=1000)


class Meaning(Body):
    term: str = Field(max_length=1000)
    meaning: str = Field(default="", max_length=1000)
    """With none, the term is no longer defined."""


@routes.get("/sources/{key}/tables")
async def tables(key: str, visitor: Visiting) -> Any:
    return await visitor.call(_tables, key)


@routes.post("/tables/field")
async def rename(body: Rename, visitor: Visiting) -> Json:
    await visitor.call(invoke, "rename_field", body.table, body.field, body.name)
    return {}


@routes.post("/tables/link")
async def link(body: Link, visitor: Visiting) -> Json:
    call = (
        ["link", body.table, body.field, body.target, body.key] if body.target else ["unlink", body.table, body.field]
    )
    await visitor.call(invoke, *call)
    return {}


@routes.get("/definitions")
def definitions(visitor: Visiting) -> list[Json]:
    visible = visitor.tedder.files()
    held = in_force(Definition, visible)
    return [
        asdict(each) | {"changeable": visitor.is_admin or not any(are_the_teams({it}, visible) for it in held[each])}
        for each in visitor.tedder.definitions()
        if each in held
    ]


@routes.post("/definitions")
async def define(body: Meaning, visitor: Visiting) -> Json:
    call = ["define", body.term, body.meaning] if body.meaning.strip() else ["undefine", body.term]
    return asdict(await visitor.call(invoke, *call))


def _tables(tedder: Tedder, _: object, key: str) -> Json:
    """Those that the source has a part in, and all that they could point at."""
    source, every, visible = source_by(tedder, key), tedder.tables(), tedder.files()
    own = [_shown(each, every, tedder.is_admin, visible) for each in every if source.location in each.sources]
    targets = [{"id": it.id, "key": it.key, "fields": [field.name for field in it.fields]} for it in every if it.rows]
    return {"tables": own, "targets": targets}


def _shown(table: TableOverview, every: list[TableOverview], is_admin: bool, visible: list[Source]) -> Json:
    labels = labels_of(table)
    return {
        "id": table.id,
        "name": table.name,
        "rows": table.rows,
        "files": len(table.sources),
        "key": table.key,
        "fields": [vars(each) | {"label": labels.get(each.name, each.name)} for each in table.fields],
        "links": [vars(each) for each in table.links],
        "incoming": [{"table": it.id, **vars(link)} for it in every for link in it.links if link.target == table.id],
        "changeable": is_admin or not are_the_teams(set(table.sources), visible),
    }
