"""Kafka topics, read and written as batches."""

from dataclasses import dataclass, field

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BinaryType, MapType, StructField, StructType

from .options import GivenOptions, Options
from .run import Run, Target, Written
from .schemas import backticked
from .sources import Reading


def kafka_options(given: Options) -> Options:
    own = given.without("bootstrap_servers", "value_column", "key_column")
    return own.over({"kafka.bootstrap.servers": given.find("bootstrap_servers")})


def read_kafka(run: Run, node: str, path: str, *, options: GivenOptions = None, schema: str | None = None) -> DataFrame:
    reading = Reading(run, node, path, Options(options))
    topics = None if reading.options.find("subscribe", "subscribePattern", "assign") else path
    given = kafka_options(reading.options).over({"subscribe": topics})
    return reading.conform(run.spark.read.format("kafka").options(**given).load(), schema)


@dataclass(eq=False)
class KafkaTarget(Target):
    """Adds a message for each row, whatever the mode. Nothing is sent until every row has been computed."""

    format: str = field(default="kafka", kw_only=True)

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
    if isinstance(column.dataType, StructType | ArrayType | MapType):
        return F.to_json(value)
    return value if isinstance(column.dataType, BinaryType) else value.cast("string")
