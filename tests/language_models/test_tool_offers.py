"""The tools that a model is offered: their schemas, and what is said when it gets none."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Fail, tools_of
from pydantic import Field

from tedder.models.remote.flat_schema import flat_schema

QUESTION = "How much is the rent?"
GOOD = "It is **2,350 pounds** [1]."
KEPT = {"type", "description", "enum", "properties", "required", "items", "anyOf"}


@dataclass
class Place:
    town: str


@dataclass
class Part:
    name: str
    parts: "list[Part]"


def ship(
    start: Place,
    end: Place | None,
    load: Part,
    day: date,
    size: tuple[int, int],
    by: Literal["sea"],
    deck: Literal[1, 2],
    crates: Annotated[int, Field(le=9)] = 3,
) -> str:
    """Send a load."""
    return "Sent."


def assert_portable(schema):
    assert schema.keys() <= KEPT and isinstance(schema.get("type", ""), str)
    assert all(isinstance(each, str) for each in schema.get("enum", ()))
    assert ("items" in schema) == (schema.get("type") == "array") and ("anyOf" not in schema or len(schema) == 1)
    items = [schema["items"]] if "items" in schema else []
    for each in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *items):
        assert_portable(each)


def test_every_offered_schema_is_flat_and_still_tells_all(open_with, mock, write):
    tedder = open_with()
    tedder.register(ship)
    tedder.ask("Which of them looks odd?", write("t.csv", "Order,City,Amount\nA,Oslo,1\nB,Lima,2\nC,Oslo,3\n"))
    offered = {each["function"]["name"]: each["function"]["parameters"] for each in mock.bodies[-1]["tools"]}
    for schema in (*offered.values(), *(each.spec.parameters for each in tedder.tools())):
        assert_portable(schema)

    own = offered["ship"]["properties"]
    assert own["start"]["properties"] == own["end"]["properties"] == {"town": {"type": "string"}}
    assert own["load"]["properties"]["parts"]["items"] == {"type": "object", "description": "Like Part."}
    assert (own["size"]["items"], own["by"]["enum"]) == ({"type": "integer"}, ["sea"])
    words = [own[name]["description"] for name in ("day", "deck", "crates")]
    assert words == ['(format "date")', "One of [1, 2].", "(default 3, maximum 9)"]

    text = json.dumps(offered["query_table"])
    assert len(text) < 5500 and all(text.count(f'"{name}": {{') == 1 for name in ("field", "test", "left", "whether"))
    total = {"function": "sum", "of": {"operator": "*", "left": {"field": "Amount"}, "right": {"number": 2}}}
    having = {"test": ">", "column": {"field": "", "formula": total}, "values": [2]}
    query = {"outputs": [total], "groups": [{"field": "City"}], "having": [having], "order": {"limit": 2}}
    check = jsonschema.Draft202012Validator(offered["query_table"]).is_valid
    assert check({"table": "t", "query": query}) and not check({"table": "t", "query": query | {"where": [{}]}})


def test_definitions_that_double_do_not_grow_without_bound():
    pairs = {f"d{n}": {"properties": {side: {"$ref": f"#/$defs/d{n + 1}"} for side in "ab"}} for n in range(40)}
    assert len(json.dumps(flat_schema({"$defs": pairs, "$ref": "#/$defs/d0"}))) < 50_000


WORDS = "type properties items prefixItems anyOf oneOf allOf enum const required $ref $defs a default".split()
ANYTHING = st.recursive(
    st.none() | st.integers(0, 1) | st.sampled_from(["array", "object", "null", "a", "#", "#/$defs/a", "#/items"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=12,
)


@given(st.dictionaries(st.sampled_from(WORDS), ANYTHING, max_size=3))
def test_whatever_a_caller_gives_as_a_schema_becomes_a_flat_one(schema):
    assert_portable(flat_schema(schema))


@pytest.mark.parametrize("model", ["openai:mock", "responses:mock"])
def test_refused_tools_are_noted_in_every_answer_and_trace(model, open_with, mock, lease):
    refusal = Fail(400, "Function tools are not supported here; use /v1/responses")
    mock.script, tedder = [lambda body: refusal if tools_of(body) else GOOD], open_with(model)
    for calls in (2, 1):
        answer = tedder.ask(QUESTION, lease)
        assert (answer.usage.calls, answer.notes) == (calls, tedder.trace().warnings)
        assert "no tools. The server refused them: Function tools are not supported here" in answer.notes[0]


@pytest.mark.parametrize(
    ("settings", "can", "why"),
    [
        ({}, ["completion"], "It cannot call any"),
        ({"max_calls": 1}, ["tools"], "no room for them"),
        ({"max_tokens": 6000}, ["tools"], "no room for them"),
        ({"tool_rounds": 0}, ["completion"], None),
    ],
)
def test_tools_that_are_left_out_are_noted_unless_none_were_wanted(settings, can, why, open_with, mock, lease):
    mock.script, mock.shown = [GOOD], {"capabilities": can}
    answer = open_with("ollama:mock", **settings).ask(QUESTION, lease)
    assert not tools_of(mock.bodies[0]) and [why in note for note in answer.notes] == ([True] if why else [])
