"""Counts the rows of a few Parquet files from their footers, in a small part of the time that a Spark job takes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from pyspark.sql import SparkSession

MOST_FILES = 32


@dataclass
class FooterCount:
    spark: SparkSession
    uris: Sequence[str]
    by_spark: Callable[[], int]
    """For when a footer cannot be read, since Spark's options say what becomes of such a file."""

    @staticmethod
    def suits(uris: Sequence[str]) -> bool:
        """They are opened one by one, so they must be few and near."""
        # Spark lists a summary such as _metadata, and a file beside the folders of partitions, but reads neither.
        are_all_read = len({uri.count("/") for uri in uris}) == 1 and not any("/_" in uri for uri in uris)
        return are_all_read and len(uris) <= MOST_FILES and all(uri.startswith(("file:", "hdfs:")) for uri in uris)

    def __call__(self) -> int:
        with suppress(Exception):
            hadoop = self.spark._jsparkSession.sessionState().newHadoopConf()
            return sum(rows_in(self.spark._jvm, hadoop, uri) for uri in self.uris)
        return self.by_spark()


def rows_in(jvm: Any, hadoop: Any, uri: str) -> int:
    with closing(parquet_reader(jvm).open(hadoop, hadoop_path(jvm, uri))) as reader:
        return int(reader.getRecordCount())


def parquet_reader(jvm: Any) -> Any:
    return getattr(jvm, "org.apache.parquet.hadoop.ParquetFileReader")


def hadoop_path(jvm: Any, uri: str) -> Any:
    return getattr(jvm, "org.apache.hadoop.fs.Path")(getattr(jvm, "java.net.URI")(uri))
