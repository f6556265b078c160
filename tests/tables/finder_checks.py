"""Shorthand for tests of the finders."""

from tedder.documents.readers import read_document
from tedder.tables.finders.document import find_tables


def tables_in(name, content):
    tables = find_tables(read_document(content if isinstance(content, bytes) else content.encode(), name), name)
    for table in tables:
        table.sources = [f"/data/shop/{name}"]
    return tables


def table_in(name, content):
    (table,) = tables_in(name, content)
    return table


def field(table, name):
    return next(field for field in table.fields if field.name == name)


def column(table, name):
    return [field(table, name).text_at(row) for row in range(len(table))]


def row(table, number):
    return {field.name: text for field in table.fields if (text := field.text_at(number))}
