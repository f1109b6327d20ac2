"""One run of a job: what `build` is given, and what every part of the runtime works through."""

from __future__ import annotations

import uuid
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from .accelerator import Accelerator
from .cancellation import Cancellation
from .cleanup import Cleanup
from .events import Events, Listener
from .job import Job
from .journal import Journal
from .node import Node
from .paths import PathResolver
from .plan import Output, Plan, Role
from .secrets import Secrets
from .settings import Settings
from .source_map import SourceMap
from .target import Target
from .values import plain_text

# To mask every 1 would garble the messages, and give the value away.
SHORTEST_SECRET_PARAM = 4


class Run:
    """`build` only declares outputs and checks on it. Nothing is written until `build` returns."""

    spark: SparkSession
    settings: Settings

    def __init__(self, job: Job, paths: PathResolver, listener: Listener) -> None:
        self.job = job
        self.id = uuid.uuid4().hex[:12]
        self.params: dict[str, Any] = {}
        self.attempt = 1
        self.dry_run = False
        self.full_refresh = False
        """Whether incremental sources start again, and rebuild their destinations."""
        self.wants_samples = False
        self.paths = paths
        self.secrets = Secrets()
        self.events = Events(listener, self.secrets)
        self.cancellation = Cancellation()
        self.cleanup = Cleanup()
        self.plan = Plan()
        self.journal = Journal()
        self.accelerator = Accelerator(self)
        self.source_map = SourceMap()
        self.current_node: str | None = None
        """Takes the blame for an error that leads to no other."""

    def attach(self, spark: SparkSession) -> None:
        self.spark = spark
        self.settings = Settings(spark, self.cleanup)

    @property
    def on_connect(self) -> bool:
        return ".connect." in type(self.spark).__module__

    def node(self, id: str, *, input: DataFrame | None = None) -> Node:
        """`input` is what its SQL reads: it gives the operands' types, and rows on which to trace a failure."""
        return Node(self, id, input)

    def env(self, name: str) -> str:
        return self.secrets.from_environment(name)

    def mask_secret_params(self) -> None:
        for param in self.job.params:
            value = self.params[param.name]
            if param.secret and value is not None and len(plain_text(value)) >= SHORTEST_SECRET_PARAM:
                self.secrets.add(plain_text(value))

    def write(self, df: DataFrame, target: Target, role: Role = "destination") -> Output:
        return self.plan.add_output(df, target, role)
