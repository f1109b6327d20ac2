"""The columns of a Parquet file as its footer has them. Spark tells only the types that it would give them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..engine.options import Options
from .listing import Listing

Struct = dict[int, Any]
"""By the numbers that parquet.thrift gives the fields."""

SCHEMA = 2
NUM_CHILDREN, LOGICAL_TYPE = 5, 10
TIMESTAMP, IS_ADJUSTED_TO_UTC, UNIT, NANOS = 8, 1, 2, 3


def read_footer(file: Listing) -> bytes:
    """Only Spark may be able to reach the file, and as lines it need not hold all of it."""
    lines = file.load("text", Options({"lineSep": "\n"}).over(file.context.options)).selectExpr("CAST(value AS BINARY)")
    count = 2_000
    while True:
        last = lines.tail(count)
        data = b"\n".join(bytes(row[0]) for row in last)
        start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
        if start >= 0 or len(last) < count:
            return data[start:]
        count *= 16


def nanosecond_columns(footer: bytes) -> list[bool | None]:
    """For each leaf column in order: None unless it has times in nanoseconds, and then whether they are instants."""
    _, *elements = thrift_struct(iter(footer), until=SCHEMA)[SCHEMA]
    times = [element.get(LOGICAL_TYPE, {}).get(TIMESTAMP) for element in elements if not element.get(NUM_CHILDREN)]
    return [time[IS_ADJUSTED_TO_UTC] if time and NANOS in time[UNIT] else None for time in times]


def thrift_struct(data: Iterator[int], until: int | None = None) -> Struct:
    """Thrift's compact protocol, as far as a schema uses it."""
    fields: Struct = {}
    number = 0
    while until not in fields and (header := next(data)):
        number = number + (header >> 4) if header >> 4 else varint(data) >> 1
        fields[number] = thrift_value(data, header & 15)
    return fields


def thrift_value(data: Iterator[int], kind: int) -> Any:
    true, false, byte, binary, items, struct = 1, 2, 3, 8, 9, 12
    if kind in (true, false):
        return kind == true
    if kind == byte:
        return next(data)
    if kind == binary:
        return bytes(next(data) for _ in range(varint(data)))
    if kind == items:
        header = next(data)
        return [thrift_value(data, header & 15) for _ in range(varint(data) if header >> 4 == 15 else header >> 4)]
    return thrift_struct(data) if kind == struct else varint(data) >> 1


def varint(data: Iterator[int]) -> int:
    byte = next(data)
    return byte if byte < 128 else byte - 128 + (varint(data) << 7)
