import subprocess
import sys
import time
from unittest.mock import Mock

import pytest

from jobgraph_runtime.stores.commit_lock import Owner
from jobgraph_runtime.stores.sql_dialects import PostgresDialect
from jobgraph_runtime.writers.jdbc_merge import tombstones_name
from jobgraph_runtime.writers.jdbc_staging import STAGING_NAME, JdbcStaging


def test_only_the_tables_of_dead_runs_are_dropped() -> None:
    connection, here, now = Mock(), Owner.of_run("run"), int(time.time())
    staging = JdbcStaging(Mock(id="run"), Mock(), connection, "sales.orders")
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        ended.wait()
    own = staging.create(lambda name: []).removeprefix("sales.")
    dead = [f"jobgraph_{here.machine}_{ended.pid}_{now}_0000000a", f"jobgraph_00000000_1_{now - 90_000}_0000000a"]
    kept = [own, f"jobgraph_00000000_1_{now - 3600}_0000000a", "jobgraph_notes", "orders_jobgraph_deleted"]
    connection.reset_mock()
    connection.query.return_value = [(name,) for name in kept + dead]

    staging.drop_abandoned(PostgresDialect())
    assert STAGING_NAME.fullmatch(own)
    assert [call.args for call in connection.execute.mock_calls] == [(f"DROP TABLE IF EXISTS sales.{n}",) for n in dead]


@pytest.mark.parametrize(
    ("table", "tombstones"),
    [("orders", "orders_jobgraph_deleted"), ('"a.b"."My Orders"', '"a.b"."My Orders_jobgraph_deleted"')],
)
def test_tombstones_lie_beside_their_table(table: str, tombstones: str) -> None:
    assert tombstones_name(table) == tombstones


def test_long_names_that_differ_at_their_end_keep_their_tombstones_apart() -> None:
    names = {tombstones_name("é" * 30 + end) for end in "ab"}
    assert [len(name.encode()) <= 63 for name in names] == [True, True]
