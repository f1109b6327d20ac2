"""Runs a script under spark-submit, which is given one file: the runtime's modules, and a call of `run_submitted`."""

from __future__ import annotations

import json
import linecache
import os
import re
import signal
import sys
import tempfile
import threading
import time
import types
from pathlib import Path

from pyspark.sql import SparkSession

from .accelerator import require_accelerator


def interrupt_when_present(file: Path) -> None:
    while not file.exists():
        time.sleep(0.05)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def with_secrets(text: str) -> str:
    try:
        return re.sub(r"\$\{env:(\w+)\}", lambda placeholder: os.environ[placeholder[1]], text)
    except KeyError as name:
        raise SystemExit(f"Error: the environment variable {name} is not set where the driver runs") from None


def run_submitted(request_json: str) -> None:
    request = json.loads(request_json)
    # These could not go on spark-submit's command line, which the process list shows.
    configs = {key: with_secrets(value) for key, value in request["configs"].items()}
    spark = SparkSession.builder.config(map={**configs}).getOrCreate()
    if request["logLevel"]:
        spark.sparkContext.setLogLevel(request["logLevel"])
    require_accelerator(spark)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if request["cancelFile"]:
        threading.Thread(target=interrupt_when_present, args=(Path(request["cancelFile"]),), daemon=True).start()
    text, module = request["text"], types.ModuleType("__main__")
    linecache.cache["job.py"] = (len(text), None, text.splitlines(keepends=True), "job.py")
    module.__file__ = "job.py"
    with tempfile.TemporaryDirectory() as folder:
        params = Path(folder, "params.json")
        params.write_text(json.dumps(request["params"]))
        sys.argv = [os.path.join(request["folder"], "job.py"), *request["args"], "--params", str(params)]
        ours, sys.modules["__main__"] = sys.modules["__main__"], module
        try:
            exec(compile(text, "job.py", "exec"), module.__dict__)
        finally:
            sys.modules["__main__"] = ours
            # On YARN, stopping Spark before a failing exit would report the application as a success.
            if request["cancelFile"]:
                spark.stop()
