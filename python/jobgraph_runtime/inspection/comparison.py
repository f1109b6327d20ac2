"""Builds two versions of a job in one session, and reports how the rows of their destinations differ."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyspark.sql import DataFrame

from ..engine.checkpoints import materialize
from ..engine.cleanup import Cleanup
from ..engine.errors import JobError
from ..engine.job import Job
from ..engine.main import main, params_in
from ..engine.node import Node
from ..engine.params import read_params
from ..engine.run import Run
from ..engine.session import apply_configs, configs_of
from ..engine.settings import Settings
from .row_diff import diff_rows


@dataclass
class Destination:
    frames: dict[str, DataFrame] = field(default_factory=dict)
    merge_keys: list[Sequence[str]] = field(default_factory=list)
    """Today's first."""
    sequence_by: str = ""

    def has(self, names: Sequence[str]) -> bool:
        wanted = {name.lower() for name in names}
        return all(wanted <= {name.lower() for name in df.columns} for df in self.frames.values())


@dataclass
class Comparison:
    """What each version's `build` calls in place of writing."""

    side: str = "before"
    destinations: dict[str, Destination] = field(default_factory=dict)
    shared_rows: dict[str, DataFrame] = field(default_factory=dict)

    def shared(self, node: Node, link: str, df: DataFrame, *, varies: bool) -> DataFrame:
        """Rows that no change touches are the same rows for both versions, even if they are random or live."""
        if link not in self.shared_rows:
            with node.running():
                self.shared_rows[link] = materialize(node.run, df) if varies else df
        return self.shared_rows[link]

    def add(self, node: Node, id: str, df: DataFrame, *, merge_keys: Sequence[str], sequence_by: str) -> None:
        names = [name.lower() for name in df.columns]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise node.error(f"Two columns are named {repeated}. Rename or drop one before the destination.")
        destination = self.destinations.setdefault(id, Destination())
        destination.frames[self.side] = df
        destination.merge_keys.insert(0, merge_keys)
        destination.sequence_by = sequence_by

    def keys_of(self, id: str, key: Sequence[str], keys: Mapping[str, Sequence[str]]) -> Sequence[str]:
        destination = self.destinations[id]
        if id not in keys:
            return next((names for names in [key, *destination.merge_keys] if names and destination.has(names)), [])
        if not destination.has(keys[id]):
            raise JobError(f"The key of {id} must be columns that both versions have. {self.columns_text([id])}")
        return keys[id]

    def refuse_unknown(self, key: Sequence[str], ignore: Sequence[str]) -> None:
        """A mistyped name must not pass for one that merely fits no destination."""
        for names in [key, *([name] for name in ignore)]:
            if not any(destination.has(names) for destination in self.destinations.values()):
                lacking = f"No destination has {', '.join(names)} in both versions."
                raise JobError(f"{lacking} {self.columns_text(list(self.destinations))}")

    def columns_text(self, ids: list[str]) -> str:
        def shared_columns(destination: Destination) -> str:
            return ", ".join(name for name in [*destination.frames.values()][-1].columns if destination.has([name]))

        return " ".join(f"{id} has: {shared_columns(self.destinations[id]) or 'none'}." for id in ids)


@dataclass
class Version:
    job: Job
    build: Callable[[Run], None]

    @classmethod
    def of(cls, script: str, comparison: Comparison) -> Version:
        names: dict[str, Any] = {"__name__": "job", "COMPARISON": comparison}
        exec(compile(script, "<job>", "exec", dont_inherit=True), names)
        return cls(names["describe"](), names["build"])

    def enter(self, run: Run, texts: Sequence[str], given: Mapping[str, Any]) -> dict[str, str]:
        """Gives the run this version's parameters, with its own types and defaults. Returns its Spark settings."""
        names = {param.name for param in self.job.params}
        run.job = self.job
        run.params = read_params(self.job.params, [text for text in texts if text.partition("=")[0] in names], given)
        run.mask_secret_params()
        return configs_of(run)


def compare_versions(
    old_script: str,
    new_script: str,
    *,
    key: Sequence[str],
    keys: Mapping[str, Sequence[str]],
    ignore: Sequence[str],
    samples: int,
) -> int:
    """Takes a job's command line, and returns the exit code."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--param", action="append", default=[])
    parser.add_argument("--params")
    options, other_arguments = parser.parse_known_args()
    comparison = Comparison()
    old, new = Version.of(old_script, comparison), Version.of(new_script, comparison)

    def build(run: Run) -> None:
        params = options.param, params_in(options.params)
        new_configs, old_configs = new.enter(run, *params), old.enter(run, *params)
        if old_configs == new_configs:
            apply_configs(run, new_configs)
            old.build(run)
        else:
            build_under(run, old_configs, old, comparison)
            apply_configs(run, new_configs)
        new.enter(run, *params)
        comparison.side = "after"
        new.build(run)

        comparison.refuse_unknown(key, ignore)
        pairing = {id: comparison.keys_of(id, key, keys) for id in comparison.destinations}
        for id, destination in comparison.destinations.items():
            with run.node(id).running():
                frames, order = destination.frames, destination.sequence_by
                found = diff_rows(run, frames, keys=pairing[id], order_by=order, ignore=ignore, samples=samples)
            run.events.emit("result", node=id, value=found)

    packages = list(dict.fromkeys([*old.job.packages, *new.job.packages]))
    return main(replace(new.job, params=(), configs={}, packages=packages), build, other_arguments)


def build_under(run: Run, configs: Mapping[str, str], version: Version, comparison: Comparison) -> None:
    """Spark is lazy, so rows that need other settings than today's are computed before those are undone."""
    lasting, undoing = run.settings, Cleanup()
    run.settings = Settings(run.spark, undoing)
    try:
        apply_configs(run, configs)
        version.build(run)
        for destination in comparison.destinations.values():
            destination.frames["before"] = materialize(run, destination.frames["before"])
    finally:
        undoing.run_all()
        run.settings = lasting
