"""Kills, pauses and fails writers at every call that they make to real folders.

With JOBGRAPH_TEST_MOUNTS set, as test/spark-full/file-commit.test.ts does, each destination is a mount point.
"""

from __future__ import annotations

import errno
import os
import random
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, permutations
from pathlib import Path
from typing import Any

import pytest

from jobgraph_runtime.stores.atomic_folder import AtomicFolder, LocalFolder
from jobgraph_runtime.stores.commit_lock import CommitLock, CommitLostError, Owner
from jobgraph_runtime.writers import staging
from jobgraph_runtime.writers.staging import Replaces, Staging

KINDS: list[Replaces] = ["all", "partitions", "nothing"]
OLD = frozenset(f"{partition}/part-old" for partition in ("a=1/b=1", "a=1/b=2", "a=2/b=1"))
PARTITIONS = {"first": ["a=1/b=1", "a=2/b=1", "a=3/b=1"], "second": ["a=1/b=1", "a=1/b=3"], "third": ["a=2/b=1"]}


class Killed(BaseException):
    pass


class Watched(LocalFolder):
    """Asks before each call of the interface."""

    def __init__(self, root: Path, before: Callable[[str], None]) -> None:
        super().__init__(str(root))
        for name in AtomicFolder.__abstractmethods__:
            setattr(self, name, self._watching(name, getattr(self, name), before))

    def _watching(self, name: str, method: Any, before: Callable[[str], None]) -> Any:
        return lambda *arguments: (before(name), method(*arguments))[1]


class Writer:
    """Does what a FileTarget does, on a host of its own, and takes the lock from its holder without waiting."""

    def __init__(self, world: World, name: str, replaces: Replaces) -> None:
        self.world, self.name, self.replaces = world, name, replaces
        self.files = {f"{partition}/part-{name}" for partition in PARTITIONS[name]}
        self.status = "waiting"
        self.looked_at = self.started_at = self.ended_at = float("inf")
        world.writers.append(self)

    def run(self, before: Callable[[str], None] = lambda name: None) -> None:
        def watch(name: str) -> None:
            if name in ("rename", "delete"):
                self.world.assert_whole_on_storage()
            before(name)

        folder = Watched(self.world.root, watch)
        staged = Staging(CommitLock(folder, Owner(self.name, 1, "run"), patience=0))
        self.status, self.started_at = "running", next(self.world.clock)
        with suppress(Killed):
            try:
                staged.recover()
                known = set(folder.walk())
                self.looked_at = next(self.world.clock)
                staged.open()
                for file in [*sorted(self.files), "_SUCCESS"]:
                    before("spark")
                    touch(self.world.root / staged.new / file)
                staged.commit(self.replaces, known)
                self.status = "succeeded"
            except (CommitLostError, OSError):
                self.status = "failed"
            self.ended_at = next(self.world.clock)
            staged.close()

    def applied_to(self, files: frozenset[str]) -> frozenset[str]:
        replaced = {"all": [""], "partitions": PARTITIONS[self.name], "nothing": []}[self.replaces]
        return frozenset(file for file in files if not file.startswith(tuple(replaced))) | self.files


class World:
    def __init__(self, root: Path) -> None:
        self.root, self.clock = root, count()
        self.writers: list[Writer] = []
        for entry in root.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        for file in [*OLD, "_SUCCESS"]:
            touch(root / file)

    def right_endings(self) -> Iterator[frozenset[str]]:
        """Each run that succeeded has had its whole effect, one that never ended may have, and none undid a later."""
        possible = [writer for writer in self.writers if writer.status in ("running", "succeeded")]
        for size in range(len(possible) + 1):
            for order in permutations(possible, size):
                files, is_right = OLD, all(writer in order for writer in possible if writer.status == "succeeded")
                for index, writer in enumerate(order):
                    before, files = files, writer.applied_to(files)
                    for earlier in order[:index]:
                        undoes_later = earlier.started_at > writer.looked_at and earlier.files & (before - files)
                        is_right = is_right and not undoes_later and writer.ended_at > earlier.started_at
                if is_right:
                    yield files

    def assert_whole_on_storage(self) -> None:
        stored = {
            "/".join([*folder.split(os.sep)[-2:], name]) for folder, _, names in os.walk(self.root) for name in names
        }
        assert any(files <= stored for files in self.right_endings())

    def assert_ends_right(self) -> None:
        """After what any later run does first, whether it reads or writes."""
        folder = LocalFolder(str(self.root))
        CommitLock(folder, Owner("later", 1, "run"), patience=0).settle()
        visible = set(folder.walk())
        assert "_SUCCESS" in visible
        assert visible - {"_SUCCESS"} in list(self.right_endings()), [writer.status for writer in self.writers]


