import sqlite3
from contextlib import closing

import pytest

from jobgraph_runtime.engine.options import Options
from jobgraph_runtime.stores.jdbc import jdbc_options, oracle_cascading_tables

# Oracle is not run here. Its query is tried on SQLite, against tables shaped like its dictionary's views.
DICTIONARY = """
CREATE TABLE all_constraints (owner, table_name, constraint_name, r_owner, r_constraint_name, delete_rule, status);
INSERT INTO all_constraints VALUES
    ('SALES', 'ORDERS', 'ORDERS_KEY', NULL, NULL, NULL, 'ENABLED'),
    ('SALES', 'ORDERS', 'OWN', 'SALES', 'ORDERS_KEY', 'CASCADE', 'ENABLED'),
    ('SALES', 'LINES', 'OF_ORDER', 'SALES', 'ORDERS_KEY', 'CASCADE', 'ENABLED'),
    ('SALES', 'NOTES', 'OFF', 'SALES', 'ORDERS_KEY', 'SET NULL', 'DISABLED'),
    ('SALES', 'BILLS', 'STRICT', 'SALES', 'ORDERS_KEY', 'NO ACTION', 'ENABLED');
CREATE TABLE all_synonyms (owner, synonym_name, table_owner, table_name);
INSERT INTO all_synonyms VALUES ('PUBLIC', 'ORDS', 'SALES', 'ORDERS');
"""


@pytest.mark.parametrize(
    ("table", "cascades"),
    [("orders", True), ('sales."ORDERS"', True), ("ords", True), ("hr.orders", False), ('"o\'rders"', False)],
)
def test_the_tables_that_an_oracle_delete_would_change_are_found(table: str, cascades: bool) -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_function("SYS_CONTEXT", 2, lambda *_: "SALES")
        database.executescript(DICTIONARY)
        assert database.execute(oracle_cascading_tables(table)).fetchall() == [("LINES",)] * cascades


@pytest.mark.parametrize(
    ("format", "more", "url"),
    [
        ("mysql", {}, "jdbc:mysql://db:3306/shop?rewriteBatchedStatements=true&useCursorFetch=true"),
        ("mariadb", {}, "jdbc:mysql://db:3306/shop?permitMysqlScheme"),
        ("sqlserver", {}, "jdbc:sqlserver://db:1433;databaseName=shop"),
        ("oracle", {}, "jdbc:oracle:thin:@//db:1521/shop"),
        ("postgresql", {"currentSchema": "a &b"}, "jdbc:postgresql://db:5432/shop?currentSchema=a%20%26b"),
        ("postgresql", {"keyPassword": "x", "numPartitions": 2, "sslmode": "a"}, "jdbc:postgresql://db:5432/shop"),
        ("postgresql", {"url": "jdbc:postgresql:a?aB=1", "aB": 2, "cD": 3}, "jdbc:postgresql:a?aB=1&cD=3"),
    ],
)
def test_the_url_has_the_options_whose_letter_case_matters(format: str, more: dict[str, object], url: str) -> None:
    assert jdbc_options("in", format, Options({"host": "db", "database": "shop", **more}))["url"] == url
