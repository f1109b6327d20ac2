"""SQL databases: their dialects, and the options of a connection."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urlencode

from ..engine.errors import JobError
from ..engine.options import Options
from .sql_dialects import MysqlDialect, PostgresDialect, SqlDialect, text_literal

NOT_FOR_URL = re.compile(
    r"(?i)url|user|driver|dbtable|(prepare)?query(timeout)?|partitioncolumn|(lower|upper)bound|numpartitions"
    r"|(fetch|batch)size|isolationlevel|sessioninitstatement|(cascade)?truncate|createtable.*|tablecomment|customschema"
    r"|pushdown.*|keytab|principal|refreshkrb5config|connectionprovider|prefertimestampntz|hint|exacttypes"
    r"|.*(password|secret|token).*"
)
"""Spark's own options, ours, and secrets."""


@dataclass
class SqlDatabase:
    driver: str
    url: str
    port: int
    settings: Mapping[str, str] = field(default_factory=dict)
    quotes: tuple[str, str] = ('"', '"')
    one_row: str = "SELECT 1 AS one"
    copy_columns: str = "CREATE TABLE {copy} AS SELECT {columns} FROM {table} WHERE 1 = 0"
    empty: str = "TRUNCATE TABLE {table}"
    """Must be part of the transaction, and not cascade to other tables."""
    transaction: str = "BEGIN; {statements}; COMMIT"
    cascading_tables: Callable[[str], str] | None = None
    """Where `empty` cannot help cascading: a query for the other tables that emptying the named one would change."""
    script_settings: Mapping[str, str] = field(default_factory=dict)
    """What the driver needs to run several statements at once."""
    minds_case: bool = False
    """Whether the driver ignores an option whose name is in another letter case."""
    dialect: SqlDialect | None = None
    """Without one there is no merge, and Spark creates a missing table in its own way."""

    def quote(self, column: str) -> str:
        opening, closing = self.quotes
        return opening + column.replace(closing, closing * 2) + closing


def oracle_cascading_tables(table: str) -> str:
    parts = [quoted or bare.upper() for quoted, bare in re.findall(r'"([^"]+)"|([\w$#]+)', table)]
    *schema, name = map(text_literal, parts)
    owner = schema[-1] if schema else "SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')"
    return (
        "SELECT c.table_name FROM all_constraints c "
        "JOIN all_constraints p ON p.owner = c.r_owner AND p.constraint_name = c.r_constraint_name "
        "WHERE c.status = 'ENABLED' AND c.delete_rule IN ('CASCADE', 'SET NULL') "
        "AND NOT (c.owner = p.owner AND c.table_name = p.table_name) "
        f"AND (p.owner = {owner} AND p.table_name = {name} OR (p.owner, p.table_name) IN ("
        "SELECT table_owner, table_name FROM all_synonyms "
        f"WHERE owner IN ({owner}, 'PUBLIC') AND synonym_name = {name}))"
    )


def sql_database(format: str) -> SqlDatabase:
    server = "{host}:{port}"
    mysql = SqlDatabase(
        "com.mysql.cj.jdbc.Driver",
        f"jdbc:mysql://{server}/{{database}}",
        3306,
        # The driver would send each row apart, and hold a whole result in memory.
        {"rewriteBatchedStatements": "true", "useCursorFetch": "true"},
        quotes=("`", "`"),
        empty="SET FOREIGN_KEY_CHECKS = 0; DELETE FROM {table}; SET FOREIGN_KEY_CHECKS = 1",
        script_settings={"allowMultiQueries": "true", "useCursorFetch": "false", "useServerPrepStmts": "false"},
        minds_case=True,
        dialect=MysqlDialect(),
    )
    return {
        # With stringtype, text may go into a column of uuid, json or an enum.
        "postgresql": SqlDatabase(
            "org.postgresql.Driver",
            f"jdbc:postgresql://{server}/{{database}}",
            5432,
            {"stringtype": "unspecified"},
            minds_case=True,
            dialect=PostgresDialect(),
        ),
        "mysql": mysql,
        # Spark quotes names rightly for MariaDB only if the URL says mysql. As text, a FLOAT would come in six digits.
        "mariadb": replace(
            mysql,
            driver="org.mariadb.jdbc.Driver",
            url=f"{mysql.url}?permitMysqlScheme",
            settings={"useServerPrepStmts": "true"},
            minds_case=False,
        ),
        "sqlserver": SqlDatabase(
            "com.microsoft.sqlserver.jdbc.SQLServerDriver",
            f"jdbc:sqlserver://{server};databaseName={{database}}",
            1433,
            quotes=("[", "]"),
            copy_columns="SELECT {columns} INTO {copy} FROM {table} WHERE 1 = 0",
            transaction="SET NOCOUNT ON; SET XACT_ABORT ON; BEGIN TRANSACTION; {statements}; COMMIT",
        ),
        "oracle": SqlDatabase(
            "oracle.jdbc.OracleDriver",
            f"jdbc:oracle:thin:@//{server}/{{database}}",
            1521,
            one_row="SELECT 1 AS one FROM DUAL",
            empty="DELETE FROM {table}",
            transaction="BEGIN {statements}; COMMIT; END;",
            cascading_tables=oracle_cascading_tables,
        ),
    }[format]


def jdbc_options(node: str, format: str, given: Options) -> Options:
    """The node's options, with the URL and the driver filled in."""
    database, url = sql_database(format), given.find("url")
    if not url:
        parts = {name: given.find(name) or "" for name in ("host", "port", "database")}
        for name, value in parts.items():
            if re.search(r"[/?&;=@{}()]", value) or (name == "host" and not value):
                message = f"The option {name} is {value!r}. Give only the {name} there, or set the option url."
                raise JobError(message, node=node, field="options")
        url = database.url.format(**{**parts, "port": parts["port"] or database.port})
    elif url.startswith("jdbc:mariadb://"):
        url = f"jdbc:mysql{url.removeprefix('jdbc:mariadb')}{'&' if '?' in url else '?'}permitMysqlScheme"
    defaults = {"url": url, "driver": database.driver, "fetchsize": 10_000, **database.settings}
    options = given.without("url", "host", "port", "database").over(defaults)
    return Options({**options, "url": url_with_spellings(url, options)}) if database.minds_case else options


def url_with_spellings(url: str, options: Options) -> str:
    """Spark Connect puts the names of a read's options in lower case, so the driver's others also go into the URL."""
    spelled = {
        name: value
        for name, value in options.items()
        if name != name.lower() and not NOT_FOR_URL.fullmatch(name) and not re.search(rf"[?&]{re.escape(name)}=", url)
    }
    return f"{url}{'&' if '?' in url else '?'}{urlencode(spelled, quote_via=quote)}" if spelled else url


def jdbc_table(node: str, name: str) -> str:
    """Spark puts the name into SQL as it is, so a parameter in it must not be able to bring more than a name."""
    part = r'(?:[\w$#]+|"[^"`\]\\]+"|`[^"`\]\\]+`|\[[^"`\]\\]+\])'
    if not re.fullmatch(rf"{part}(?:\.{part})*", name):
        message = f"{name!r} is not a table's name. Write it as sales.orders, with quotes around an unusual part."
        raise JobError(f"{message} To read a SELECT, set the option query.", node=node, field="path")
    return name
