"""Writes core/syntax/sql/spark-functions.json from the installed PySpark. Run it from the repository's root."""

import json
import re
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

TARGET = Path("core/syntax/sql/spark-functions.json")
MAX_DESCRIPTION = 160


def describe(name: str, group: str, usage: str) -> dict[str, Any]:
    text = " ".join(usage.split())
    # A usage reads `name(arguments) - Description.`, once for each form.
    forms = re.finditer(rf"(?:^|(?<=\. )){re.escape(name)}\((?:(?! - )[^`])*?\)(?= - )", text, re.IGNORECASE)
    signatures = list(dict.fromkeys(form.group() for form in forms))
    sentence = re.split(r"(?<!e\.g)(?<!i\.e)(?<!a\.k\.a)\.(?: |$)", text.partition(" - ")[2] or text)[0]
    if len(sentence) > MAX_DESCRIPTION:
        description = sentence[:MAX_DESCRIPTION].rpartition(" ")[0] + "…"
    else:
        description = sentence + "."
    return {
        "name": name,
        "signatures": signatures or [f"{name}(…)"],
        "description": description,
        "group": group.removesuffix("_funcs"),
    }


def main() -> None:
    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    state = spark._jsparkSession.sessionState()
    functions = {}
    for registry in (state.tableFunctionRegistry(), state.functionRegistry()):
        names = registry.listFunction().iterator()
        while names.hasNext():
            info = registry.lookupFunction(names.next()).get()
            if info.getName().isidentifier():
                functions[info.getName()] = describe(info.getName(), info.getGroup(), info.getUsage())
    lines = (json.dumps(functions[name], ensure_ascii=False, separators=(",", ":")) for name in sorted(functions))
    TARGET.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
