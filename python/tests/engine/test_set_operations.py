from jobgraph_runtime.engine.set_operations import columns_in, set_operations_in
from jobgraph_runtime.engine.sql_probes import edited


def test_only_the_branch_with_text_is_guarded_and_the_order_stays_outside() -> None:
    sql = "WITH u AS (SELECT 1) SELECT * EXCEPT (b) FROM u UNION ALL SELECT offset FROM t ORDER BY 1"
    (operation,) = set_operations_in(sql)
    (guarded,) = edited([sql], [(0, edit) for edit in operation.guards("struct<a:int>\0struct<offset:string>")])
    assert guarded.startswith(sql[: sql.rindex("SELECT")] + " SELECT c0 AS `offset` FROM (SELECT offset FROM t) AS")
    assert guarded.endswith("END  ORDER BY 1")


def test_columns_are_read_from_names_that_hold_commas() -> None:
    struct = "struct<f(a, b):decimal(10,2),(a > b):boolean,m:map<string,struct<x:int>>,s:string>"
    assert columns_in(struct) == [("f(a, b)", "f"), ("(a > b)", "o"), ("m", "o"), ("s", "t")]
