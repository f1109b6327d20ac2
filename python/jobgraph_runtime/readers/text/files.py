"""A source's files as text. All is read through Spark, since the driver may not be able to reach them."""

from __future__ import annotations

import codecs
import re
from copy import copy
from dataclasses import dataclass, replace

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ...engine.errors import JobError
from ...engine.literals import sql_value
from ...engine.options import Options
from ...stores.charsets import allow_charset
from ..listing import Listing, file_name

SAMPLE_LINES = 500
SAMPLE_LINE_BYTES = 256 * 1024
HEAD_LINE_BYTES = 1024


class TextFiles:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.context = context = listing.context
        self.encoding = context.options.find("encoding", "charset") or "UTF-8"
        try:
            codec = codecs.lookup(self.encoding).name
        except LookupError:
            raise context.error(f"There is no encoding {self.encoding}. Try UTF-8 or windows-1252.") from None
        if codec == "iso8859-1":  # As in browsers: such files use its control codes for € and curly quotes.
            self.encoding = "windows-1252"
            context.options = Options({"encoding": self.encoding}).over(context.options.without("charset"))
        self.is_utf8 = codec == "utf-8"
        self.is_wide = codec.startswith(("utf-16", "utf-32"))
        """Whether a line break takes several bytes, so that Spark cannot split the files at one."""
        self.is_head = False
        """Whether a preview has left out later lines or files."""
        self.line_limit: int | None = None
        self.fetched_lines: list[str] = []
        """All the lines up to `line_limit`, or none if one is too long to fetch."""
        if not self.is_utf8:
            allow_charset(context.run, self.encoding)

    def only(self, uris: list[str]) -> TextFiles:
        narrowed = copy(self)
        narrowed.listing = self.listing.only(uris)
        return narrowed

    def keep_to_head(self, sample: TextSample, *, infers_types: bool) -> None:
        """Where a preview allows it, narrows a long source to its first files, or the first lines of its first."""
        context = self.context
        count = context.run.plan.head_lines.get(context.node.id)
        if count is None or sample.is_all or self.is_wide:
            return
        comment = context.options.find("comment")
        is_comment = f"startswith(value, {sql_value(comment)})" if comment else "false"
        is_record = rf"value RLIKE '[^\\x00- ]' AND NOT {is_comment}"
        short_line = f"IF(octet_length(value) <= {HEAD_LINE_BYTES}, CAST(value AS BINARY), NULL)"
        lines = self.text().selectExpr("_file", f"{is_record} AS is_record", f"{short_line} AS data").take(count + 1)
        if len(lines) <= count:
            return
        *head, (last, _, _) = lines
        if whole := {line["_file"] for line in head} - {last}:
            self.listing, count = self.listing.only(whole), sum(line["_file"] != last for line in head)
        else:
            # No row is parsed from beyond the lines that are scanned, of which one may be the header.
            records = sum(line.is_record for line in head) - 1
            self.listing, self.line_limit = replace(self.listing.only([last]), limit=max(records, 0)), count
            if all(line.data is not None for line in head):
                self.fetched_lines = [line.data.decode(errors="replace") for line in head]
        self.is_head = True
        context.run.events.emit("head", node=context.node.id, lines=count, infersTypes=infers_types)

    def undecoded(self, **options: object) -> DataFrame:
        given = self.context.options.without("encoding", "charset", "wholetext", "lineSep")
        return replace(self.listing, limit=self.line_limit).load("text", Options(options).over(given))

    def text(self, *, whole_files: bool = False, splits: bool = False) -> DataFrame:
        """A row for each line or file: `value`, any partition columns, `_file`, and with `splits` also `_split`."""
        line_end = self.context.options.find("lineSep")
        rows = self.undecoded(wholetext=whole_files or self.is_wide, lineSep=None if self.is_wide else line_end)
        value = F.col("value") if self.is_utf8 else F.decode(F.col("value").cast("binary"), self.encoding)
        if whole_files or self.is_wide:
            value = F.when(value.startswith("\ufeff"), F.substring(value, 2, 2**31 - 1)).otherwise(value)
        rows = rows.selectExpr("*", *place_items(self.listing, splits=splits)).withColumn("value", value)
        if self.is_wide and not whole_files:
            lines = F.split(F.regexp_replace("value", r"\r?\n\z", ""), r"\r?\n")
            return rows.withColumn("value", F.explode(lines))
        return rows

    def sample(self) -> TextSample:
        """The start of the first file that is not blank."""
        lines = self.undecoded(lineSep="\n")  # Joined again, these are the file's very bytes.
        start = f"substring(CAST(value AS BINARY), 1, {SAMPLE_LINE_BYTES})"
        rows = lines.selectExpr(start, "_metadata.file_path").limit(SAMPLE_LINES).collect()
        uri = next((uri for line, uri in rows if line.strip()), "")
        own = [bytes(line) for line, file in rows if file == uri]
        cut = next((index for index, line in enumerate(own) if len(line) == SAMPLE_LINE_BYTES), None)
        data = b"\n".join([*own, b""] if cut is None else own[: cut + 1])
        file = file_name(uri) or self.context.path
        try:
            text = codecs.getincrementaldecoder(self.encoding)().decode(data)
        except UnicodeError:
            raise self.encoding_error(file) from None
        if "\0" in text[:2]:
            raise self.encoding_error(file)
        is_whole = cut is None and len(rows) < SAMPLE_LINES
        return TextSample(file, text.removeprefix("\ufeff"), is_whole, len(self.listing.files) <= 1)

    def encoding_error(self, file: str) -> JobError:
        return self.context.error(
            f"{file} is not text in {self.encoding}. Set the option encoding to the one it was saved in: "
            "often windows-1252 for files from Excel, or UTF-16 for its Unicode text."
        )

    def has_bad_bytes(self, text: Column) -> Column:
        """Java sees bytes that do not fit the encoding as U+FFFD, which a UTF-8 file may also really hold."""
        is_seen = holds(text, "\ufffd")
        return is_seen & holds(F.replace(text, F.lit("\ufffd")), "\ufffd") if self.is_utf8 else is_seen

    def first_with_bad_bytes(self) -> str | None:
        found = self.text().filter(self.has_bad_bytes(F.col("value"))).select("_file").take(1)
        return file_name(found[0][0]) if found else None

    def refuse_bad_bytes(self) -> None:
        if file := self.first_with_bad_bytes():
            raise self.encoding_error(file)


