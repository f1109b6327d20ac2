"""Paths and URIs as text."""

from __future__ import annotations

import os
import posixpath
import re
import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase

from .errors import JobError


def is_absolute(path: str) -> bool:
    return re.match(r"[/\\]|[A-Za-z]:[/\\]|[A-Za-z][\w+.-]+:/", path) is not None


def is_on_windows(path: str) -> bool:
    """Whether it starts with a drive or a network share."""
    return re.match(r"[A-Za-z]:[/\\]|\\\\|//[^/]", path) is not None


def join_path(base: str, relative: str) -> str:
    """`relative` under a folder or URI, with `.` and `..` worked out."""
    if is_on_windows(base):
        base, relative = base.replace("\\", "/"), relative.replace("\\", "/")
    root = re.match(r"([A-Za-z][\w+.-]+://[^/]*|[A-Za-z]:(?=/)|//[^/]+/[^/]+)?", base)
    start = root.end() if root else 0
    return base[:start] + posixpath.normpath(f"{base[start:].rstrip('/')}/{relative}")


def escape_glob(path: str) -> str:
    """The pattern that matches only `path`, since Spark reads every path as a pattern."""
    return re.sub(r"([*?\[\]{}])", r"\\\1", path)


def split_location(path: str) -> tuple[str, list[str]]:
    """A path's host or bucket, if it names one, and its folders, so that two spellings of one place are equal."""
    uri = re.match(r"([A-Za-z][\w+.-]+):(?://([^/]*))?(/.*)", path)
    scheme, host, rest = uri.groups("") if uri else ("file", "", path)
    if scheme == "file":
        host, rest = "", os.path.realpath(re.sub(r"^/(?=[A-Za-z]:)", "", rest)).replace(os.sep, "/")
        rest = rest.casefold() if sys.platform in ("darwin", "win32") else rest
    return host, [name for name in posixpath.normpath(rest).split("/") if name]


def expand_braces(pattern: str) -> list[str]:
    """`a{b,c}` as `ab` and `ac`."""
    group = re.search(r"(?<!\\)\{([^{}]*)\}", pattern)
    if not group:
        return [pattern]
    before, after = pattern[: group.start()], pattern[group.end() :]
    return [path for choice in group[1].split(",") for path in expand_braces(before + choice + after)]


def relative_parts(folder: str, path: str) -> list[str] | None:
    """The names that lead from `folder` down to `path`: none for the same place, and None if it lies elsewhere."""
    (folder_host, outer), (host, inner) = split_location(folder), split_location(path)
    same_host = folder_host == host or not folder_host or not host
    return inner[len(outer) :] if same_host and inner[: len(outer)] == outer else None


def overlaps_with(path: str, pattern: str) -> list[list[str]]:
    """For each choice in `pattern` that agrees with `path` as far as both go, the names that `path` has beyond it."""
    path_host, names = split_location(path)
    return [
        names[len(parts) :]
        for host, parts in map(split_location, {pattern, *expand_braces(pattern)})
        if (path_host == host or not path_host or not host)
        and all(
            name == part.replace("\\", "") or fnmatchcase(name, part.replace("[^", "[!"))
            for name, part in zip(names, parts)
        )
    ]


def covers_pattern(folder: str, pattern: str) -> bool:
    """Whether `folder` is or holds a path that `pattern` matches, or is a partition of one."""
    return any(all("=" in name for name in beyond) for beyond in overlaps_with(folder, pattern))


def is_table_name(path: str) -> bool:
    """Whether the `path` of a Delta or Iceberg table is its name in the catalog, rather than its location."""
    return "." in path.strip(".") and not any(mark in path for mark in "/\\:")


@dataclass
class PathResolver:
    script_folder: str
    base: str
    """Where relative paths start. Empty where the cluster has no such place."""

    def resolve(self, path: str, node: str | None = None) -> str:
        """The full form of a path in the job file."""
        if re.match(r"(?i)https?://", path):
            message = (
                "Spark cannot use a web address as a path. Download the file first, or name its storage, as in s3a://."
            )
            raise JobError(message, node=node, field="path")
        if is_absolute(path):
            return path
        if not self.base:
            raise JobError(
                f"The path {path} is relative, and this cluster does not share this machine's files. "
                "Write it in full, or give the cluster a base_path, which for a script is --base-path.",
                node=node,
                field="path",
            )
        return join_path(self.base, path)
