from typing import Any

import pytest

from jobgraph_runtime.engine.errors import JobError
from jobgraph_runtime.engine.literals import sql_value
from jobgraph_runtime.engine.params import Param, read_params


@pytest.mark.parametrize(
    ("declared", "text", "literal"),
    [
        ({}, "p=007", "'007'"),
        ({}, "p=7", "7"),
        ({}, "p=1.50", "1.50"),
        ({}, "p=false", "FALSE"),
        ({}, "p=", "''"),
        ({}, "p=a=b", "'a=b'"),
        ({"default": "x"}, "p=7", "'7'"),
        ({"type": "boolean"}, "p=TRUE", "TRUE"),
        ({"type": "list"}, "p=1, 2", "1, 2"),
        ({"type": "list"}, "p=1,02", "'1', '02'"),
        ({"type": "list"}, 'p=["a,b"]', "'a,b'"),
        ({"type": "timestamp"}, "p=2026-01-02T03:04:05Z", "TIMESTAMP '2026-01-02 03:04:05+00:00'"),
    ],
)
def test_text_on_the_command_line_becomes_the_declared_type(declared: dict[str, Any], text: str, literal: str) -> None:
    assert sql_value(read_params([Param("p", **declared)], [text], {})["p"]) == literal


@pytest.mark.parametrize(
    ("declared", "text", "words"),
    [
        ({"type": "date"}, "p=02/01/2026", "must be a date written like"),
        ({"type": "number"}, "p=1,5", "must be a number"),
        ({"type": "number"}, "p=NaN", "must be a number"),
        ({"type": "integer"}, "p=1.5", "must be a whole number"),
        ({"default": 1}, "q=2", 'no parameter "q"'),
        ({}, "p", "name=value"),
        ({"in_path": True}, "p=a/../..", r"contains \.\."),
        ({"in_path": True}, "p=./", "is empty"),
    ],
)
def test_other_text_gets_an_error_that_names_the_cause(declared: dict[str, Any], text: str, words: str) -> None:
    with pytest.raises(JobError, match=words):
        read_params([Param("p", **declared)], [text], {})
