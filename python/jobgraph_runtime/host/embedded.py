"""Imports the modules that a script carries as text. This file is copied into that script, so it imports none."""

import importlib.abc
import importlib.util
import sys
from typing import Any


class EmbeddedModules(importlib.abc.SourceLoader):
    def __init__(self, sources: dict[str, str]) -> None:
        """`sources` are by their files' paths, such as `package/module.py`."""
        self.sources = sources

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(self, fullname: str, *_: object, **__: object) -> Any:
        return importlib.util.spec_from_loader(fullname, self) if self.get_filename(fullname) in self.sources else None

    def get_filename(self, fullname: str) -> str:
        stem = fullname.replace(".", "/")
        return f"{stem}.py" if f"{stem}.py" in self.sources else f"{stem}/__init__.py"

    def get_data(self, path: str) -> bytes:
        return self.sources[path].encode()
