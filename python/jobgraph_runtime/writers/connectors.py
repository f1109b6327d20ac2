"""Writes to the stores that have a connector of their own."""

from __future__ import annotations

from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..engine.options import Options
from ..engine.run import Run
from ..engine.target import Target, Written
from ..stores.connectors import connector_call


@dataclass(eq=False)
class ConnectorTarget(Target):
    """Computes every row before the store is touched. Whether the write itself is atomic is up to the connector."""

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        if self.replace_where is not None and self.replace_where.strip().lower() != "true":
            raise self.error(f"The format {self.format} is only replaced whole. Remove replace_where.", "replace_where")
        return df

    def holds_rows(self, run: Run) -> bool:
        return True  # Connectors have no common way to tell an absent table from one that cannot be read.

    def commit(self, run: Run, df: DataFrame) -> Written:
        source, given = connector_call(run, self.node, self.format, self.path, Options(self.options))
        mode = self.mode.removesuffix("ifexists")  # Connect knows only the short name.
        if self.format == "hudi":
            given = given.over({"hoodie.table.name": self.path.rstrip("/").rpartition("/")[2]})
            if mode == "overwrite":  # Under Spark's mode of that name, Hudi first deletes the folder.
                mode, given = "append", given.over({"hoodie.datasource.write.operation": "insert_overwrite_table"})
        df.write.format(source).options(**given).mode(mode).save()
        return Written(self.rows)
