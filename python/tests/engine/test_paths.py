from pathlib import Path

import pytest

from jobgraph_runtime.engine.errors import JobError
from jobgraph_runtime.engine.paths import PathResolver, covers_pattern, is_table_name, relative_parts


@pytest.mark.parametrize(
    ("base", "path", "full"),
    [
        ("/jobs", "data/../out", "/jobs/out"),
        ("s3a://lake/jobs/", "../out", "s3a://lake/out"),
        ("c:\\proj\\jobs", "../out", "c:/proj/out"),
        ("C:\\proj\\jobs\\", "..\\..\\..\\out", "C:/out"),
        ("\\\\server\\share\\jobs", "../../out", "//server/share/out"),
        ("", "/data/in", "/data/in"),
        ("/jobs", "hdfs:/in", "hdfs:/in"),
    ],
)
def test_a_path_starts_at_the_base_unless_it_is_whole(base: str, path: str, full: str) -> None:
    assert PathResolver("/scripts", base).resolve(path) == full


def test_a_relative_path_with_no_base_is_its_nodes_fault() -> None:
    with pytest.raises(JobError, match="base_path") as raised:
        PathResolver("/scripts", "").resolve("out", "lake")
    assert (raised.value.node, raised.value.field) == ("lake", "path")


def test_two_spellings_of_one_folder_are_one_place(tmp_path: Path) -> None:
    (tmp_path / "link").symlink_to(tmp_path / "real")
    assert relative_parts(f"file://{tmp_path}/link", f"{tmp_path}/real/a/b") == ["a", "b"]
    assert relative_parts("s3a://one/a", "s3a://two/a") is None


@pytest.mark.parametrize(
    ("folder", "covers"), [("/d", True), ("/d/a", True), ("/d/b/day=1", True), ("/d/b/copy", False), ("/d/c", False)]
)
def test_a_folder_covers_what_a_pattern_reads(folder: str, covers: bool) -> None:
    assert covers_pattern(folder, "/d/{a,b}") == covers


def test_a_dotted_name_is_a_table() -> None:
    assert [name for name in ("silver.orders", "./silver.orders", "orders", "..") if is_table_name(name)] == [
        "silver.orders"
    ]
