"""How a CSV file is laid out, as far as its first lines tell."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field, replace

from ...engine.errors import JobError
from ..context import ReadContext
from ..text.files import TextSample
from .units import find_csv_units


@dataclass
class CsvRecord:
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


@dataclass
class CsvDialect:
    separator: str
    quote: str
    escape: str
    comment: str
    padded: bool = False
    """Whether spaces follow the separators."""

    def parse(self, text: str, first_line: int = 1, *, strict: bool = False) -> tuple[list[CsvRecord], int | None]:
        """The records that are not empty; when `strict`, only up to one whose quotes are wrong, and its line."""
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        if strict and self.quote:  # Spark allows spaces after a closing quote.
            quote, end = re.escape(self.quote), rf"{re.escape(self.separator)}|\n"
            text = re.sub(rf"(?<=[^{quote}{re.escape(self.separator)}\n]{quote}) +(?={end})", "", text)
        lines = io.StringIO(text.replace(self.separator, "\x1f").replace("\0", "\ufffd"))
        reader = csv.reader(
            ("\n" if self.comment and line.startswith(self.comment) else line for line in lines),
            delimiter="\x1f",
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=None if self.escape == self.quote else self.escape or None,
            skipinitialspace=self.padded,
            strict=strict,
        )
        records, line = [], first_line
        try:
            for cells in reader:
                if "".join(cells).strip():
                    records.append(CsvRecord(line, [cell.replace("\x1f", self.separator) for cell in cells]))
                line = first_line + reader.line_num
        except csv.Error:
            return records, line
        return records, None


@dataclass
class CsvLayout:
    dialect: CsvDialect
    header: list[str]
    """The header's cells. Without a header, as many blanks as there are columns."""
    width: int
    """The number of cells in a row: more than in the header where each row ends in a separator."""
    titles: int
    """How many records that are not empty lie above the table."""
    units: list[str] | None
    """The cells of a row of units that is to be left out."""
    starts_with_header: bool
    """Whether a file's first record is the header, with a cell for each of a row's."""
    has_line_breaks: bool = field(compare=False)
    first_line: str | None = field(compare=False)
    """The file's first line, if that is the whole of the first record."""


def find_csv_layout(context: ReadContext, sample: TextSample, skip_rows: int, declared: list[str]) -> CsvLayout | None:
    """None for a file without a record. With `declared` columns, nothing is guessed about the rows."""
    options = context.options
    lines = re.split(re.escape(options.find("lineSep") or "") or r"\r\n|\r|\n", sample.text)
    separator = (options.find("sep", "delimiter") or "").replace("\\t", "\t")
    for index, line in enumerate(lines[: skip_rows + 1]):
        if announced := re.fullmatch(r'"?sep=(.)"?[,;\t]*', line, re.IGNORECASE):
            separator, skip_rows = separator or announced[1], max(skip_rows, index + 1)
    above, text = "\n".join(lines[:skip_rows]), "\n".join(lines[skip_rows:])

    quote = options.find("quote")
    quote = '"' if quote is None else quote
    dialect = CsvDialect(separator, quote, options.find("escape") or quote, options.find("comment") or "")
    dialect.separator = separator or find_csv_separator(context, sample.file, text, dialect)
    first = next((record.cells for record in dialect.parse(text)[0]), [])
    dialect.padded = options.flag("ignoreLeadingWhiteSpace", len(first) > 1 and all(c[:1] == " " for c in first[1:]))
    records = parse_csv_quotes(context, sample, text, skip_rows + 1, dialect)
    if not records:
        if not sample.is_whole:
            raise context.error(f"No table starts in the first {len(lines) - 1} lines of {sample.file}.", "skip_rows")
        return None

    header, widths = records[0].cells, {len(record.cells) for record in records[1:]}
    has_header = options.flag("header", True)
    is_known = bool({name.lower() for name in declared} & {cell.strip().lower() for cell in header})
    if has_header and not is_known:
        refuse_csv_title(context, sample.file, records)
    starts_with_numbers = all(re.fullmatch(r" *-?\d[\d.,/: -]*", record.cells[0]) for record in records[:2])
    if starts_with_numbers and not is_known and not options.find("header"):
        raise context.error(
            f"Line {records[0].line} of {sample.file} starts with {header[0]!r}, which looks like a value rather than "
            "a column's name. Set the option header: false if the file has no header, true if that is it."
        )
    ends_in_separator = len(records) > 2 and widths == {len(header) + 1} and not any(r.cells[-1] for r in records[1:])
    if len(widths) == 1 and not any(cell.strip() for cell in header[min(widths) :]) and has_header:
        header = header[: min(widths)]
    titles, header_index = dialect.parse(above)[0], records[0].line - 1
    may_have_units = has_header and (not declared or options.flag("skipUnits"))
    return CsvLayout(
        dialect,
        header if has_header else [""] * len(header),
        width=len(header) + ends_in_separator,
        titles=len(titles),
        units=find_csv_units(context, sample.file, [row.cells for row in records[1:]]) if may_have_units else None,
        starts_with_header=not any(lines[:header_index]) and len(records[0].cells) == len(header) + ends_in_separator,
        has_line_breaks=any("\n" in cell for record in titles + records for cell in record.cells),
        first_line=None if header_index or any("\n" in cell for cell in header) else lines[0],
    )


