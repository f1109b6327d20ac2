"""What a notebook from Databricks expects: `dbutils`, whose widgets are the step's parameters, and `display`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from pyspark.sql import DataFrame, SparkSession

from ..engine.errors import JobError
from ..engine.literals import sql_count, sql_value
from ..engine.sql_operands import TOKEN
from .wrapping import Wrapper


class NotebookExit(BaseException):
    """It passes a notebook's `except Exception`, as `SystemExit` would."""


@dataclass(repr=False)
class Widgets:
    given: Mapping[str, str]
    defaults: dict[str, str] = field(default_factory=dict)

    def text(self, name: str, defaultValue: str = "", *_looks: object, **_named_looks: object) -> None:  # noqa: N803
        self.defaults[name] = str(defaultValue)

    # Their choices and labels are for a form.
    dropdown = combobox = multiselect = text

    def get(self, name: str) -> str:
        values = self.getAll()
        if name not in values:
            raise JobError(f'The widget {name} has no value. Give it one in the step\'s "params", or define it above.')
        return values[name]

    def getArgument(self, name: str, defaultValue: str | None = None) -> str:  # noqa: N802, N803
        return self.get(name) if defaultValue is None else self.getAll().get(name, defaultValue)

    def getAll(self) -> dict[str, str]:  # noqa: N802
        return {**self.defaults, **self.given}

    def remove(self, name: str) -> None:
        self.defaults.pop(name, None)

    def removeAll(self) -> None:  # noqa: N802
        self.defaults.clear()

    def bind(self, sql: str, markers: Sequence[str]) -> str:
        """Writes each `:name` as a literal, since Spark binds none in a view's query."""
        tokens = list(TOKEN.finditer(sql)) if markers else []
        for before, colon, name in reversed(list(zip(tokens, tokens[1:], tokens[2:]))):
            is_path = before.end() == colon.start() and (before[0][-1].isalnum() or before[0][-1] in "_`)]")
            if colon[0] == ":" and name[0] in markers and colon.end() == name.start() and not is_path:
                spell = sql_count if before[0].upper() in ("LIMIT", "OFFSET") else sql_value
                sql = sql[: colon.start()] + spell(self.get(name[0])) + sql[name.end() :]
        return sql


class Utilities:
    """Publishing refuses the parts that are missing here, where it can see them."""

    def __init__(self, path: str, **parts: object) -> None:
        vars(self).update(parts, _path=path)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"{self._path}.{name} exists only on Databricks. A step has dbutils.widgets and dbutils.notebook.exit."
        )


def exit_notebook(value: object = "") -> NoReturn:
    raise NotebookExit(value)


def display(value: Any, *_looks: object, **_named_looks: object) -> None:
    if hasattr(type(value), "sparkSession"):
        value.show()
    else:
        print(value)


def databricks_variables(widgets: Widgets) -> dict[str, Any]:
    return {
        "dbutils": Utilities("dbutils", widgets=widgets, notebook=Utilities("dbutils.notebook", exit=exit_notebook)),
        "getArgument": widgets.getArgument,
        "display": display,
        "displayHTML": lambda _html: None,
    }


def display_method(spark: SparkSession) -> Wrapper:
    """Gives `df.display()`, unless that is a column."""

    def attribute(original: Callable[..., Any], df: DataFrame, name: str) -> Any:
        return partial(display, df) if name == "display" and name not in df.columns else original(df, name)

    return type(spark.range(0)), "__getattr__", attribute
