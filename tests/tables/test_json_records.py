import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.documents import read_document
from tedder.tables.finders import json_records

LOANS = [
    {"id": 1, "who": {"name": "Zoë", "age": 31}, "tags": ["new", "late"], "fee": 1.250, "paid": True},
    {"id": 2, "who": {"name": "Bo"}, "tags": [], "fee": None, "paid": False},
]
COLUMNS = {
    "id": ["1", "2"],
    "who.name": ["Zoë", "Bo"],
    "who.age": ["31", None],
    "tags": ["new, late", None],
    "fee": ["1.25", None],
    "paid": ["true", "false"],
}


def tables_in(text, name="loans.json"):
    return json_records.find(read_document(text.encode(), name).blocks, name)[0]


def columns(table):
    return {field.name: [field.text_at(row) for row in range(len(table))] for field in table.fields}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("value", [LOANS, {"count": 2, "loans": LOANS}, {"data": {"page": {"n": 1}, "loans": LOANS}}])
def test_lists_of_objects(value, indent):
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    (table,) = tables_in(text)
    assert columns(table) == COLUMNS and table.name == "loans"
    for unit, line in zip(table.units.texts, table.units.lines, strict=True):
        assert unit in text and unit.split("\n")[0] in text.split("\n")[line - 1]


def test_a_broken_line_is_an_unfit_unit():
    lines = [json.dumps(LOANS[0]), '{"id": 3, "who', "", json.dumps(LOANS[1])]
    (table,) = tables_in("\n".join(lines), "loans.jsonl")
    assert table.units.fit.tolist() == [True, False, True] and table.units.lines.tolist() == [1, 2, 4]
    assert columns(table)["id"] == ["1", None, "2"]


def test_keys_become_a_field():
    (table,) = tables_in(json.dumps({"a7": LOANS[0], "b9": LOANS[1]}))
    assert columns(table) == {**COLUMNS, "key": ["a7", "b9"]}
    (table,) = tables_in(json.dumps({"east": LOANS, "west": LOANS[:1]}))
    assert columns(table)["key"] == ["east", "east", "west"]


def test_settings_are_no_table():
    assert tables_in(json.dumps({"server": {"host": "a", "port": 1}, "theme": {"dark": True}, "sizes": [1, 2]})) == []


@pytest.mark.parametrize("size", [2, 200])
def test_lists_inside_records_are_tables_of_their_own(size):
    shelves = [
        {"name": name, "width": 80, "books": [{"name": f"{name}{n}", "pages": n} for n in range(count)]}
        for name, count in (("top", size), ("middle", 1), ("low", 3))
    ]
    outer, inner = tables_in(json.dumps({"shelves": shelves}, indent=1), "room.json")
    assert columns(outer) == {"name": ["top", "middle", "low"], "width": ["80"] * 3}
    assert inner.name == "room books" and list(columns(inner)) == ["name", "pages", "shelves.name"]
    assert columns(inner)["shelves.name"] == ["top"] * size + ["middle"] + ["low"] * 3


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.just("long " * 500),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "name", ""]), inner),
    max_leaves=8,
)


@given(st.lists(VALUES, min_size=2, max_size=4), st.sampled_from([None, 1]), st.booleans())
def test_every_record_is_a_row_whatever_it_holds(extras, indent, is_nested):
    records = [{"n": number, "extra": extra} for number, extra in enumerate(extras)]
    table = tables_in(json.dumps({"rows": records} if is_nested else records, indent=indent))[0]
    assert columns(table)["n"] == [str(number) for number in range(len(extras))] and table.units.fit.all()


@given(VALUES)
def test_any_json_gives_sound_tables(value):
    for table in tables_in(json.dumps([value, {"a": value}])) + tables_in(json.dumps({"a": value, "b": value})):
        assert {len(field.codes) for field in table.fields} == {len(table)}
