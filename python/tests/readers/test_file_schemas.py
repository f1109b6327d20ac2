from __future__ import annotations

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql.types import (
    ArrayType,
    DataType,
    DateType,
    DecimalType,
    DoubleType,
    FloatType,
    IntegerType,
    LongType,
    NullType,
    StringType,
    StructType,
)

from jobgraph_runtime.engine.identifiers import type_sql
from jobgraph_runtime.engine.options import Options
from jobgraph_runtime.readers.json.keys import with_keys_of
from jobgraph_runtime.readers.listing import hidden_patterns
from jobgraph_runtime.readers.parquet_footer import nanosecond_columns
from jobgraph_runtime.readers.typed_files import wider_type


@pytest.mark.parametrize(
    ("types", "wider"),
    [
        ([IntegerType(), LongType(), NullType()], LongType()),
        ([IntegerType(), FloatType()], DoubleType()),
        ([DecimalType(4, 3), IntegerType()], DecimalType(13, 3)),
        ([DecimalType(4, 3), DoubleType()], None),
        ([IntegerType(), StringType()], None),
        ([DateType(), LongType()], None),
    ],
)
def test_the_wider_type_changes_no_value(types: list[DataType], wider: DataType | None) -> None:
    assert wider_type(types) == wider


def test_keys_that_hold_only_empty_objects_become_text() -> None:
    whole = with_keys_of(StructType().add("id", LongType()), {"id": 1, "a": {"b": {}}, "c": [{}]})
    assert whole and type_sql(whole) == "struct<a:struct<b:string>,c:array<string>,id:bigint>"


def test_a_type_quotes_the_names_that_need_it() -> None:
    inner = StructType().add("dc:title", StringType()).add("a,`b`", DecimalType(4, 1)).add("id", LongType())
    assert type_sql(ArrayType(inner)) == "array<struct<`dc:title`:string,`a,``b```:decimal(4,1),id:bigint>>"


@pytest.mark.parametrize(
    ("pattern", "files", "options", "hidden"),
    [
        ("/in/a.csv", ["file:///in/a.csv"], {}, []),
        ("/in/.a.csv", [], {}, ["/in/.a.csv"]),
        ("s3a://lake/in", ["s3a://lake/in/a.tsv.gz"], {}, ["s3a://lake/in/_*.{csv,tsv}{,.gz,.bz2}"]),
        ("/in", ["file:///in/day=1/a.csv"], {"pathGlobFilter": "*.csv"}, ["/in/*=*/_*.csv"]),
        ("/in/orders*", ["file:///in/orders1.csv"], {}, []),
    ],
)
def test_hidden_files_are_sought_where_the_path_would_take_them_in(
    pattern: str, files: list[str], options: dict[str, str], hidden: list[str]
) -> None:
    assert hidden_patterns(pattern, files, "csv", Options(options)) == hidden


def test_a_footer_tells_which_columns_have_nanoseconds() -> None:
    times = [pa.timestamp("ns"), pa.timestamp("us"), pa.list_(pa.timestamp("ns", "UTC")), pa.decimal128(20, 2)]
    schema = pa.schema([(f"c{at}" * 70, type) for at, type in enumerate([*times, *[pa.int8()] * 12])])
    sink = pa.BufferOutputStream()
    pq.write_table(schema.empty_table(), sink)
    data = sink.getvalue().to_pybytes()
    footer = data[-8 - int.from_bytes(data[-8:-4], "little") :]
    assert nanosecond_columns(footer) == [False, None, True, *[None] * 13]