def touch(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()


@pytest.fixture
def root(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # It would take most of the time, and shows nothing here.
    folder = tmp_path / "out"
    folder.mkdir()
    if os.environ.get("JOBGRAPH_TEST_MOUNTS"):
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", folder], check=True)
    return folder


def calls_of(root: Path, replaces: Replaces) -> list[str]:
    calls: list[str] = []
    Writer(World(root), "first", replaces).run(calls.append)
    return calls


def at_call(step: int, action: Callable[[], None], *, and_after: bool = False) -> Callable[[str], None]:
    calls = count()

    def before(name: str) -> None:
        call = next(calls)
        if call == step or (and_after and call > step):
            action()

    return before


def kill() -> None:
    raise Killed


def fill_disk() -> None:
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("replaces", KINDS)
def test_a_writer_alone_leaves_only_its_files(root: Path, replaces: Replaces) -> None:
    writer = Writer(World(root), "first", replaces)
    (root / "lost+found").mkdir()
    writer.run()
    left = {file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file() or not any(file.iterdir())}
    assert left == writer.applied_to(OLD) | {"_SUCCESS", "lost+found"}


@pytest.mark.parametrize("replaces", KINDS)
@pytest.mark.parametrize("other", KINDS)
def test_a_pause_at_any_step_while_another_run_commits(root: Path, replaces: Replaces, other: Replaces) -> None:
    for step in range(len(calls_of(root, replaces))):
        world = World(root)
        second = Writer(world, "second", other)
        Writer(world, "first", replaces).run(at_call(step, second.run))
        assert second.status == "succeeded"
        world.assert_ends_right()


@pytest.mark.parametrize("replaces", KINDS)
def test_a_kill_at_any_step_while_another_run_stages_and_then_a_later_run(root: Path, replaces: Replaces) -> None:
    staging_call = calls_of(root, "partitions").index("spark")
    for step in range(len(calls_of(root, replaces))):
        world = World(root)
        first, second, third = (
            Writer(world, *each) for each in [("first", replaces), ("second", "partitions"), ("third", "partitions")]
        )
        second.run(at_call(staging_call, partial(first.run, at_call(step, kill, and_after=True))))
        third.run()
        assert third.status == "succeeded"
        world.assert_ends_right()


@pytest.mark.parametrize("replaces", KINDS)
@pytest.mark.parametrize("lasts", [False, True])
def test_a_fault_of_the_disk_at_any_step(root: Path, replaces: Replaces, lasts: bool) -> None:
    calls = calls_of(root, replaces)
    for step in (step for step, name in enumerate(calls) if name in ("make_folder", "write_text", "rename", "spark")):
        world = World(root)
        fault = at_call(step, fill_disk, and_after=lasts)

        def before(name: str, fault: Callable[[str], None] = fault) -> None:
            with suppress(*[OSError] * name.startswith("delete")):  # These never fail.
                fault(name)

        Writer(world, "first", replaces).run(before)
        world.assert_ends_right()


@pytest.mark.parametrize("replaces", KINDS)
def test_a_run_whose_staged_files_are_swept_commits_none(
    root: Path, replaces: Replaces, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(staging, "STAGING_LIFETIME_SECONDS", -1)
    sweeper = Staging(CommitLock(LocalFolder(str(root)), Owner("later", 1, "run"), patience=0))
    for step in range(len(calls_of(root, replaces))):
        world = World(root)
        Writer(world, "first", replaces).run(at_call(step, sweeper.recover))
        world.assert_ends_right()


class Turns:
    """Lets one writer run at a time, and has a seed say when it is paused for another, or killed."""

    def __init__(self, seed: int, writers: list[Writer]) -> None:
        self.random, self.alive = random.Random(seed), list(writers)
        self.gates = {writer: threading.Semaphore(0) for writer in writers}
        self.faults: list[BaseException] = []

    def play(self) -> None:
        threads = [threading.Thread(target=self._run, args=(writer,)) for writer in self.alive]
        for thread in threads:
            thread.start()
        self._pass_on()
        for thread in threads:
            thread.join()
        assert not self.faults

    def _run(self, writer: Writer) -> None:
        is_dead = False

        def before(name: str) -> None:
            nonlocal is_dead
            is_dead = is_dead or (name == "rename" and self.random.random() < 0.03)
            if is_dead:
                raise Killed
            if self.random.random() < (0.2 if name == "rename" else 0.03):
                self._pass_on()
                self.gates[writer].acquire()

        self.gates[writer].acquire()
        try:
            writer.run(before)
        except BaseException as fault:
            self.faults.append(fault)
        self.alive.remove(writer)
        self._pass_on()

    def _pass_on(self) -> None:
        if self.alive:
            self.gates[self.random.choice(self.alive)].release()


def test_three_writers_that_pause_and_die_also_while_they_recover(root: Path) -> None:
    statuses = set()
    for seed in range(100):
        world, choose = World(root), random.Random(seed).choice
        Turns(seed, [Writer(world, name, choose(KINDS)) for name in PARTITIONS]).play()
        world.assert_ends_right()
        statuses |= {writer.status for writer in world.writers}
    assert statuses == {"succeeded", "failed", "running"}


def test_a_writer_waits_for_a_live_holder_and_not_for_a_dead_one(root: Path) -> None:
    here, folder = Owner.of_run("run"), LocalFolder(str(root))
    ended = subprocess.Popen(["true"])
    ended.wait()
    lock = CommitLock(folder, here, while_waiting=kill)
    (root / ".jobgraph-commit/lock" / Owner(here.machine, ended.pid, "dead").new_token()).mkdir(parents=True)
    lock.settle()
    (root / ".jobgraph-commit/lock" / here.new_token()).mkdir(parents=True)
    with pytest.raises(Killed):
        lock.settle()
