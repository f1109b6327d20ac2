"""Oracle is not run here. Its query is tried on SQLite, against tables shaped like its dictionary's views."""

import sqlite3
from contextlib import closing

import pytest

from jobgraph_runtime.stores.jdbc import oracle_cascading_tables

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
