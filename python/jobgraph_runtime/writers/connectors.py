"""Writes to the stores that have a connector of their own."""

from __future__ import annotations

from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..engine.options import Options
from ..engine.run import Run
from ..engine.target import Target, Written
from ..stores.connectors import connector_call

HUDI_OPERATION = "hoodie.datasource.write.operation"


@dataclass(eq=False)
class ConnectorTarget(Target):
    """Computes every row before the store is touched. Whether the write itself is atomic is up to the connector."""

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        if self.replace_where is not None and self.replace_where.strip().lower() != "true":
            raise self.error(f"The format {self.format} is only replaced whole. Remove replace_where.", "replace_where")
        operation = Options(self.options).find(HUDI_OPERATION) or "insert_overwrite_table"
        if self.format == "hudi" and self.mode == "overwrite" and not operation.lower().startswith("insert_overwrite"):
            raise self.error(
                f"The operation {operation} keeps the rows that are there, but the mode is overwrite. "
                "Set the mode to append, or remove the operation.",
                "mode",
            )
        return df

    def holds_rows(self, run: Run) -> bool:
        return True  # Connectors have no common way to tell an absent table from one that cannot be read.

    def commit(self, run: Run, df: DataFrame) -> Written:
        source, mode, options = self.connector_write(run)
        df.write.format(source).options(**options).mode(mode).save()
        return Written(self.rows)

    def connector_write(self, run: Run) -> tuple[str, str, Options]:
        """The connector's name in Spark, and the mode and the options to give it."""
        source, given = connector_call(run, self.node, self.format, self.path, Options(self.options))
        mode = self.mode.removesuffix("ifexists")  # Connect knows only the short name.
        usual: dict[str, object] = {}
        if self.format == "hudi":
            usual["hoodie.table.name"] = self.path.rstrip("/").rpartition("/")[2]
            if mode == "overwrite":  # Under Spark's mode of that name, Hudi first deletes the folder.
                mode, usual[HUDI_OPERATION] = "append", "insert_overwrite_table"
        keeps_table = (given.find("truncate_table") or "").lower() in ("on", "true")
        if self.format == "snowflake" and (mode == "append" or keeps_table):
            usual["column_mapping"] = "name"  # It would fill the table's columns by position.
        if self.format == "cassandra" and mode == "overwrite":
            usual["confirm.truncate"] = True  # This mode is never a default here.
        return source, mode, given.over(usual)
