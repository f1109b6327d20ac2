"""Imports the Python files that a script carries, for one node."""

from __future__ import annotations

import importlib.util
import linecache
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from pyspark import cloudpickle

from ..engine.node import Node

ENTRY_MODULE = "jobgraph_step"
"""The node's own file goes by this name, so that it shadows no module that Python has loaded already."""


class UserModules:
    """A finder and loader. Each node gets modules of its own, so no state and no older text outlasts its call."""

    def __init__(self, node: Node, sources: Mapping[str, str], entry: str) -> None:
        self.node, self.sources, self.entry = node, sources, entry
        self.root = entry[: max(entry.rfind("/"), entry.rfind("\\")) + 1]
        self.loaded: list[ModuleType] = []

    @contextmanager
    def importable(self) -> Iterator[None]:
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for module in self.loaded:
                cloudpickle.unregister_pickle_by_value(module)  # type: ignore[no-untyped-call]
                sys.modules.pop(module.__name__, None)

    def find_spec(self, name: str, *_: object, **__: object) -> Any:
        stem = self.root + name.replace(".", "/")
        is_package = any(file.startswith(f"{stem}/") for file in self.sources)
        if name != ENTRY_MODULE and not is_package and f"{stem}.py" not in self.sources:
            return None
        file = self.entry if name == ENTRY_MODULE else f"{stem}/__init__.py" if is_package else f"{stem}.py"
        loader: Any = self
        return importlib.util.spec_from_loader(name, loader, origin=file, is_package=is_package)

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        file, run = module.__spec__.origin, self.node.run
        source, label = self.sources.get(file, ""), run.source_map.add_python(self.node.id, file)
        linecache.cache[label] = (len(source), None, source.splitlines(True), label)
        module.__file__ = os.path.join(run.paths.script_folder, file)
        # Executors have none of these files, so a UDF takes what it uses along; this loader must stay behind.
        module.__loader__ = module.__spec__.loader = None
        cloudpickle.register_pickle_by_value(module)  # type: ignore[no-untyped-call]
        self.loaded.append(module)
        exec(compile(source, label, "exec", dont_inherit=True), vars(module))
