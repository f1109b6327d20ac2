"""Options that only a streaming query follows. A batch ignores them, and so would load the same rows at every run."""

from __future__ import annotations

import re

from .errors import JobError
from .options import Options

STREAMING_OPTION = (
    r"checkpointLocation|trigger(\..*)?|(max|min)\w+PerTrigger|maxTriggerDelay|availableNow|processingTime|outputMode"
    r"|latestFirst|fileNameOnly|maxFileAge|cleanSource|sourceArchiveDir|ignoreChanges|ignoreDeletes|skipChangeCommits"
    r"|cloudFiles\..*|stream-from-timestamp|streaming-.*"
)


def refuse_streaming_options(node: str, options: Options) -> None:
    for name in options:
        is_ignored_start = name.lower() == "startingversion" and not options.find("readChangeFeed", "readChangeData")
        if is_ignored_start or re.fullmatch(STREAMING_OPTION, name, re.IGNORECASE):
            raise JobError(
                f"The option {name} is for streaming, and a job is a batch: each run would load the same rows again. "
                'Remove it. To load only new data, give the source "incremental".',
                node=node,
                field="options",
            )
