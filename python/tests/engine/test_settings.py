import re
from pathlib import Path

import pytest

import jobgraph_runtime
from jobgraph_runtime.engine.errors import JobError
from jobgraph_runtime.engine.session import TUNING, refuse_newer_client

ROOT = Path(jobgraph_runtime.__file__).parent


def test_a_script_reaches_sparks_settings_through_one_module() -> None:
    files = [file for file in ROOT.rglob("*.py") if file.parent.name != "host"]
    touching = [file for file in files if re.search(r"(?i)(spark|session)\.conf\b", file.read_text("utf-8"))]
    assert touching == [ROOT / "engine/settings.py"]


def test_no_setting_that_decides_rows_passes_for_tuning() -> None:
    tuning = ["sql.shuffle.partitions", "sql.adaptive.enabled", "executor.memory", "sql.parquet.compression.codec"]
    others = ["sql.files.ignoreCorruptFiles", "sql.sources.partitionOverwriteMode", "sql.session.timeZone", "uix"]
    assert [key for key in tuning + others if TUNING.match(f"spark.{key}")] == tuning


def test_a_client_may_be_older_than_its_server_but_not_newer() -> None:
    for client, server in ("4.1.4", "4.1.0"), ("4.0.4", "4.1.0-amzn-0"), ("4.9.0", "4.10.0"):
        refuse_newer_client(client, server)
    with pytest.raises(JobError, match=re.escape('pip install "pyspark-client==4.0.*"')):
        refuse_newer_client("4.1.4", "4.0.0")
    with pytest.raises(JobError, match="need 4.0 or newer"):
        refuse_newer_client("4.1.4", "3.5.2")
