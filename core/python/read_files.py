"""Reads the file formats other than CSV and JSON."""

from pyspark.sql import DataFrame
from pyspark.sql.types import StringType

from .options import GivenOptions, Options
from .run import Run
from .schemas import backticked
from .sources import Reading, file_pattern, load_files
from .text_files import TextFiles, drop_first_rows
from .text_spellings import Survey
from .text_types import TextColumn


def read_files(
    run: Run, node: str, path: str, *, format: str, options: GivenOptions = None, schema: str | None = None
) -> DataFrame:
    """Reads files that carry their own types. A column that only some of them have is kept."""
    reading = Reading(run, node, path, Options(options))
    source = "binaryFile" if format == "binary" else format
    df = load_files(reading, file_pattern(reading), source, reading.options.over({"mergeSchema": True}))
    if format != "avro":
        run.row_counters[node] = df.count
    return reading.conform(df, schema)


def read_txt(
    run: Run, node: str, path: str, *, options: GivenOptions = None, schema: str | None = None, skip_rows: int = 0
) -> DataFrame:
    reading = Reading(run, node, path, Options(options))
    files = TextFiles(reading)
    files.refuse_bad_bytes()
    lines = drop_first_rows(files.text(whole_files=reading.options.flag("wholetext")), skip_rows)
    return reading.conform(lines.drop("_file", "_split"), schema)


def read_xml(run: Run, node: str, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    """Reads all as text, since Spark's own inference turns 00123 into 123, then types the top-level columns."""
    reading = Reading(run, node, path, Options(options))
    files = TextFiles(reading)
    files.refuse_bad_bytes()
    given = Options({"inferSchema": False}).over(reading.options.over({"mode": "FAILFAST"}))
    if schema:
        return files.load("xml", given, reading.parse_schema(schema))
    df = files.load("xml", given)
    if not df.columns:
        reading.warn(f"{path} has no element named {given.find('rowTag')}, so it has no rows. Check the option rowTag.")
    texts = [column.name for column in df.schema if isinstance(column.dataType, StringType)]
    if not texts or not reading.options.flag("inferSchema", True):
        return df
    survey = Survey(reading, df.selectExpr("*", "input_file_name() AS _file"), list(map(backticked, texts)))
    typed = {name: TextColumn(reading, survey, at, name, backticked(name), ",") for at, name in enumerate(texts)}
    return df.selectExpr(
        *(
            f"{typed[name].inferred() if name in typed else backticked(name)} AS {backticked(name)}"
            for name in df.columns
        )
    )
