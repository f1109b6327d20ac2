"""A Kafka topic, written as a batch."""

from __future__ import annotations

from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BinaryType, MapType, StructField, StructType

from ..engine.identifiers import backticked
from ..engine.options import Options
from ..engine.run import Run
from ..engine.target import Target, Written
from ..stores.kafka import kafka_options


@dataclass(eq=False)
class KafkaTarget(Target):
    """Adds a message for each row, whatever the mode. Nothing is sent until every row has been computed."""

    format: str = "kafka"

    def analyse(self, run: Run, df: DataFrame) -> DataFrame:
        _ = self.messages(df).schema
        return df

    def commit(self, run: Run, df: DataFrame) -> Written:
        given = kafka_options(Options(self.options)).over({"topic": self.path})
        self.messages(df).write.format("kafka").options(**given).save()
        return Written(self.rows)

    def messages(self, df: DataFrame) -> DataFrame:
        """The rows with only the columns that Kafka knows."""
        own = {column.name.lower(): column for column in df.schema}
        columns = [F.col(name) for name in ("headers", "partition") if name in own]
        for part, usual in ("value", "payload"), ("key", "header"):
            chosen = next((name or "" for key, name in self.options.items() if key.lower() == f"{part}_column"), None)
            name = next((name for name in (usual, part) if name in own), "") if chosen is None else chosen
            if name.lower() in own:
                columns.insert(0, kafka_bytes(own[name.lower()]).alias(part))
            elif name or part == "value":
                message = f"There is no column {name or usual} for each message's {part}. Set the option {part}_column"
                raise self.error(f"{message} to one of {', '.join(df.columns)}.", "options")
        return df.select(*columns)


def kafka_bytes(column: StructField) -> Column:
    value = F.col(backticked(column.name))
    if isinstance(column.dataType, (StructType, ArrayType, MapType)):
        return F.to_json(value)
    return value if isinstance(column.dataType, BinaryType) else value.cast("string")
