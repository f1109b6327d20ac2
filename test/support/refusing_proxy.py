"""Stands before a real Spark Connect server, and refuses what Databricks documents for serverless and Unity Catalog.

    python refusing_proxy.py SERVER_PORT

A table whose name has `masked` hides its history, and one with `filtered` refuses only time travel.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf import any_pb2, text_format
from google.rpc import code_pb2, error_details_pb2, status_pb2
from grpc_status import rpc_status
from pyspark.sql.connect import proto

SETTABLE = {
    "spark.databricks.execution.timeout",
    "spark.sql.ansi.enabled",
    "spark.sql.files.maxPartitionBytes",
    "spark.sql.legacy.timeParserPolicy",
    "spark.sql.session.timeZone",
    "spark.sql.shuffle.partitions",
}
READ_BY_CLIENT = re.compile(r"spark\.(connect|python|sql\.(connect|execution|pyspark|repl|session|timestampType))\b")
SERVERLESS = "NOT_SUPPORTED_WITH_SERVERLESS", "{} is not supported on serverless compute."
IN_UNITY = "UC_COMMAND_NOT_SUPPORTED.WITH_RECOMMENDATION", "The command(s): {} are not supported in Unity Catalog."
POLICY = "Policies for this table are not supported: {}."

# By what a request holds, as text on one line.
REFUSALS = {
    r"CREATE (SCHEMA|TABLE) [^\"]* LOCATION ": (*IN_UNITY, "LOCATION"),
    r"input_file_name": (*IN_UNITY, "input_file_name"),
    r"__unitystorage": ("INVALID_PARAMETER_VALUE.LOCATION_OVERLAP", "The path overlaps with {}.", "managed storage"),
    r"DESCRIBE HISTORY \S*masked": ("COLUMN_MASKS_FEATURE_NOT_SUPPORTED.DESCRIBE_HISTORY", POLICY, "history"),
    r'(masked|filtered)`?" options \{ key: "versionAsOf"': (
        "ROW_LEVEL_SECURITY_FEATURE_NOT_SUPPORTED.TIME_TRAVEL",
        POLICY,
        "time travel",
    ),
    r"\b(un)?persist \{": (*SERVERLESS, "PERSIST TABLE"),
    r"\b(clear_cache|(un)?cache_table) \{": (*SERVERLESS, "CACHE TABLE"),
    r"checkpoint_command \{(?!.* local: true)": (*SERVERLESS, "CHECKPOINT"),
    r"create_dataframe_view \{.* is_global: true": (*SERVERLESS, "GLOBAL TEMPORARY VIEW"),
    r"ADD JAR": (*SERVERLESS, "ADD JAR"),
}
REQUESTS = {
    "Config": proto.ConfigRequest,
    "ExecutePlan": proto.ExecutePlanRequest,
    "AnalyzePlan": proto.AnalyzePlanRequest,
}


def refusal_of(request: Any) -> tuple[str, str, str] | None:
    if not isinstance(request, proto.ConfigRequest):
        # The client sends a command's own result back as data, and that may name a table's folder.
        text = re.sub(r'data: "(?:[^"\\]|\\.)*"', "", text_format.MessageToString(request, as_one_line=True))
        return next((refusal for sign, refusal in REFUSALS.items() if re.search(sign, text)), None)
    kind = request.operation.WhichOneof("op_type")
    operation = getattr(request.operation, kind)
    for key in [*getattr(operation, "keys", []), *(pair.key for pair in getattr(operation, "pairs", []))]:
        if key not in SETTABLE and not (kind.startswith("get") and READ_BY_CLIENT.match(key)):
            return "CONFIG_NOT_AVAILABLE", "Configuration {} is not available.", key
    return None


def as_spark_error(condition: str, message: str, subject: str) -> grpc.Status:
    detail = any_pb2.Any()
    metadata = {"classes": json.dumps(["org.apache.spark.sql.AnalysisException"]), "errorClass": condition}
    detail.Pack(error_details_pb2.ErrorInfo(metadata=metadata))
    text = f"[{condition}] {message.format(subject)}"
    return rpc_status.to_status(status_pb2.Status(code=code_pb2.INTERNAL, message=text, details=[detail]))


class Proxy(grpc.GenericRpcHandler):
    """On the wire, a call of any kind is a stream each way."""

    def __init__(self, server: grpc.Channel) -> None:
        self.server = server

    def service(self, details: Any) -> grpc.RpcMethodHandler:
        kind = REQUESTS.get(details.method.rpartition("/")[2])

        def forward(incoming: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
            requests = list(incoming)
            if refusal := kind and refusal_of(kind.FromString(requests[0])):
                context.abort_with_status(as_spark_error(*refusal))
            token = [header for header in details.invocation_metadata if header.key == "authorization"]
            call = self.server.stream_stream(details.method)(iter(requests), metadata=token)
            context.add_callback(call.cancel)
            try:
                yield from call
            except grpc.RpcError:
                context.set_trailing_metadata(call.trailing_metadata() or ())
                context.abort(call.code(), call.details())

        return grpc.stream_stream_rpc_method_handler(forward)


if __name__ == "__main__":
    limits = [("grpc.max_receive_message_length", -1), ("grpc.max_metadata_size", 2**20)]
    handler = Proxy(grpc.insecure_channel(f"127.0.0.1:{sys.argv[1]}", limits))
    proxy = grpc.server(ThreadPoolExecutor(16), [handler], options=limits)
    port = proxy.add_insecure_port("127.0.0.1:0")
    proxy.start()
    print(f"Listening on {port}", flush=True)
    sys.stdin.read()  # It ends with the process that started it.
    proxy.stop(0).wait()
