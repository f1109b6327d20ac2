"""Opens each DAG that Jobgraph exports."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from airflow.providers.standard.hooks.subprocess import SubprocessHook
from airflow.sdk import DAG, BaseOperator, CronTriggerTimetable, Param  # noqa: F401
from airflow.sdk.exceptions import AirflowFailException
from croniter import croniter


@dataclass
class Pipeline:
    scripts: Path
    base_path: str
    """Where the pipeline's relative paths start."""
    cron: str | None = None
    timezone: str = "UTC"
    reprocess_refusal: str | None = None

    def period_of(self, context: Any) -> tuple[date, date] | None:
        """The first and last day to reprocess. A backfilled run has those from its own to the next run's."""
        given = [context["params"][name] for name in ("reprocess_from", "reprocess_to")]
        if any(given):
            if not all(given) or given[0] > given[1]:
                raise AirflowFailException("Give both reprocess_from and reprocess_to, the earlier day first.")
            return date.fromisoformat(given[0]), date.fromisoformat(given[1])
        if context["dag_run"].run_type != "backfill":
            return None
        due = context["logical_date"].astimezone(ZoneInfo(self.timezone))
        next_due: datetime = croniter(self.cron, due).get_next(datetime)
        return due.date(), max(due.date(), next_due.date() - timedelta(days=1))


class Step(BaseOperator):
    """Runs a step's script. Every try has its run's id, by which Delta knows a write that it has already made."""

    def __init__(self, *, pipeline: Pipeline, folder: str = ".", takes: Sequence[str] = (), **options: Any) -> None:
        super().__init__(**options)
        self.pipeline, self.folder, self.takes = pipeline, folder, takes
        self.hook: Any = None

    def execute(self, context: Any) -> None:
        period = self.pipeline.period_of(context)
        if period and self.pipeline.reprocess_refusal:
            raise AirflowFailException(self.pipeline.reprocess_refusal)
        params = {name: context["params"][name] for name in self.takes if context["params"][name] is not None}
        params["run_id"] = re.sub(r"[^\w-]", "-", context["run_id"])
        if period:
            params["run_interval_start"], params["run_interval_end"] = period
        if unset := re.search(r"\$\{(\w+)\}", self.pipeline.base_path):
            raise AirflowFailException(f"The base path needs the variable {unset[1]}. Set it on the workers.")
        base = self.pipeline.base_path if self.folder == "." else f"{self.pipeline.base_path}/{self.folder}"
        command = [
            os.environ.get("JOBGRAPH_PYTHON", sys.executable),
            str(self.pipeline.scripts / f"{'reprocess' if period else 'run'}_{self.task_id}.py"),
            f"--base-path={base}",
            f"--attempt={context['ti'].try_number}",
            *(f"--param={name}={value}" for name, value in params.items()),
        ]
        self.hook = SubprocessHook()
        result = self.hook.run_command(command, cwd=base if os.path.isdir(base) else None)
        if result.exit_code != 0:
            raise RuntimeError(f"The step's script ended with the code {result.exit_code}. Its log is above.")

    def on_kill(self) -> None:
        if self.hook:
            self.hook.send_sigterm()
