"""Column types that hold and order the same values on both databases."""

import json
import struct
from array import array
from collections.abc import Callable
from typing import Any

import sqlalchemy
from sqlalchemy import ColumnElement, Dialect, TypeDecorator, func
from sqlalchemy.types import UserDefinedType

_HEAD = struct.Struct(">HH")
_ROW_HEAD_BYTES = 12
"""A row's number of fields, and the type and length of its first."""


class _JsonText(TypeDecorator[Any]):
    """PostgreSQL's own JSON types refuse NaN and some escapes, which a trace may hold."""

    impl, cache_ok, should_evaluate_none = sqlalchemy.Text, True, True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return json.dumps(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return value and json.loads(value)


class HalfVector(UserDefinedType[bytes]):
    """pgvector's 16-bit floats. To Tedder they are little-endian bytes, as on SQLite."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "halfvec"

    def column_expression(self, column: ColumnElement[bytes]) -> ColumnElement[bytes]:
        # PostgreSQL's own function, since a role may have no right to the schema that pgvector's is in.
        return func.record_send(func.row(column), type_=self)

    def result_processor(self, dialect: Dialect, kind: object) -> Callable[[Any], bytes]:
        return self.received

    @staticmethod
    def received(row: bytes) -> bytes:
        return _swapped(row[_ROW_HEAD_BYTES + _HEAD.size :])

    @staticmethod
    def to_send(vector: bytes) -> bytes:
        return _HEAD.pack(len(vector) // 2, 0) + _swapped(vector)


def _swapped(data: bytes) -> bytes:
    pairs = array("H", data)
    pairs.byteswap()
    return pairs.tobytes()


Integer = sqlalchemy.Integer().with_variant(sqlalchemy.BigInteger(), "postgresql")
Text = sqlalchemy.Text().with_variant(sqlalchemy.Text(collation="C"), "postgresql")
JSON = sqlalchemy.JSON().with_variant(_JsonText(), "postgresql")
Vector = sqlalchemy.LargeBinary().with_variant(HalfVector(), "postgresql")
