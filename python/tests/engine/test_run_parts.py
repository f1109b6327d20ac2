import pytest

from jobgraph_runtime.engine.cancellation import Cancellation
from jobgraph_runtime.engine.cleanup import Cleanup
from jobgraph_runtime.engine.errors import JobError, RunSkipped
from jobgraph_runtime.engine.events import Event, print_words
from jobgraph_runtime.engine.job import Job
from jobgraph_runtime.engine.outcome import outcome_of
from jobgraph_runtime.engine.paths import PathResolver
from jobgraph_runtime.engine.run import Run
from jobgraph_runtime.engine.target import Target


def new_run(events: list[Event]) -> Run:
    return Run(Job("test"), PathResolver("/", "/"), events.append)


def test_cleanup_runs_backwards_and_past_a_failure() -> None:
    cleanup, done = Cleanup(), []
    for action in (lambda: done.append("first"), lambda: 1 / 0, lambda: done.append("last")):
        cleanup.defer(action)
    cleanup.run_all()
    assert done == ["last", "first"]


def test_a_cancelled_run_begins_no_commit() -> None:
    cancellation = Cancellation()
    cancellation.requested = True
    with pytest.raises(KeyboardInterrupt), cancellation.committing(interruptible=False):
        pytest.fail("The commit began.")
    assert cancellation.interruptible


def test_events_hold_no_value_from_the_environment(monkeypatch: pytest.MonkeyPatch) -> None:
    events: list[Event] = []
    run = new_run(events)
    monkeypatch.setenv("PASSWORD", "p@ss word")
    run.events.warn(f"{run.env('PASSWORD')} in user:p%40ss%20word@host", "in")
    assert events == [{"type": "warning", "node": "in", "message": "*** in user:***@host"}]


def test_an_error_belongs_to_the_innermost_node_and_says_what_was_written() -> None:
    run = new_run([])
    run.plan.written.append(Target("first", "out/first"))
    with pytest.raises(JobError) as raised, run.node("outer"):
        with run.node("finished"):
            pass
        with run.node("inner"):
            run.env("JOBGRAPH_NOT_SET")
    error = outcome_of(run, raised.value)["error"]
    assert error["node"] == "inner"
    assert error["message"].endswith("Set it and run again.\nWritten: out/first.")


def test_a_run_that_stops_early_is_no_failure() -> None:
    assert outcome_of(new_run([]), RunSkipped("No rows.")) == {"status": "skipped", "reason": "No rows."}
    assert outcome_of(new_run([]), KeyboardInterrupt())["status"] == "cancelled"


def test_words_for_a_person(capsys: pytest.CaptureFixture[str]) -> None:
    print_words({"type": "node", "node": "in", "state": "done"})
    print_words({"type": "read", "node": "in", "rows": 1200})
    print_words({"type": "finished", "status": "failed", "seconds": 1.26, "error": {"node": "a", "message": "Bad."}})
    assert capsys.readouterr().out == "in: read 1,200 rows\nThe run failed after 1.3 s.\na: Bad.\n"
