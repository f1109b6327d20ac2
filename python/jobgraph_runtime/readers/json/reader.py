"""Reads JSON with every key and digit that it has, or says why it cannot."""

from __future__ import annotations

import re

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import (
    ArrayType,
    DataType,
    DecimalType,
    DoubleType,
    FloatType,
    MapType,
    StringType,
    StructField,
    StructType,
)

from ...engine.errors import JobError
from ...engine.identifiers import backticked
from ...engine.node import Node
from ...engine.options import GivenOptions, Options
from ...engine.settings import SettingRefused
from ..context import ReadContext
from ..listing import Listing, list_files
from ..nested import Conversion, FieldNames, convert_leaves, leaves, with_leaf_types
from ..row_guard import RowFault, guard_rows
from ..text.files import TextFiles, TextSample
from .keys import CASE_SENSITIVE, key_paths, refuse_other_case, with_empty_objects
from .scan import IN_ARRAY, JsonFindings, JsonScan

MALFORMED = StructField("_malformed", StringType())


def read_json(
    node: Node,
    path: str,
    *,
    options: GivenOptions = None,
    schema: str | None = None,
    file_column: str | None = None,
    listing: Listing | None = None,
) -> DataFrame:
    context = ReadContext(node, path, Options(options), file_column)
    files = TextFiles(list_files(context, "json", listing))
    sample = files.sample()
    if sample.is_whole and not sample.text.strip():
        return context.no_rows(schema)
    declared = context.parse_schema(schema) if schema else None
    source = JsonSource(files, sample, declared)
    if not source.is_document:  # Spark parses a document whole.
        files.keep_to_head(sample, infers_types=not declared)
    return source.read_declared(declared) if declared else source.read_inferred()


