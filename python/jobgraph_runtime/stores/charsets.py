"""The encodings that Spark 4 reads and writes only when told to."""

from __future__ import annotations

import re

from ..engine.run import Run

STANDARD = re.compile(r"(?i)us-ascii|iso-8859-1|utf-8|utf-16([bl]e)?|utf-32")


def allow_charset(run: Run, encoding: str) -> None:
    if not STANDARD.fullmatch(encoding):
        advice = f"Spark needs it for text in {encoding}. Use UTF-8"
        run.settings.set("spark.sql.legacy.javaCharsets", "true", advice)
