from __future__ import annotations

from typing import Any

import pytest

from jobgraph_runtime import ConnectorTarget, Job, Run
from jobgraph_runtime.engine.errors import JobError
from jobgraph_runtime.engine.paths import PathResolver
from jobgraph_runtime.writers.connectors import HUDI_OPERATION

RUN = Run(Job("test"), PathResolver("/jobs", "/jobs"), print)
NO_ROWS: Any = None


@pytest.mark.parametrize(
    ("format", "mode", "given", "option", "value"),
    [
        ("snowflake", "append", {}, "column_mapping", "name"),
        ("snowflake", "append", {"COLUMN_MAPPING": "order"}, "column_mapping", "order"),
        ("snowflake", "overwrite", {"truncate_table": "on"}, "column_mapping", "name"),
        ("snowflake", "overwrite", {}, "column_mapping", None),
        ("cassandra", "overwrite", {}, "confirm.truncate", "true"),
        ("cassandra", "append", {}, "confirm.truncate", None),
        ("hudi", "overwrite", {}, HUDI_OPERATION, "insert_overwrite_table"),
    ],
)
def test_a_connector_is_told_what_the_mode_means(
    format: str, mode: str, given: dict[str, str], option: str, value: str | None
) -> None:
    _, _, options = ConnectorTarget("out", "orders", format, mode, given).connector_write(RUN)
    assert options.find(option) == value


def test_hudi_refuses_an_overwrite_that_would_keep_rows() -> None:
    with pytest.raises(JobError, match="upsert keeps the rows"):
        ConnectorTarget("out", "orders", "hudi", options={HUDI_OPERATION: "upsert"}).analyse(RUN, NO_ROWS)
