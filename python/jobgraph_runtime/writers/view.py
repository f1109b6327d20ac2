"""A temporary view, for later jobs in the same Spark session."""

from __future__ import annotations

from dataclasses import dataclass

from pyspark.sql import DataFrame

from ..engine.checkpoints import checkpoint_and_count
from ..engine.identifiers import backticked
from ..engine.run import Run
from ..engine.target import Target, Written


@dataclass(eq=False)
class ViewTarget(Target):
    """The view keeps its own copy of the rows, since what they were computed from is gone when the run ends."""

    is_view = True

    def stage(self, run: Run, df: DataFrame) -> DataFrame:
        kept, self.rows = checkpoint_and_count(run, df, kept_by=self)
        return kept

    def commit(self, run: Run, df: DataFrame) -> Written:
        if str(self.options.get("scope")).lower() == "global":
            df.createOrReplaceGlobalTempView(backticked(self.path.removeprefix("global_temp.")))
        else:
            df.createOrReplaceTempView(backticked(self.path))
        return Written(self.rows)
