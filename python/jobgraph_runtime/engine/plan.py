"""What `build` declares: the sources read, the outputs to write, and the checks that come first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from pyspark.sql import DataFrame

from .errors import JobError

if TYPE_CHECKING:
    from .node import Node
    from .run import Run
    from .target import Target


# Evidence explains the rules' verdict, and so is written even when they fail the run.
Role = Literal["destination", "valid rows", "evidence"]


@dataclass
class Source:
    """Files that the job reads."""

    node: str
    path: str


@dataclass
class CountedSource:
    node: str
    df: DataFrame
    rows: int | None = None


@dataclass
class ExpectedRows:
    """Rows without which some outputs may not replace data."""

    node: str
    df: DataFrame
    needed_by: Sequence[str] = ()
    may_empty: Sequence[str] = ()
    """The outputs whose need only shows when they too have no rows, as with a view that a query reads."""
    valid_of: DataFrame | None = None
    """For the rows that a node has let through, those that it judged. None for a source."""
    probe: Future[bool] | None = None
    """Whether it has no rows, where that is being found out ahead."""


@dataclass(eq=False)
class Output:
    """Rows on their way to a target."""

    target: Target
    declared: DataFrame
    df: DataFrame
    """The declared rows, as the latest phase has left them."""
    role: Role
    staged: bool = False


class Check:
    """A verdict on the data, reached before anything is committed."""

    evidence: Sequence[Output] = ()
    """What is still written when the check blocks the run."""

    def decide(self, run: Run) -> JobError | None:
        """The failure that blocks the run, if any."""
        raise NotImplementedError


@dataclass
class Plan:
    sources: list[Source] = field(default_factory=list)
    counted: dict[str, CountedSource] = field(default_factory=dict)
    row_counters: dict[str, Callable[[], int]] = field(default_factory=dict)
    """For each source whose rows can be counted without a pass over them, the way to do it."""
    head_lines: dict[str, int] = field(default_factory=dict)
    """The sources of which a preview needs only so many lines."""
    explainers: list[Callable[[BaseException], JobError | None]] = field(default_factory=list)
    """Each knows the cause of some failures that come only once its node's rows are used."""
    expected_rows: list[ExpectedRows] = field(default_factory=list)
    may_be_emptied: set[str] = field(default_factory=set)
    """The nodes that take a snapshot from a source with `allow_empty`."""
    outputs: list[Output] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    skip_reason: str | None = None
    """Why a branch has stopped. A run with no destination left is skipped."""
    written: list[Target] = field(default_factory=list)
    unfinished: Target | None = None
    """That whose commit has begun, where a failure would not undo it."""
    written_before: set[str] = field(default_factory=set)
    """The nodes that an earlier attempt at this run has written, and that are not to be written again."""

    def explained(self, error: BaseException) -> BaseException:
        return next(filter(None, (explain(error) for explain in self.explainers)), error)

    def add_output(self, df: DataFrame, target: Target, role: Role) -> Output:
        target.ignored = target.node in self.written_before
        self.outputs.append(Output(target, df, df, role))
        return self.outputs[-1]

    def rows_read(self, node: str) -> int:
        source = self.counted[node]
        if source.rows is None:
            source.rows = self.row_counters.get(node, source.df.count)()
        return source.rows

    def counted_as(self, df: DataFrame) -> CountedSource | None:
        """The source that has these very rows."""
        return next((source for source in self.counted.values() if source.df is df), None)


def count_source(node: Node, df: DataFrame) -> None:
    """Has the run tell how many rows a source gave."""
    node.run.plan.counted[node.id] = CountedSource(node.id, df)
