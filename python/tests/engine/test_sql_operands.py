import random

import pytest

from jobgraph_runtime.engine.sql_operands import comparisons_in, conjuncts_of


@pytest.mark.parametrize(
    ("sql", "operands"),
    [
        ("NOT trim(a) != b.c /* = */ + 2", [["trim(a)", "b.c + 2"]]),
        ("a NOT BETWEEN -1 AND b AND c = 'x = y'", [["a", "-1"], ["a", "b"], ["c", "'x = y'"]]),
        ("(a, b) IN ((1, 2), (3, 4))", [["a", "1", "3"], ["b", "2", "4"]]),
        ("CASE a WHEN 1 THEN b ELSE t.end END", [["a", "1"], ["b", "t.end"]]),
        ("d - INTERVAL 1 DAY > DATE '2026-01-01'", [["d - INTERVAL 1 DAY", "DATE '2026-01-01'"]]),
        ("SELECT * FROM a x LEFT JOIN s.b USING (k)", [["a.k", "b.k"], ["x.k", "b.k"]]),
    ],
)
def test_operands_are_found_whole(sql: str, operands: list[list[str]]) -> None:
    assert [[operand.sql for operand in found.operands] for found in comparisons_in(sql)] == operands


def test_operands_lie_within_any_text() -> None:
    words = [*"()[]=<,.a1'-", "CASE", "WHEN", "THEN", "END", "IN", "IS", "USING", "JOIN", "FROM", "coalesce", "AND"]
    choices = random.Random(1)
    for _ in range(3000):
        sql = " ".join(choices.choices(words, k=choices.randint(0, 14)))
        assert all(0 <= each.start < each.end <= len(sql) for found in comparisons_in(sql) for each in found.operands)


def test_conjuncts_stop_at_an_or() -> None:
    assert conjuncts_of("(a = b AND c) AND (d OR e AND f)") == ["a = b", "c", "d OR e AND f"]
