from __future__ import annotations

from typing import Any

import pytest

from jobgraph_runtime.engine.errors import JobError
from jobgraph_runtime.engine.job import Job
from jobgraph_runtime.engine.options import Options
from jobgraph_runtime.engine.paths import PathResolver
from jobgraph_runtime.engine.run import Run
from jobgraph_runtime.readers.context import ReadContext
from jobgraph_runtime.readers.csv.layout import CsvLayout, csv_column_names, find_csv_layout
from jobgraph_runtime.readers.text.files import TextSample


def layout_of(text: str, declared: tuple[str, ...] = (), **options: Any) -> CsvLayout:
    context = ReadContext(Run(Job("test"), PathResolver("", ""), print).node("in"), "in.csv", Options(options))
    layout = find_csv_layout(context, TextSample("in.csv", text, True, True), 0, list(declared))
    assert layout
    return layout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,a\n2,b\n", r"Line 1 of in\.csv.*option header"),
        ("Sales report\n\nid;name\n1;pão\n", r"Line 1 of in\.csv.*title.*skip_rows to 2"),
        ("Sales,,\nAs of,2026,\nid,name,n\n1,a,2\n", "skip_rows to 2"),
        ("id,name,price\n,-,$\n1,a,2.5\n2,b,3\n", r"in\.csv.*units: '-, \$'.*skipUnits"),
        ('id,name\n1,"a\n2,b\n', r"Line 2 of in\.csv.*quote"),
        ("a|b,c\nd|e,f\n", r"in\.csv.*sep"),
    ],
)
def test_a_doubtful_layout_is_refused_with_its_remedy(text: str, message: str) -> None:
    with pytest.raises(JobError, match=message):
        layout_of(text)


@pytest.mark.parametrize(
    ("text", "options", "units"),
    [
        ("id,name\nno.,text\n1,pão\n2,b\n", {"skipUnits": True}, ["no.", "text"]),
        ("id,name\n1,pão\n2,b\n", {"skipUnits": True}, None),
        ("gene,p,q\nTP,1e-08,3e-06\nBR,0.01,0.2\n", {}, None),
        ("a,b,c\n,ND,n/a\nx,1,2\n", {"nullValue": "ND"}, None),
    ],
)
def test_units_are_words_above_numbers(text: str, options: dict[str, Any], units: list[str] | None) -> None:
    assert layout_of(text, **options).units == units


@pytest.mark.parametrize("text", ["id,a,b\nx,absent,exempt\ny,7,8\n", "id,,\na,b,c\nd,e,f\n", "2026,id\n1,2\n"])
def test_a_header_with_a_declared_name_leaves_nothing_to_guess(text: str) -> None:
    with pytest.raises(JobError):
        layout_of(text)
    layout = layout_of(text, ("ID",))
    assert (layout.first_line, layout.units) == (text.partition("\n")[0], None)


def test_blank_and_repeated_names_get_their_position() -> None:
    assert csv_column_names(["", " a", "A", "a1"]) == ["_c0", "a1_", "A2", "a1"]
