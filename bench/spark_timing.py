"""Runs the plan that spark.bench.ts wrote, and prints one line for each timed run."""

import json
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession
from spark_data import orders
from spark_handwritten import run_handwritten
from sparquet import Sparquet

if sys.platform != "win32":
    import resource


def contenders(spark: SparkSession, step: dict[str, Any]) -> dict[str, Callable[[], None]]:
    script = runpy.run_path(f"{step['stem']}.py")
    arguments = ["--base-path", str(Path(step["stem"]).parent)]

    def jobgraph() -> None:
        assert script["jg"].main(script["describe"](), script["build"], arguments) == 0

    def sparquet() -> None:
        result = Sparquet().run(f"{step['stem']}.json")
        assert result.success, result.summary()

    def handwritten() -> None:
        run_handwritten(spark, step["data"], f"{step['out']}/handwritten", step["rules"])

    return {"jobgraph": jobgraph, "sparquet": sparquet, "handwritten": handwritten}


def python_peak_megabytes() -> float:
    if sys.platform == "win32":
        return 0
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(spark: SparkSession, run: Callable[[], None]) -> dict[str, float]:
    jvm: Any = spark._jvm
    system = jvm.java.lang.management.ManagementFactory.getOperatingSystemMXBean()
    # Through its interface, since Java keeps py4j out of the class itself.
    cpu_time = jvm.Class.forName("com.sun.management.OperatingSystemMXBean").getMethod("getProcessCpuTime", None)

    def clocks() -> tuple[float, float, int]:
        cpu = cpu_time.invoke(system, None) / 1e9 + time.process_time()
        return time.perf_counter(), cpu, spark.sparkContext._jsc.sc().dagScheduler().numTotalJobs()

    before = clocks()
    run()
    seconds, cpu, jobs = (end - start for start, end in zip(before, clocks(), strict=True))
    spark.catalog.clearCache()
    jvm.System.gc()
    heap = jvm.Runtime.getRuntime().totalMemory() - jvm.Runtime.getRuntime().freeMemory()
    memory = {"heapMegabytes": heap / 2**20, "pythonMegabytes": python_peak_megabytes()}
    return {"seconds": seconds, "cpuSeconds": cpu, "sparkJobs": jobs, **memory}


def check_same_rows(spark: SparkSession, step: dict[str, Any]) -> None:
    """Sparquet leaves the rows of missing_percent out of its quarantine, so only the other two are compared there."""

    def counts(name: str, *among: str) -> set[int]:
        among = tuple(contender for contender in among if contender in step["contenders"])
        return {spark.read.parquet(f"{step['out']}/{contender}/{name}").count() for contender in among}

    assert len(counts("full", "jobgraph", "sparquet", "handwritten")) == 1
    assert not step["rules"] or len(counts("invalid", "jobgraph", "handwritten")) == 1
    if step["routes"]:
        kept = spark.read.parquet(step["data"]).filter("status <> 'cancelled'").count()
        assert sum(counts("full", "jobgraph")) + sum(counts("invalid", "jobgraph")) == kept


def main(plan: list[dict[str, Any]]) -> None:
    settings = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False, "spark.driver.host": "127.0.0.1"}
    spark = SparkSession.builder.master("local[2]").config(map={**settings, "spark.driver.memory": "4g"}).getOrCreate()
    for size in plan:
        if not Path(size["data"], "_SUCCESS").exists():
            orders(spark, size["rows"]).write.mode("overwrite").parquet(size["data"])
        runs = [(step, name, contenders(spark, step)[name]) for step in size["steps"] for name in step["contenders"]]
        if size is plan[0]:
            for *_, run in runs:
                measure(spark, run)  # To warm up.
        for turn in range(size["rounds"]):
            # Every other round goes backwards, so that none always follows the same one.
            for step, name, run in runs[:: -1 if turn % 2 else 1]:
                timing = {"job": step["job"], "rows": size["rows"], "contender": name, **measure(spark, run)}
                print(f"##timing {json.dumps(timing)}")
        for step in size["steps"]:
            check_same_rows(spark, step)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()))
