"""A job's description: all that must be known before Spark starts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pyspark

from .params import Param

if TYPE_CHECKING:
    from .run import Run


@dataclass
class Job:
    name: str
    params: Sequence[Param] = ()
    configs: Mapping[str, str | Callable[[Run], str]] = field(default_factory=dict)
    """Spark settings for this run. One that holds a parameter or a secret is a function of the run."""
    packages: Sequence[str] = ()
    start_configs: Mapping[str, str] = field(default_factory=dict)
    app_name: str | None = None


def packages_for(*, spark4: list[str], spark3: list[str]) -> list[str]:
    return spark3 if pyspark.__version__.startswith("3.") else spark4
