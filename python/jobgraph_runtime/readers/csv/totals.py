"""Rows of a CSV file that add up the others. They are known by their label, or else by their sums."""

from __future__ import annotations

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ...engine.literals import sql_value
from ..context import ReadContext
from ..text.files import file_name

TOTALS_WORD = r"(?i:(?:grand |sub-?)?(?:totals?|totais|totale|totaal|sum|summe|gesamt|soma)(?: geral| general)?)"
TOTALS_LABEL = rf"[\s\x1f]*+{TOTALS_WORD}(?::|\s*\x1f)"
DOUBTFUL_LABEL = rf"\s*+(?:{TOTALS_WORD}\b[^\x1f]*+)?\x1f"
"""A first cell that is empty, or such as "Total sales"."""


def has_numbers_after(label: str, cells: list[str]) -> str:
    """SQL for whether a row starts with the regex `label`, and has only numbers after it."""
    numbers = r"(?=.*\d)(?!.*\d[-/:]\d)[\P{L}R]*"  # No date or time, and no letter but that of R$.
    return f"array_join(array({', '.join(cells)}), char(31), '') RLIKE " + sql_value(rf"(?s)^(?:{label}){numbers}\z")


class CsvTotals:
    def __init__(self, context: ReadContext, cells: list[str], separator: str) -> None:
        self.context = context
        self.cells = cells
        self.text = F.array_join(F.array(*cells), separator, "")
        self.is_labelled = F.expr(has_numbers_after(TOTALS_LABEL, cells))

    def suspicion(self) -> str:
        """SQL that is NULL in every row unless `report` is worth its passes."""
        if self.context.options.find("skipTotals") is not None:
            return "NULL"
        return f"IF({has_numbers_after(f'{TOTALS_LABEL}|{DOUBTFUL_LABEL}', self.cells)}, '1', NULL)"

    def leave_out(self, rows: DataFrame) -> DataFrame:
        sums = self.final_sums(rows).collect()
        for uri, text in sums[:1]:
            self.context.warn(f"The last row of {file_name(uri)} is left out, as it holds sums: {text[:120]!r}.")
        rows, found = rows.filter(~self.is_labelled), [f"{uri} {text}" for uri, text in sums]
        return rows.filter(~F.concat_ws(" ", "_file", self.text).isin(found)) if found else rows

    def report(self, rows: DataFrame) -> None:
        """Refuses a file that ends in a row of totals. Elsewhere such a row may be data."""
        files = (
            self.placed(rows, self.is_labelled)
            .groupBy("_file")
            .agg(F.max_by("text", "place").alias("last"), F.max("text").alias("some"))
        )
        for uri, last, some in files.filter("some IS NOT NULL").orderBy(F.desc_nulls_last("last")).take(1):
            if last:
                raise self.context.error(self.message(uri, last))
            self.context.warn(self.message(uri, some))
        for uri, text in self.final_sums(rows).take(1):
            raise self.context.error(self.message(uri, text))

    def final_sums(self, rows: DataFrame) -> DataFrame:
        """The file and text of each last row that has a doubtful label, and the sum of two or more numbers above."""
        numbers = [
            F.expr(f"try_cast(translate(regexp_replace({cell}, '[^-0-9{mark}]', ''), ',', '.') AS DOUBLE)")
            for cell in self.cells
            for mark in ".,"
        ]
        placed = self.placed(rows, F.expr(has_numbers_after(DOUBTFUL_LABEL, self.cells)))
        measures = (
            "max_by(text, place) AS text",
            "max_by(n, place) AS last",
            "sum(n) AS sum",
            "count_if(n <> 0) AS terms",
        )
        return (
            placed.select(
                "_file",
                "place",
                "text",
                self.is_labelled.alias("is_labelled"),
                F.posexplode(F.array(*numbers)).alias("position", "n"),
            )
            .withColumn("n", F.when(~F.col("is_labelled"), F.col("n")))
            .groupBy("_file", "position")
            .agg(*map(F.expr, measures))
            .filter("text IS NOT NULL AND terms > 2 AND abs(sum - 2 * last) < abs(last) * 1e-9")
            .select("_file", "text")
            .distinct()
        )

    def placed(self, rows: DataFrame, is_wanted: Column) -> DataFrame:
        """Adds each row's `place` in its file, and the `text` of those that are wanted."""
        place = F.struct("_split", F.monotonically_increasing_id())
        return rows.select("_file", *self.cells, place.alias("place"), F.when(is_wanted, self.text).alias("text"))

    def message(self, uri: str, text: str) -> str:
        return (
            f"{file_name(uri)} has what looks like a row of totals: {text[:120]!r}. "
            "Set the option skipTotals: true leaves such rows out, and false reads them as data."
        )
