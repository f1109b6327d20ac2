"""Reads JSON lines, or one array or object to a file."""

from __future__ import annotations

import json
import re
from decimal import Decimal

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from ..engine.identifiers import backticked
from ..engine.node import Node
from ..engine.options import GivenOptions, Options
from .context import ReadContext
from .text.files import TextFiles, TextSample, excerpt, file_name, no_rows


def read_json(node: Node, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    context = ReadContext(node, path, Options(options))
    files = TextFiles(context)
    sample = files.sample()
    if sample.is_whole and not sample.text.strip():
        return no_rows(context, schema)
    is_document = context.options.flag("multiLine", files.is_wide or starts_json_document(sample.text))
    found = {
        "multiLine": is_document,
        "prefersDecimal": has_long_fractions(sample.text),
        "lineSep": None if files.is_utf8 or is_document else "\n",
    }
    # Spark skips a byte order mark only when it is not told the encoding.
    given = context.options.without("encoding", "charset").over(found)
    given = Options({"encoding": None if files.is_utf8 else files.encoding}).over(given)
    declared = context.parse_schema(schema) if schema else None
    if declared:
        validate_json_keys(context, sample, declared)
    if not context.is_strict:
        return files.load("json", given, declared)

    if not any(name.lower().startswith("allow") for name in given):
        refuse_second_json_value(files, sample, is_document)
    tolerant = Options({"mode": "PERMISSIVE", "columnNameOfCorruptRecord": "_malformed"}).over(given)
    inferring = tolerant
    if is_document and not files.is_wide and re.search(r"[*?\[\]{}]", sample.file):
        # Spark would take such a document's path for a pattern, so it gets each file as one line.
        inferring = Options({"multiLine": False, "lineSep": "\x1e"}).over(tolerant)
    columns = declared or files.load("json", inferring).schema
    if declared or "_malformed" in columns.names:
        refuse_malformed_json(files, tolerant, columns, is_declared=bool(declared))
    if not columns.names:
        return no_rows(context, schema)
    df = files.load("json", Options({"mode": "FAILFAST"}).over(given), columns)
    return df.select(*map(backticked, declared.names)) if declared else df


def starts_json_document(text: str) -> bool:
    """Whether the first value goes on past its first line."""
    first, *rest = re.split(r"[\r\n]+", text[max(0, min(f"{text}{{".find("{"), f"{text}[".find("["))) :].strip())
    brackets = re.sub(r'"[^"\\]*(?:\\.[^"\\]*)*"', "", first)
    return bool(rest) and len(re.findall(r"[{\[]", brackets)) > len(re.findall(r"[}\]]", brackets))


def has_long_fractions(text: str) -> bool:
    """Whether a number has more digits than a double keeps."""
    numbers = re.findall(r"[:,\[]\s*(-?\d+\.\d+)\s*(?=[,\]}])", text)
    return any(Decimal(number) != Decimal(repr(float(number))) for number in numbers if len(number) > 16)


def validate_json_keys(context: ReadContext, sample: TextSample, declared: StructType) -> None:
    """Spark gives NULL for a declared column that no key matches exactly."""
    keys = set(re.findall(r'"([^"\\]*)"\s*:', sample.text))
    folded = {key.lower(): key for key in keys}
    for name in declared.names:
        if name not in keys and name.lower() in folded:
            message = f"The schema has the column {name}, but {sample.file} spells it {folded[name.lower()]}."
            raise context.error(f"{message} Spell it so in the schema.", "schema")
        if name not in keys and name.isascii() and sample.is_all and keys:
            context.warn(f"No object in {sample.file} has the key {name}, so that column of the schema is all NULL.")


def refuse_second_json_value(files: TextFiles, sample: TextSample, is_document: bool) -> None:
    """Spark reads the first value of a line or document, and silently drops whatever follows it."""
    unit = "file" if is_document else "line"
    remedy = "Save it as one array, or as one object on each line"
    remedy += ", or change the option multiLine." if files.context.options.find("multiLine") else "."
    if sample.is_all:
        parts = [sample.text] if is_document else re.split(r"\r\n|\r|\n", sample.text)
        for line, part in enumerate(parts):
            try:
                json.loads(part.strip().removesuffix(",") or "{}")
            except (ValueError, RecursionError) as error:
                if isinstance(error, json.JSONDecodeError) and "'" not in part:
                    place = f"line {line + error.lineno}, column {error.colno}"
                    message = f"{sample.file} is not valid JSON at {place}: {error.msg}. {remedy}"
                    raise files.context.error(message, "path") from None
                break  # Spark, which also takes single quotes, has the last word.
        else:
            return
    texts = files.text(whole_files=is_document).filter(F.col("value").rlike(r"[}\]][\s,]*[{\[]"))
    values = F.regexp_replace(F.regexp_replace("value", r",\s*\z", ""), "NaN|Infinity", "0")
    count = F.json_array_length(F.concat(F.lit("["), values, F.lit("]")))
    for text, uri in texts.filter(~count.eqNullSafe(1)).select(excerpt(F.col("value")), "_file").take(1):
        message = f"{file_name(uri)} is not one valid JSON value in the {unit} that starts {text!r}. {remedy}"
        raise files.context.error(message, "path")


def refuse_malformed_json(files: TextFiles, options: Options, columns: StructType, *, is_declared: bool) -> None:
    # Spark finds a fault only in the columns that a query uses, and needs one besides the record itself.
    known = [column for column in columns if column.name != "_malformed"] or [StructField("_", StringType())]
    rows = files.load("json", options, StructType([*known, StructField("_malformed", StringType())]))
    every_value = F.length(F.to_json(F.struct(*(backticked(column.name) for column in known))))
    faults = rows.filter("_malformed IS NOT NULL").select(
        excerpt(F.col("_malformed")), "_metadata.file_path", every_value
    )
    for text, uri, _ in faults.take(1):
        files.refuse_bad_bytes()
        fault = "a value that does not fit the schema, or is not valid JSON" if is_declared else "invalid JSON"
        raise files.context.error(
            f"{file_name(uri)} has {fault}, or something other than an object, in {text!r}. Correct the file"
            f"{' or the schema' * is_declared}, or set the option mode to DROPMALFORMED to leave such rows out.",
            "schema" if is_declared else "path",
        )
