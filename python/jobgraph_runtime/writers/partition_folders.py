"""The names of partition folders, such as `day=2026-01-31`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..engine.identifiers import backticked
from ..engine.target import Target


def refuse_other_folder_names(target: Target, df: DataFrame, existing: dict[str, str]) -> None:
    """k=5.0 would lie beside k=5 instead of replacing it. `existing` holds the values of one data file's folders."""
    types = {name.lower(): type for name, type in df.dtypes} if target.mode == "overwrite" else {}
    for name, value in existing.items():
        type = types.get(name.lower(), "")
        if is_spelled_otherwise(value, type):
            raise target.error(
                f"The column {name} is {type} here, but {target.path} has folders such as {name}={value}, which its "
                "rows would not replace. Cast it to its earlier type in a step before the destination.",
                "partition_by",
            )


def refusing_ambiguous_times(df: DataFrame, partition_by: Sequence[str]) -> DataFrame:
    """A folder's name has no offset, so a time in the hour that the clocks repeat would be read back an hour early."""
    for name, type in df.dtypes:
        if name.lower() in map(str.lower, partition_by) and type == "timestamp":
            time = F.col(backticked(name))
            message = F.concat(
                F.lit(f"The partition column {name} has the time "),
                time.cast("string"),
                F.lit(", which the clocks show twice in "),
                F.current_timezone(),
                F.lit(
                    ", and a folder's name cannot tell the two apart. "
                    "Set spark.sql.session.timeZone to UTC in spark.configs, or partition by a date."
                ),
            )
            is_ambiguous = time.cast("string").cast("timestamp") != time
            df = df.withColumn(name, F.when(is_ambiguous, F.raise_error(message)).otherwise(time))
    return df


def is_spelled_otherwise(value: str, type: str) -> bool:
    """Whether a column of this type would give the same value a folder of another name."""
    if number := re.fullmatch(r"-?\d+(?:\.(\d+))?", value):
        fraction = number[1] or ""
        if type in ("double", "float"):
            return fraction != (fraction.rstrip("0") or "0")
        scale = re.fullmatch(r"(?:tiny|small|big)?int|decimal\(\d+,(\d+)\)", type)
        return scale is not None and len(fraction) != int(scale[1] or 0)
    if day := re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:.*)?", value):
        return type == "date" if day[1] else type.startswith("timestamp")
    return False