@dataclass
class TextSample:
    file: str
    text: str
    is_whole: bool
    """Whether the text runs to the end of its file."""
    is_alone: bool
    """Whether the source has no other file."""

    @property
    def is_all(self) -> bool:
        return self.is_whole and self.is_alone


def holds(text: Column, character: str) -> Column:
    """A split at one character is Java's vectorised search, which is much faster than `contains` or a regex."""
    return F.size(F.split(text, re.escape(character), 2)) > 1


def place_items(listing: Listing, *, splits: bool) -> list[str]:
    """Once a column of `_metadata` has been named and goes unused, Spark copies all of them into every row."""
    return [f"{listing.file_sql} AS _file", *["_metadata.file_block_start AS _split"] * splits]


def number_rows(rows: DataFrame) -> DataFrame:
    """Adds `_row`, which counts from 1 at the top of each file. It is NULL in the later splits of a large one."""
    position = F.row_number().over(Window.partitionBy("_file", "_split").orderBy("_row"))
    return rows.withColumn("_row", F.monotonically_increasing_id()).withColumn(
        "_row", F.when(F.col("_split") == 0, position)
    )


def drop_first_rows(rows: DataFrame, count: int) -> DataFrame:
    return number_rows(rows).filter(f"_row IS NULL OR _row > {count:d}").drop("_row") if count else rows
