"""Rows of a CSV file that add up the others. They are known by their label, or else by their sums."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...engine.literals import sql_value
from ..context import ReadContext
from ..listing import file_name
from ..row_guard import RowFault

TOTALS_WORD = r"(?i:(?:grand |sub-?)?(?:totals?|totais|totale|totaal|sum|summe|gesamt|soma)(?: geral| general)?)"
TOTALS_LABEL = rf"[\s\x1f]*+{TOTALS_WORD}(?::|\s*\x1f)"
DOUBTFUL_LABEL = rf"\s*+(?:{TOTALS_WORD}\b[^\x1f]*+)?\x1f"
"""A first cell that is empty, or such as "Total sales"."""
FIRST_CHARACTERS = "\tGSTgst"
ONLY_NUMBERS = r"(?=.*\d)(?!.*\d[-/:]\d)[\P{L}R]*"
"""No date or time, and no letter but that of R$."""
PLACE = "struct(_split, monotonically_increasing_id()) AS place"


def totals_sql(cells: list[str], separator: str) -> list[str]:
    """`_totals` and `_doubtful`: the text of a row that has such a label, and only numbers after it."""
    row = f"array({', '.join(cells)})"

    def text_if(label: str, first: str) -> str:
        # Few cells start as a label does, which spares most rows the regex.
        may_match = f"ascii(ltrim({first})) IN {(0, *map(ord, FIRST_CHARACTERS))}"
        regex = sql_value(rf"(?s)^(?:{label}){ONLY_NUMBERS}\z")
        text = f"array_join({row}, {sql_value(separator)}, '')"
        return f"IF({may_match} AND array_join({row}, char(31), '') RLIKE {regex}, {text}, NULL)"

    first_filled, first = f"coalesce({', '.join(cells)})", f"coalesce({cells[0]}, '')"
    return [f"{text_if(TOTALS_LABEL, first_filled)} AS _totals", f"{text_if(DOUBTFUL_LABEL, first)} AS _doubtful"]


def labelled_totals_fault(context: ReadContext) -> RowFault:
    return RowFault("_totals IS NOT NULL", "_totals", lambda text, file: context.error(totals_message(file, text)))


def without_totals(context: ReadContext, rows: DataFrame, cells: list[str]) -> DataFrame:
    sums = final_sums(rows, cells).collect()
    for uri, text in sums[:1]:
        context.warn(f"The last row of {file_name(uri)} is left out, as it holds sums: {text[:120]!r}.")
    rows, found = rows.filter("_totals IS NULL"), [f"{uri} {text}" for uri, text in sums]
    return rows.filter(~F.concat_ws(" ", "_file", "_doubtful").isin(found)) if found else rows


def report_totals(context: ReadContext, rows: DataFrame, cells: list[str]) -> None:
    """Refuses a file that ends in a row of totals. Elsewhere such a row may be data."""
    files = rows.selectExpr("_file", "_totals", PLACE).groupBy("_file")
    labelled = files.agg(F.max_by("_totals", "place").alias("last"), F.max("_totals").alias("some"))
    for uri, last, some in labelled.filter("some IS NOT NULL").orderBy(F.desc_nulls_last("last")).take(1):
        if last:
            raise context.error(totals_message(file_name(uri), last))
        context.warn(totals_message(file_name(uri), some))
    for uri, text in final_sums(rows, cells).take(1):
        raise context.error(totals_message(file_name(uri), text))


def final_sums(rows: DataFrame, cells: list[str]) -> DataFrame:
    """The file and text of each last row that has a doubtful label, and the sum of two or more numbers above."""
    numbers = ", ".join(
        f"try_cast(translate(regexp_replace({cell}, '[^-0-9{mark}]', ''), ',', '.') AS DOUBLE)"
        for cell in cells
        for mark in ".,"
    )
    measures = (
        "max_by(_doubtful, place) AS text",
        "max_by(n, place) AS last",
        "sum(n) AS sum",
        "count_if(n <> 0) AS terms",
    )
    return (
        rows.selectExpr("*", PLACE)
        .selectExpr("_file", "place", "_doubtful", "_totals", f"posexplode(array({numbers})) AS (position, n)")
        .withColumn("n", F.expr("IF(_totals IS NULL, n, NULL)"))
        .groupBy("_file", "position")
        .agg(*map(F.expr, measures))
        .filter("text IS NOT NULL AND terms > 2 AND abs(sum - 2 * last) < abs(last) * 1e-9")
        .select("_file", "text")
        .distinct()
    )


def totals_message(file: str, text: str) -> str:
    return (
        f"{file} has what looks like a row of totals: {text[:120]!r}. "
        "Set the option skipTotals: true leaves such rows out, and false reads them as data."
    )