def find_csv_separator(context: ReadContext, file: str, text: str, dialect: CsvDialect) -> str:
    """The one that leaves the fewest records with an unusual number of cells."""
    scores, tables = {}, {}
    for separator in ",;\t|":
        rows = tables[separator] = [record.cells for record in replace(dialect, separator=separator).parse(text)[0]]
        for width, count in Counter(len(row) for row in rows if len(row) > 1).most_common(1):
            if len(rows[0]) > 1 or count * 2 >= len(rows) or all(len(row) == width for row in rows[-2:]):
                stray_quotes = sum(cell.count('"') for row in rows for cell in row)
                scores[separator] = (count - len(rows), len(rows[0]) == width, -stray_quotes)
    best = [separator for separator, score in scores.items() if score == max(scores.values())] or [","]
    if len(best) > 1 and best[0] == ",":
        values = "\n".join(cell for row in tables[best[1]] for cell in row)
        if not re.search(r"(?<!\d),(?! )|,(?![\d ])", values):
            best.pop(0)  # The commas are decimal marks, or punctuation.
    if len(best) > 1:
        raise context.error(f"{file} could be separated by {best[0]!r} or by {best[1]!r}. Set the option sep.")
    return best[0]


def parse_csv_quotes(
    context: ReadContext, sample: TextSample, text: str, first_line: int, dialect: CsvDialect
) -> list[CsvRecord]:
    """Parses the sample, and changes the dialect's escape to a backslash if only that makes sense of the quotes."""
    if not context.is_strict:
        return dialect.parse(text, first_line)[0]
    faults = []
    for escape in [dialect.escape] if context.options.find("escape") else [dialect.escape, "\\"]:
        dialect.escape = escape
        records, fault = dialect.parse(text, first_line, strict=True)
        if not sample.is_whole and len(dialect.parse(text)[0]) - len(records) <= 1:
            return records[:-1] or records  # The sample may end inside a record.
        if fault is None:
            return records
        faults.append(fault)
    raise context.error(
        f"Line {faults[0]} of {sample.file} has a quoted value that does not end at a separator. Correct the line; "
        "or set the option quote to empty text if quotes mean nothing in this file."
    )


def quoting_error(context: ReadContext, file: str) -> JobError:
    return context.error(
        f"{file} has a quoted value that does not end at a separator. Correct the file; or set the option escape "
        "to the character that comes before its inner quotes, or quote to empty text if quotes mean nothing in it."
    )


def refuse_csv_title(context: ReadContext, file: str, records: list[CsvRecord]) -> None:
    """A first record that names fewer columns than a later one of only distinct words is a title."""
    first = records[0]
    has_index = not first.cells[0].strip() and first.filled == len(first.cells) - 1  # As pandas writes its index.
    width = Counter(len(record.cells) for record in records[1:] or records).most_common(1)[0][0]
    fullest = max(record.filled for record in records if len(record.cells) == width)
    for record in records[1:30]:
        words = {cell for cell in record.cells if re.search(r"[^\W\d]", cell)}
        could_be_header = len(words) == fullest or (len(first.cells) < width == record.filled and words)
        if could_be_header and len(record.cells) == width and record.filled > first.filled + has_index:
            raise context.error(
                f"Line {first.line} of {file} names fewer columns than line {record.line} has, so it looks like a "
                f"title. If line {record.line} is the header, set skip_rows to {record.line - 1}. "
                f"If line {first.line} is, name every column there, or set the option sep.",
                "skip_rows",
            )


def csv_column_names(header: list[str]) -> list[str]:
    """As in Spark, a blank name becomes _c and its position, and names that repeat get their position."""
    names = [cell.strip() for cell in header]
    uses = Counter(name.lower() for name in names)
    for position, name in enumerate(names):
        if not name or uses[name.lower()] > 1:
            names[position] = f"{name or '_c'}{position}"
            while uses[names[position].lower()]:
                names[position] += "_"
            uses[names[position].lower()] = 1
    return names
