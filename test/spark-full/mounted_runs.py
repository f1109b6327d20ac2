"""Runs the scripts of file-commit.test.ts in one warm Spark, and prints what each leaves."""

import json
import os
import runpy
import signal
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

from pyspark.sql import SparkSession


def run(script: str, tag: str, rows: int) -> object:
    sys.argv = [os.path.abspath(script), "--param", f"tag={tag}", "--param", f"rows={rows}"]
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as ending:
        return ending.code or 0
    return 0


def show(tag: str, exit_code: object, folder: str) -> None:
    files = [*Path(folder).glob("part-*"), *Path(folder).glob("day=*/part-*")]
    tags = Counter(json.loads(line)["tag"] for file in files for line in file.read_text().splitlines())
    print("\nseen", json.dumps([tag, exit_code, tags]), flush=True)


def die_among_moves(event: str, arguments: tuple[object, ...]) -> None:
    if event == "os.rename" and str(arguments[1]).endswith("small/day=1"):
        os.kill(os.getpid(), signal.SIGKILL)


def main() -> None:
    for folder in "volume", "bound", "small":
        os.mkdir(folder)
    subprocess.run(["mount", "--bind", "volume", "bound"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", "small"], check=True)
    spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
    for tag, rows in ("first", 3), ("second", 6):
        show(tag, run("whole.py", tag, rows), "volume")
    for tag, rows in ("old", 3), ("huge", 100_000), ("roomy", 6000):
        show(tag, run("days.py", tag, rows), "small")
    show("killed", subprocess.run([sys.executable, __file__, "die"]).returncode, "small")
    show("later", run("days.py", "later", 1), "small")
    spark.stop()


if sys.argv[1:] == ["die"]:
    socket.gethostname = lambda: "another-host"
    sys.addaudithook(die_among_moves)
    run("days.py", "killed", 3)
else:
    main()
