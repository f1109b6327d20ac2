import pytest

from jobgraph_runtime.engine.errors import JobError
from jobgraph_runtime.engine.options import Options
from jobgraph_runtime.engine.paths import PathResolver
from jobgraph_runtime.engine.streaming_options import refuse_streaming_options


@pytest.mark.parametrize("name", ["CHECKPOINTLOCATION", "trigger", "maxOffsetsPerTrigger", "startingVersion"])
def test_an_option_that_a_batch_ignores_points_to_incremental(name: str) -> None:
    with pytest.raises(JobError, match=f"{name} .*incremental"):
        refuse_streaming_options("in", Options({"startingOffsets": "earliest", name: 1}))


def test_the_change_feed_may_have_a_start() -> None:
    with pytest.raises(JobError, match="option trigger "):
        refuse_streaming_options("in", Options({"readChangeFeed": True, "startingVersion": 1, "trigger": "once"}))


def test_a_web_address_is_no_path() -> None:
    with pytest.raises(JobError, match="web address"):
        PathResolver("/", "/").resolve("HTTPS://example.com/a.csv")
