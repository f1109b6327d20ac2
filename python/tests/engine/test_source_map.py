import random

from jobgraph_runtime.engine.source_map import SourceMap, without_padding


def test_every_line_that_spark_can_name_leads_to_its_own_field() -> None:
    source_map, chance = SourceMap(), random.Random(1)
    texts = ["a + 1" + "\n+ 1" * chance.randrange(4) for _ in range(200)]
    given = [source_map.add_sql(f"n{index}", ("columns", index), text) for index, text in enumerate(texts)]
    for index, text in enumerate(given):
        for number, line in enumerate(text.split("\n"), 1):
            if line:
                found = source_map.sql_at(number)
                assert found and (found.node, found.path) == (f"n{index}", ("columns", index))


def test_the_first_lines_belong_to_no_field() -> None:
    source_map = SourceMap()
    source_map.add_sql("a", "condition", "x > 1")
    assert [source_map.sql_at(line) for line in (1, 2, 100)] == [None] * 3


def test_a_message_loses_the_lines_that_were_added_and_keeps_the_users() -> None:
    text = SourceMap().add_sql("a", "query", "SELECT\n\n1")
    assert without_padding(f"== SQL ==\n{text}") == "== SQL ==\nSELECT\n\n1"
