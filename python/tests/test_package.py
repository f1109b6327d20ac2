import ast
from pathlib import Path

import pytest

import jobgraph_runtime
from jobgraph_runtime import __version__, require_version

ROOT = Path(jobgraph_runtime.__file__).parent
ROOMS = ["engine", "stores", "readers", "transforms", "writers", "loads", "checks", "inspection", "notebook", "host"]


def rooms_imported_by(file: Path) -> set[str]:
    imports = [
        each for each in ast.walk(ast.parse(file.read_bytes())) if isinstance(each, ast.ImportFrom) and each.level
    ]
    return {
        (file.parents[each.level - 1] / (each.module or "").split(".")[0]).relative_to(ROOT).parts[0]
        for each in imports
    }


def test_every_room_has_its_place_in_the_order() -> None:
    assert {file.parent.name for file in ROOT.glob("*/__init__.py")} == set(ROOMS)


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_imports_only_those_before_it(room: str) -> None:
    allowed = {room} if room == "host" else set(ROOMS[: ROOMS.index(room) + 1])
    wrong = {file.name: rooms_imported_by(file) - allowed for file in (ROOT / room).rglob("*.py")}
    assert {name: rooms for name, rooms in wrong.items() if rooms} == {}


def test_a_script_may_be_older_than_the_runtime_by_additions_alone() -> None:
    major, minor = map(int, __version__.split(".")[:2])
    require_version(f"{major}.0")
    for needed in (f"{major}.{minor + 1}", f"{major + 1}.0", f"{major - 1}.{minor}"):
        with pytest.raises(SystemExit, match=f"needs version {needed} .* is version {__version__}"):
            require_version(needed)
