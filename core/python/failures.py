"""Turns an exception into the error of a `finished` event: Spark's reason and its place, with no stack trace."""

import dis
import re
import traceback
from types import FrameType
from typing import Any
from urllib.parse import unquote

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame

from .errors import JobError
from .paths import overlaps_with
from .run import Run


def condition_of(error: BaseException) -> str | None:
    """Spark's name for an error, such as PATH_NOT_FOUND."""
    named = re.search(r"\[([A-Z][A-Z_\d]+(?:\.[A-Z_\d]+)*)\]", spark_reasons(error)[0])
    return named[1] if named else None


def spark_reasons(error: BaseException) -> list[str]:
    """The messages of an error and of its causes, outermost first."""
    cause = getattr(error, "java_exception", None) or getattr(error, "_origin", None)
    texts: list[str] = []
    while cause is not None and len(texts) < 10:
        texts.append(cause.getMessage() or cause.toString())
        cause = cause.getCause()
    if not texts:
        trace = getattr(error, "_stacktrace", None) or ""
        texts = [str(error) or type(error).__name__, *trace.split("\nCaused by: ")[1:]]
    reasons: list[str] = []
    for text in texts:
        text = re.split(r"\n\s*(?:at [\w$./]+[.(]|JVM stacktrace:|Driver stacktrace:)|;\n[\w'!]", text)[0]
        text = re.sub(r"(?s)^Job aborted due to stage failure: .*?Lost task .*?\): ", "", text)
        text = re.sub(r"^\(?(?:[a-z]\w*\.){2,}[\w$]+(?:\) |: )| ?SQLSTATE: \w+", "", text).strip()
        if not any(text in reason for reason in reasons):
            reasons.append(text)
    return reasons


def blamed_text(error: BaseException, reason: str) -> str | None:
    """The name or the piece of SQL that Spark blames."""
    if name := re.search(r"(?:with name|resolve routine|Reference|No such struct field) ((?:`[^`]*`\.?)+)", reason):
        return name[1].rstrip(".").replace("`", "")
    if word := re.search(r"Syntax error at or near '(.+?)'(?:[.:]|$)", reason):
        return word[1]
    contexts = (
        error.getQueryContext() if isinstance(error, PySparkException) and hasattr(error, "getQueryContext") else []
    )
    for context in contexts or []:
        if context.contextType().name == "SQL":
            return str(context.fragment())
    underlined = re.search(r"== SQL.*==\n(?:.*\n)*?(.*)\n( *)(\^+)", reason)
    return underlined[1][len(underlined[2]) :][: len(underlined[3])] if underlined else None


def first_broken_frame(build: FrameType) -> tuple[AnalysisException, int] | None:
    """The first DataFrame of `build` that Spark cannot analyse, with its line. Connect finds out only when asked."""
    code, variables = build.f_code, build.f_locals
    line_starts, line, assigned_at = dict(dis.findlinestarts(code)), 0, {}
    for step in dis.get_instructions(code):
        line = line_starts.get(step.offset) or line
        if step.opname.startswith(("STORE_FAST", "STORE_DEREF")):
            assigned_at[step.argval[0] if isinstance(step.argval, tuple) else step.argval] = line
    for name, line in sorted(assigned_at.items(), key=lambda assignment: assignment[1]):
        try:
            _ = isinstance(variables.get(name), DataFrame) and variables[name].schema
        except AnalysisException as error:
            return error, line
    return None


def describe_failure(run: Run, error: BaseException) -> dict[str, Any]:
    calls = [call for call in traceback.walk_tb(error.__traceback__) if call[0].f_code.co_name == "build"]
    build, line = calls[-1] if calls else (run.build_frame, None)
    place: dict[str, Any] = {"node": run.node, "line": line}
    if isinstance(error, AnalysisException) and build and run.on_connect and (broken := first_broken_frame(build)):
        error, place = broken[0], {"line": broken[1]}
    if isinstance(error, JobError):
        return {**place, "message": str(error), "node": error.node or run.node, "field": error.field}

    reasons = [reason for reason in spark_reasons(error) if not reason.startswith("[TASK_WRITE_FAILED]")]
    reasons = reasons or spark_reasons(error)
    message = "\n".join(dict.fromkeys([reasons[0], *reasons[1:][-2:]]))
    condition = re.match(r"\[([A-Z_\d.]+)\] ", message)
    fragment = blamed_text(error, reasons[0])
    message = re.sub(r"(?m)^\[[A-Z_\d.]+\] +|\n+== (?:SQL|DataFrame).*==\n(?:.+\n?)*|; line \d+ pos \d+;?", "", message)
    message = re.sub(r"\n(?:If you did not qualify the name|To tolerate the error on drop).*", "", message)
    if file := re.search(r"(?:while reading|in) file (\S+:/.*?)\.?(?:\s|$)", message):
        source = next((source for source in run.sources if overlaps_with(unquote(file[1]), source.path)), None)
        if source:
            place, message = {"node": source.node}, f"{message}\n{source.advice}"
    return {**place, "message": message.strip(), "fragment": fragment, "condition": condition and condition[1]}
