"""Keeps a notebook's Spark writes inside its warehouse. It guards against mistakes, and is no sandbox."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..engine.checkpoints import release_at_end
from ..engine.errors import JobError
from ..engine.paths import is_absolute, relative_parts
from ..engine.run import Run
from ..stores.warehouse import WAREHOUSE_LAYERS, Warehouse
from .wrapping import Wrapper, wrapping

SQL_NAME = r"((?:`[^`]+`|\w+)(?:\s*\.\s*(?:`[^`]+`|\w+))*)"
SQL_COMMENT_OR_TEXT = re.compile(r"""(`[^`]*`)|--[^\n]*|/\*.*?\*/|(['"])((?:\\.|[^\\])*?)\2""", re.DOTALL)
SQL_WRITES_TO = [
    r"\bINSERT\s+(?:INTO|OVERWRITE)\s+(?!(?:LOCAL\s+)?DIRECTORY\b)(?:TABLE\s+)?",
    r"\bMERGE\s+(?:WITH\s+SCHEMA\s+EVOLUTION\s+)?INTO\s+",
    r"\bDELETE\s+FROM\s+|\bRENAME\s+TO\s+|^LOAD\s.*?\bTABLE\s+|^UPDATE\s+",
    r"^(?:CREATE(?:\s+OR\s+REPLACE)?(?:\s+EXTERNAL)?|REPLACE|ALTER|DROP|TRUNCATE)\s+TABLE\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?",
    r"^CREATE(?:\s+OR\s+REPLACE)?\s+VIEW\s+(?:IF\s+NOT\s+EXISTS\s+)?",
    r"^(?:OPTIMIZE|VACUUM|RESTORE|REORG|CONVERT\s+TO\s+DELTA)\s+(?:TABLE\s+)?",
]


class WriteGuard:
    def __init__(self, run: Run, warehouse: Warehouse, *, is_retry: bool) -> None:
        self.run, self.root, self.catalog, self.is_retry = run, warehouse.root, warehouse.catalog, is_retry
        self.read_only: str | None = None
        self.emptied: set[str] = set()
        """Tables that the notebook must find absent. Dropping one would leave its folder, so it is only emptied."""
        self.written: set[str] = set()
        self.made_anew: set[str] | None = None
        """In a reprocess, the places that this step has emptied or replaced. To add to any other could double rows."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        session = self.run.spark
        frame = session.range(0)
        writer = type(frame.write)
        wrappers: list[Wrapper] = [
            (type(session), "sql", self._sql),
            (type(session), "stop", lambda *_: None),
            *((type(frame), name, self._checkpoint) for name in ("checkpoint", "localCheckpoint")),
            (type(frame), "writeTo", partial(self._table_by_name, "append")),
            (type(frame), "mergeInto", partial(self._table_by_name, "merge")),
            (writer, "insertInto", partial(self._table_by_name, "append")),
            (writer, "saveAsTable", self._save_as_table),
            (writer, "jdbc", lambda *_, **__: self._refuse("a database")),
            *((writer, name, partial(self._note, name)) for name in ("format", "mode", "option", "options")),
            *((writer, name, partial(self._save, name)) for name in ("save", "csv", "json", "orc", "parquet", "text")),
            (writer, "xml", partial(self._save, "xml")),
        ]
        with wrapping(wrappers):
            yield

    def _checkpoint(self, original: Callable[..., Any], *args: Any, **named: Any) -> Any:
        return release_at_end(self.run, original(*args, **named))

    def _refuse(self, place: str) -> None:
        folder = f", or under {self.root}" if self.root else ""
        raise JobError(
            f"The notebook writes to {place}, which is outside its pipeline's warehouse. "
            f"Write to TABELA_ALVO, to a table in {', '.join(WAREHOUSE_LAYERS)}{folder}."
        )

    def _validate_path(self, path: str) -> str:
        full = self.run.paths.resolve(str(path))
        if not (self.root and relative_parts(self.root, full)):
            self._refuse(str(path))
        return full

    def _validate_table(self, name: str) -> str:
        parts = [part.strip("`") for part in re.findall(r"`[^`]+`|[^.\s]+", name)]
        if len(parts) == 2 and re.search(r"[/\\]", parts[1]):
            return self._validate_path(parts[1] if is_absolute(parts[1]) else f"/{parts[1]}")
        parts = [self.run.spark.catalog.currentDatabase(), *parts] if len(parts) == 1 else parts
        table = ".".join(parts).lower().removeprefix(f"{self.catalog}.")
        if table.rpartition(".")[0] not in WAREHOUSE_LAYERS:
            self._refuse(name)
        if table == self.read_only:
            raise JobError(f"In a reprocess, a write to {table} by name could double or erase rows. Use TABELA_ALVO.")
        return table

    def _writing(self, place: str, mode: object, *, changes_rows: bool = True) -> bool:
        """Notes a write to a table or a full path. True where the notebook had dropped that table."""
        inside = relative_parts(self.root, place) if self.root and is_absolute(place) else None
        place = ".".join(inside).lower() if inside else place
        was_dropped = place in self.emptied
        self.emptied.discard(place)
        if changes_rows:
            self.written.add(place)
        if self.made_anew is not None:
            if str(mode).lower() == "append" and not was_dropped and place not in self.made_anew:
                raise JobError(f"In a reprocess, to add rows to {place} could double them. Overwrite it, or merge.")
            if mode != "merge" or was_dropped:
                self.made_anew.add(place)
        return was_dropped

    def _note(self, name: str, original: Callable[..., Any], writer: Any, *args: Any, **named: Any) -> Any:
        given = {args[0]: args[1]} if len(args) == 2 else {name: args[0]} if args else named
        vars(writer).setdefault("noted", {}).update({str(key).lower(): v for key, v in given.items() if v is not None})
        return original(writer, *args, **named)

    def _save(self, name: str, original: Callable[..., Any], writer: Any, *args: Any, **named: Any) -> Any:
        positional = ("path", "format", "mode") if name == "save" else ("path", "mode")
        given = {**dict(zip(positional, args)), **named}
        settings = {**vars(writer).get("noted", {}), **{key: v for key, v in given.items() if v is not None}}
        kind = str(settings.get("format", "delta") if name == "save" else name).lower()
        if kind in ("noop", "console"):
            return original(writer, *args, **named)
        if "path" not in settings:
            self._refuse(kind)
        full = self._validate_path(settings["path"])
        if self.is_retry and kind != "delta" and str(settings.get("mode")).lower() == "append":
            raise JobError(f"A retry could double the rows in {full}. Append to a Delta table, or start a new run.")
        self._writing(full, settings.get("mode"))
        if given.get("path") is None:
            return original(writer.option("path", full), *args, **named)
        return original(writer, full, *args[1:], **{key: v for key, v in named.items() if key != "path"})

    def _table_by_name(self, mode: str, original: Callable[..., Any], owner: Any, *args: Any, **named: Any) -> Any:
        self._writing(self._validate_table(args[0] if args else named.get("table", named.get("tableName", ""))), mode)
        return original(owner, *args, **named)

    def _save_as_table(self, original: Callable[..., Any], writer: Any, *args: Any, **named: Any) -> Any:
        given = {**dict(zip(("name", "format", "mode", "partitionBy"), args)), **named}
        settings = {**vars(writer).get("noted", {}), **{key: v for key, v in given.items() if v is not None}}
        table = self._validate_table(settings["name"])
        if "path" in settings:
            self._validate_path(settings["path"])
        if str(settings.get("format", "delta")).lower() != "delta":
            raise JobError(f"The warehouse's tables are Delta tables. Write {table} without a format, or as delta.")
        if self._writing(table, settings.get("mode")):
            given |= {"mode": "overwrite", "overwriteSchema": True}
        return original(writer, **given)

    def _sql(self, original: Callable[..., Any], session: Any, *args: Any, **named: Any) -> Any:
        statement = args[0] if args else named.pop("sqlQuery")
        texts: list[str] = []

        def blank(match: re.Match[str]) -> str:
            texts.append(match[3] or "")
            return match[1] or (f"'{len(texts) - 1}'" if match[2] else " ")

        code = SQL_COMMENT_OR_TEXT.sub(blank, statement).strip()
        code = re.sub(r"(?i)\bIDENTIFIER\s*\(\s*'(\d+)'\s*\)", lambda match: texts[int(match[1])], code)
        find = partial(re.findall, string=code, flags=re.IGNORECASE | re.DOTALL)
        for verb, name in find(r"^(CREATE|ALTER|DROP)\s+(?:DATABASE|SCHEMA|NAMESPACE)\s+(?:IF\s.*?EXISTS\s+)?`?(\w+)"):
            if verb.upper() != "CREATE" or name.lower() not in WAREHOUSE_LAYERS:
                self._refuse(f"the schema {name} itself")
        if not find(r"^CREATE\s+(?:OR\s+REPLACE\s+)?(?:GLOBAL\s+)?TEMP"):
            for index in find(
                r"(?:\b(?:LOCATION|DIRECTORY)|^VACUUM|^OPTIMIZE|\bOPTIONS\s*\([^)]*\bpath\s*=?)\s*'(\d+)'"
            ):
                path = texts[int(index)]
                self._validate_path(path if is_absolute(path) else f"/{path}")
        for start in SQL_WRITES_TO:
            for name in find(f"(?:{start}){SQL_NAME}"):
                if name.upper() == "IDENTIFIER":
                    self._refuse("a table whose name it computes in SQL")
                statement = self._as_if_dropped(statement, code, self._validate_table(name))
        return original(session, statement, *args[1:], **named)

    def _as_if_dropped(self, statement: str, code: str, table: str) -> str:
        if re.match(r"DROP\s", code, re.IGNORECASE) and self.run.spark.catalog.tableExists(table):
            self.emptied.add(table)
            return f"DELETE FROM {table}"
        if re.match(r"DROP\s", code, re.IGNORECASE):
            return statement
        appends = re.search(r"\bINSERT\s+INTO\b", code, re.IGNORECASE) and " REPLACE WHERE " not in code.upper()
        replaces = re.match(r"(CREATE(?!.*?\bIF\s+NOT\s+EXISTS)|REPLACE|TRUNCATE|DELETE|INSERT)\s", code, re.IGNORECASE)
        mode = "append" if appends else "overwrite" if replaces else "merge"
        maintains = re.match(r"(?is)(ALTER|OPTIMIZE|VACUUM|REORG|CREATE\s+TABLE\s+IF)\s", code)
        was_dropped = self._writing(table, mode, changes_rows=not maintains)
        if was_dropped and re.match(r"CREATE\s", code, re.IGNORECASE):
            creating = r"(?im)^\s*CREATE\s+TABLE(\s+IF\s+NOT\s+EXISTS)?"
            return re.sub(creating, "CREATE OR REPLACE TABLE", statement, count=1)
        return statement
