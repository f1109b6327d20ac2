"""The options of a connection to Kafka."""

from __future__ import annotations

from ..engine.options import Options


def kafka_options(given: Options) -> Options:
    own = given.without("bootstrap_servers", "value_column", "key_column")
    # Kafka would also give the messages of transactions that were aborted.
    usual = {"kafka.bootstrap.servers": given.find("bootstrap_servers"), "kafka.isolation.level": "read_committed"}
    return own.over(usual)
