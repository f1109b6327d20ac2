from jobgraph_runtime.engine.spark_errors import (
    fragment_of,
    is_connection_lost,
    leading_condition_of,
    root_condition_of,
    spark_message,
    sql_line_of,
)


class ConnectError(Exception):
    """Connect's client gives a failed task as its message and a trace with its causes."""

    def __init__(self, message: str, *causes: str) -> None:
        super().__init__(message)
        self._stacktrace = "\nCaused by: ".join(["outer\n\tat org.apache.Outer.run(Outer.scala:1)", *causes])


DIVISION = ConnectError(
    "[TASK_WRITE_FAILED] Task failed while writing rows to file:/out. SQLSTATE: 58030",
    "org.apache.spark.SparkArithmeticException: [DIVIDE_BY_ZERO] Division by zero. SQLSTATE: 22012\n"
    "== SQL (line 503, position 5) ==\n1 + a / 0\n    ^^^^^\n\n\tat org.apache.Errors.divide(Errors.scala:2)",
)


def test_a_failed_task_is_told_by_its_cause() -> None:
    assert spark_message(DIVISION) == "Division by zero."
    assert (leading_condition_of(DIVISION), root_condition_of(DIVISION)) == ("DIVIDE_BY_ZERO", "DIVIDE_BY_ZERO")
    assert (sql_line_of(DIVISION), fragment_of(DIVISION)) == (503, "a / 0")


def test_a_full_disk_has_no_condition_to_replay() -> None:
    error = ConnectError("[TASK_WRITE_FAILED] Task failed.", "java.io.IOException: No space left on device")
    assert (spark_message(error), root_condition_of(error)) == ("No space left on device", None)


def test_only_a_jvm_that_does_not_answer_is_lost() -> None:
    py4j_error = type("Py4JError", (Exception,), {})
    errors = [ConnectionRefusedError(), py4j_error("An error occurred"), py4j_error("py4j.Py4JException: no method")]
    assert list(map(is_connection_lost, errors)) == [True, True, False]
