"""Runs a script's job from start to end."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from .accelerator import SPARK_ALONE
from .arguments import parse_arguments
from .errors import JobError
from .events import print_json, print_words
from .execution import build_and_execute
from .job import Job
from .outcome import outcome_of
from .params import read_params
from .paths import PathResolver, is_absolute
from .run import Run
from .session import attach_spark, is_driver_remote
from .signals import cancellable, tagged


def params_in(file: str | None) -> dict[str, Any]:
    try:
        return {**json.loads(Path(file).read_bytes())} if file else {}
    except (OSError, ValueError, TypeError) as error:
        raise JobError(f"{file} must be a JSON object of parameters' values: {error}") from None


def full_base_path(path: str) -> str:
    """Spark's working folder need not be ours."""
    return path if not path or is_absolute(path) else os.path.abspath(path)


def is_download(folder: str) -> bool:
    """Whether spark-submit has fetched the script into this folder, as from S3."""
    return re.fullmatch(r"spark-[\da-f-]{36}", os.path.basename(folder)) is not None


def is_untouched(run: Run) -> bool:
    return not (run.plan.written or run.plan.unfinished)


def main(job: Job, build: Callable[[Run], None], arguments: Sequence[str] | None = None) -> int:
    """Runs the job, and returns the exit code: 0 if it succeeded or was skipped."""
    options = parse_arguments(job, arguments)
    folder = os.path.dirname(os.path.abspath(sys.argv[0]))
    paths = PathResolver(folder, folder if options.base_path is None else full_base_path(options.base_path))
    run = Run(job, paths, print_json if options.events else print_words)
    run.dry_run, run.wants_samples = options.check, options.samples
    run.full_refresh = options.full_refresh
    run.attempt = options.attempt
    outcome: dict[str, Any] = {"status": "succeeded"}
    deserves_second_try = False
    started = time.monotonic()
    with ExitStack() as session:
        try:
            run.params = read_params(job.params, options.param, params_in(options.params))
            run.mask_secret_params()
            attach_spark(run, session)
            if options.base_path is None and (options.on_glue or is_download(folder) or is_driver_remote(run)):
                paths.base = ""  # The script is a copy, in a folder that goes when the application ends.
            started = time.monotonic()
            session.enter_context(cancellable(run))
            spark_ui = None if run.on_connect else run.spark.sparkContext.uiWebUrl
            run.events.emit("started", sparkVersion=run.spark.version, sparkUi=spark_ui)
            with tagged(run):
                build_and_execute(run, build)
        except (Exception, KeyboardInterrupt) as error:
            run.cancellation.deferred = True
            deserves_second_try = is_untouched(run) and run.accelerator.has_raised(error)
            outcome = {"status": "cancelled"} if deserves_second_try else outcome_of(run, error)
        run.cancellation.deferred = True
        run.cleanup.run_all()
        if deserves_second_try and not run.cancellation.requested:
            session.close()
            run.events.emit(
                "restarted", message="A query failed in the accelerator. Spark runs the job again by itself."
            )
            return main(replace(job, configs={**job.configs, **SPARK_ALONE}), build, arguments)
        run.events.emit("finished", seconds=time.monotonic() - started, **outcome)
    return {"failed": 1, "cancelled": 130}.get(outcome["status"], 0)
