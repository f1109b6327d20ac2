"""The runtime's version. An addition to what scripts call raises its second number, and any other change the first."""

from __future__ import annotations

from pathlib import Path

__version__ = "1.1.0"


def require_version(needed: str) -> None:
    """Stops a script that was compiled for another runtime, before it has done anything."""
    (major, minor), (own_major, own_minor) = (map(int, version.split(".")[:2]) for version in (needed, __version__))
    if major != own_major or minor > own_minor:
        raise SystemExit(
            f"This script needs version {needed} of jobgraph_runtime, but {Path(__file__).parent} is version "
            f"{__version__}. Compile every script that shares it again, with one version of Jobgraph."
        )
