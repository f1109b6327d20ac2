"""Reads Spark's exceptions, which differ between its versions and between classic Spark and Connect."""

from __future__ import annotations

import re

from pyspark.errors import PySparkException

from .restrictions import with_remedy
from .source_map import without_padding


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
    for text in map(without_padding, texts):
        text = re.split(r"\n\s*(?:at [\w$./]+[.(]|JVM stacktrace:|Driver stacktrace:)|;\n[\w'!]", text)[0]
        text = re.sub(r"(?s)^Job aborted due to stage failure: .*?Lost task .*?\): ", "", text)
        text = re.sub(r"^\(?(?:[a-z]\w*\.){2,}[\w$]+(?:\) |: )| ?SQLSTATE: \w+", "", text).strip()
        if not any(text in reason for reason in reasons):
            reasons.append(text)
    return reasons


def main_reasons(error: BaseException) -> list[str]:
    """Without the wrapper that says only that a task failed."""
    reasons = spark_reasons(error)
    return [reason for reason in reasons if not reason.startswith("[TASK_WRITE_FAILED]")] or reasons


def leading_condition_of(error: BaseException) -> str | None:
    named = re.match(r"\[([A-Z_\d.]+)\] ", main_reasons(error)[0])
    return named[1] if named else None


def root_condition_of(error: BaseException) -> str | None:
    """The innermost, which is the same whichever action met it."""
    named = re.findall(r"(?m)^\[([A-Z_\d.]+)\] ", "\n".join(main_reasons(error)))
    return str(named[-1]) if named and named[-1] != "TASK_WRITE_FAILED" else None


def spark_message(error: BaseException) -> str:
    """The reason and its last causes, without the SQL and the codes that Spark adds."""
    reasons = main_reasons(error)
    message = "\n".join(dict.fromkeys([reasons[0], *reasons[1:][-2:]]))
    message = re.sub(r"(?m)^\[[A-Z_\d.]+\] +|\n+== (?:SQL|DataFrame).*==\n(?:.+\n?)*|; line \d+ pos \d+;?", "", message)
    message = re.sub(r" ?\(line \d{3,}, pos \d+\)", "", message)  # The source map's line, and not the user's.
    message = re.sub(r"\n(?:If you did not qualify the name|To tolerate the error on drop).*", "", message)
    return with_remedy(message.strip(), error)


def udf_message(error: BaseException) -> str | None:
    """The exception that ends the traceback of a Python worker."""
    endings = re.findall(r'(?m)^  File ".*\n(?:    .*\n)*(\S.*)', str(error))
    return str(endings[-1]) if endings else None


def sql_line_of(error: BaseException) -> int | None:
    place = re.search(r"(?:\(|; )line (\d+),? pos(?:ition)? \d", "\n".join(spark_reasons(error)))
    return int(place[1]) if place else None


def is_spark_error(error: BaseException) -> bool:
    return isinstance(error, PySparkException) or type(error).__module__.startswith("py4j.")


def is_connection_lost(error: BaseException) -> bool:
    # Py4J has one kind of error both for a JVM that is gone and for one that answered with a refusal.
    is_unanswered = type(error).__name__ in ("Py4JError", "Py4JNetworkError") and "Py4JException" not in str(error)
    return isinstance(error, ConnectionError) or is_unanswered


def is_disk_full(error: BaseException) -> bool:
    causes = "No space left on device|Disk quota exceeded|not enough space on the disk"
    return any(re.search(causes, reason) for reason in spark_reasons(error))


def fragment_of(error: BaseException) -> str | None:
    """The name or the piece of SQL that Spark blames."""
    reason = main_reasons(error)[0]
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