class JsonSource:
    def __init__(self, files: TextFiles, sample: TextSample, declared: StructType | None) -> None:
        self.declared = declared
        self.files = files
        self.context = context = files.context
        self.sample = sample
        self.is_document = context.options.flag("multiLine", files.is_wide or starts_json_document(sample.text))
        is_strict = context.is_strict and not any(name.lower().startswith("allow") for name in context.options)
        self.scan = JsonScan(files, sample, self.is_document, is_strict)
        found = {"multiLine": self.is_document, "lineSep": None if files.is_utf8 or self.is_document else "\n"}
        # Spark skips a byte order mark only when it is not told the encoding.
        given = context.options.without("encoding", "charset").over(found)
        self.options = Options({"encoding": None if files.is_utf8 else files.encoding}).over(given)
        if context.is_strict:
            self.options = Options({"mode": "PERMISSIVE", "columnNameOfCorruptRecord": "_malformed"}).over(self.options)

    def read_inferred(self) -> DataFrame:
        findings, schema = self.scan.find("number", "blank", "empty_object"), self.infer()
        refuse_other_case(self.context, schema, None)
        if self.context.is_strict and "_malformed" in schema.names:
            known = [column for column in schema if column.name != "_malformed"] or [StructField("_", StringType())]
            self.load(StructType(known), findings, checks_rows=True).count()  # Fails at the faulty row.
        schema = with_empty_objects(schema, self.scan.texts, findings.empty_object)
        if not schema.names:
            return self.context.no_rows(None)
        return self.load(with_leaf_types(schema, self.exact_types(schema, findings)), findings, checks_rows=False)

    def read_declared(self, declared: StructType) -> DataFrame:
        is_exact = self.context.options.flag("exactTypes")
        has_decimals = any(isinstance(type, DecimalType) for _, type in leaves(declared))
        kinds = ("blank", "respelled", "number") if is_exact else ("blank", "respelled")
        keys = sorted({path[-1] for path in key_paths(declared)})
        findings = self.scan.find(*kinds, declared=keys, every_number=has_decimals)
        if findings.respelled:  # It may be a key of some other object.
            refuse_other_case(self.context, self.infer(), declared)
        if is_exact:
            self.refuse_rounding(declared, findings)
        seen = set(re.findall(r'"([^"\\]*)"\s*:', self.sample.text)) if self.sample.is_all else set()
        for name in declared.names:
            if seen and name not in seen and name.isascii():
                self.context.warn(f"No object in {self.sample.file} has the key {name}, so that column is all NULL.")
        rows = self.load(declared, findings, checks_rows=True)
        return rows.select(*map(backticked, declared.names), *self.context.file_names(declared.names))

    def infer(self) -> StructType:
        options = self.options
        if self.is_document and not self.files.is_wide and re.search(r"[*?\[\]{}]|:[^/]*$", self.sample.file):
            # Spark would take such a document's path for a pattern, so it gets each file as one line.
            options = Options({"multiLine": False, "lineSep": "\x1e"}).over(options)
        with self.context.run.settings.preferring(CASE_SENSITIVE, "true") as is_exact:
            schema = self.files.listing.load("json", options, self.infer_head() if self.files.is_head else None).schema
        if not is_exact:  # Spark may have taken two spellings of a key for one.
            names = sorted({path[-1] for path in key_paths(schema)})
            if len(set(map(str.lower, names))) < len(names) or self.scan.find("respelled", declared=names).respelled:
                advice = f"{self.context.path} has keys that differ only in letter case. Spell them alike"
                raise SettingRefused(CASE_SENSITIVE, advice)
        return schema

    def infer_head(self) -> StructType:
        """Spark would infer from every line of every file, so it gets the head's objects as one array."""
        lines = (line.strip().removesuffix(",") for (line,) in self.scan.texts.select("value").collect())
        objects = (line[1:-1].strip() if line.startswith("[") else line for line in lines)
        array = F.schema_of_json(F.lit(f"[{','.join(filter(None, objects))}]"), self.options)
        type = self.context.run.spark.range(1).select(array.alias("type")).collect()[0][0]
        return self.context.parse_schema(type.removeprefix("ARRAY<").removesuffix(">"))

    def exact_types(self, schema: StructType, findings: JsonFindings) -> dict[FieldNames, DataType]:
        """For each DOUBLE that would change a number: a DECIMAL, or text if none holds them all."""
        paths = [path for path, type in leaves(schema) if type == DoubleType()]
        keys = {path: key_of(schema, path) for path in paths if not findings.numbers[key_of(schema, path)].fits_double}
        numbers = self.scan.find("number", every_number=True).numbers if keys else {}
        scales = {key: max(found.scale, 0) for key, found in numbers.items() if found.whole + max(found.scale, 0) <= 38}
        return {path: DecimalType(38, scales[key]) if key in scales else StringType() for path, key in keys.items()}

    def refuse_rounding(self, declared: StructType, findings: JsonFindings) -> None:
        for path, type in leaves(declared):
            found = findings.numbers[key_of(declared, path)]
            is_too_long = isinstance(type, (DoubleType, FloatType)) and not found.fits_double
            if is_too_long or (isinstance(type, DecimalType) and found.scale > type.scale):
                raise self.context.changed_value_error(".".join(path), self.context.path, "a number", type)

    def load(self, schema: StructType, findings: JsonFindings, *, checks_rows: bool) -> DataFrame:
        """As in CSV, empty text among values of another type is NULL."""
        # Spark's setting for that leaves these types out.
        fractions = {
            path: type
            for path, type in leaves(schema)
            if isinstance(type, (DoubleType, FloatType)) and key_of(schema, path) in findings.blank
        }
        columns = with_leaf_types(schema, dict.fromkeys(fractions, StringType()))
        if blank := sorted(blank_among_other_types(columns, findings.blank)):
            place = f"the key {blank[-1]}" if blank[-1] != IN_ARRAY else "an array"
            advice = f'{self.context.path} has "" in {place}, which is not of text. Declare it as STRING, and cast it'
            self.context.run.settings.set("spark.sql.legacy.json.allowEmptyString.enabled", "true", advice)
        if checks_rows and self.context.is_strict:
            rows = self.files.listing.load("json", self.options, StructType([*columns, MALFORMED]))
            fault = RowFault("_malformed IS NOT NULL", "_malformed", self.malformed_error)
            selected = [*map(backticked, columns.names), *self.context.file_items(columns.names)]
            rows = guard_rows(self.context, rows, [fault], selected, self.files.listing.file_sql)
        else:
            rows = self.files.listing.load("json", Options({"mode": self.context.mode}).over(self.options), columns)
            rows = self.context.with_file_column(rows)
        return convert_leaves(rows, {path: cast_unless_blank(type) for path, type in fractions.items()})

    def malformed_error(self, text: str, file: str) -> JobError:
        if file_with_bad_bytes := self.files.first_with_bad_bytes():
            return self.files.encoding_error(file_with_bad_bytes)
        is_declared = self.declared is not None
        fault = "a value that does not fit the schema, or is not valid JSON" if is_declared else "invalid JSON"
        return self.context.error(
            f"{file} has {fault}, or something other than an object, in {text!r}. Correct the file"
            f"{' or the schema' * is_declared}, or set the option mode to DROPMALFORMED to leave such rows out.",
            "schema" if is_declared else "path",
        )


def cast_unless_blank(type: DataType) -> Conversion:
    def cast(text: Column) -> Column:
        return F.when(text != "", text.cast(type))

    return cast


def blank_among_other_types(type: DataType, blank: set[str], key: str | None = None) -> set[str]:
    """Those of the keys with empty text under which the schema expects something else."""
    found = set() if isinstance(type, StringType) else blank & {key}
    if isinstance(type, StructType):
        return found.union(*(blank_among_other_types(field.dataType, blank, field.name) for field in type))
    if isinstance(type, ArrayType):
        return found | blank_among_other_types(type.elementType, blank, IN_ARRAY)
    return blank if isinstance(type, MapType) and not isinstance(type.valueType, StringType) else found


def key_of(type: DataType, path: FieldNames) -> str:
    """The key under which the scan finds a leaf's numbers."""
    if isinstance(type, StructType):
        inner = type[path[0]].dataType
        return key_of(inner, path[1:]) if isinstance(inner, (StructType, ArrayType)) else path[0]
    return key_of(type.elementType, path) if isinstance(type, ArrayType) else IN_ARRAY


def starts_json_document(text: str) -> bool:
    """Whether the first value goes on past its first line."""
    first, *rest = re.split(r"[\r\n]+", text[max(0, min(f"{text}{{".find("{"), f"{text}[".find("["))) :].strip())
    brackets = re.sub(r'"[^"\\]*(?:\\.[^"\\]*)*"', "", first)
    return bool(rest) and len(re.findall(r"[{\[]", brackets)) > len(re.findall(r"[}\]]", brackets))
