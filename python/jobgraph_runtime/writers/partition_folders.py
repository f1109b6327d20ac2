"""The names of partition folders, such as `day=2026-01-31`."""

from __future__ import annotations

import re

from pyspark.sql import DataFrame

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
