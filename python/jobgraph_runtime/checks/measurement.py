"""Measures many rules together, in a number of Spark jobs that does not grow with them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, cast

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType

from ..engine.checkpoints import materialize
from ..engine.errors import JobError
from ..engine.execution import analyse_output, stage_output, stage_side_by_side
from ..engine.literals import sql_value
from ..engine.observing import observe
from ..engine.plan import Output
from ..engine.run import Run
from ..engine.sql_probes import failure_of
from ..writers.files import FileTarget, is_plain_parquet
from .rule import MetricSpec, Rule, RuleMetrics

Select = Callable[[DataFrame], DataFrame]
"""Makes rows to write out of flagged rows."""

Route = Literal["all", "passing", "offending"]
"""Rows whose destination can carry the measuring."""


class Measurement:
    """Rules over one DataFrame. Each different condition is worked out once for a row, in a flag column."""

    def __init__(self, run: Run, df: DataFrame, rules: Sequence[Rule], *, expects_few: bool = True) -> None:
        """With `expects_few` offenders, it pays to write them twice so as to read all the rows once."""
        self.run, self.df, self._expects_few = run, df, expects_few
        self.specs: dict[Rule, MetricSpec] = {}
        for rule in rules:
            with run.node(rule.node):
                self.specs[rule] = rule.metric_spec(run, df)
        self._refuse_bad_patterns()
        conditions = dict.fromkeys(condition for spec in self.specs.values() for condition in spec.violations)
        self._flags = {condition: f"_broken_{index}" for index, condition in enumerate(conditions)}
        self._repeat_flags: dict[str, str] = {}
        self._distinct: dict[str, int] = {}
        self._values: dict[str, Any] = {}
        self.flagged = self._with_flags(df)
        if not all(spec.repeatable for spec in self.specs.values()):
            self.flagged = materialize(run, self.flagged)
        self._row_flagged = self.flagged  # Without the joins that `count_keys` adds.
        self._routes: dict[Route, tuple[DataFrame, Select]] = {"all": (df, self.without_flags)}
        self._finish_offenders: Select = self.without_flags
        self._row_counts: list[str] = []

    @property
    def rows(self) -> int:
        return int(self._values["count(1)"])

    @property
    def offending_rows(self) -> int:
        """The rows that break any rule but `unique`."""
        return int(self._values[self._count_of(list(self._flags.values()))])

    def rows_breaking(self, rules: Sequence[Rule]) -> int:
        """Of one rule, or of all. Known only after `flag_every_row`."""
        return int(self._values[self._count_of([self.breaks(rules)])])

    def flag_every_row(self) -> None:
        """Settles each row's flags before anything is counted, so that the rows can be routed by them."""
        for key in dict.fromkeys(spec.key for spec in self.specs.values() if spec.key and spec.repeats_are_violations):
            self._flag_repeats(key)
        self._row_flagged = self.flagged
        groups = [list(self.specs), *([rule] for rule in self.specs)]
        self._row_counts = [self._count_of([self.breaks(rules)]) for rules in groups]

    def passing_rows(self) -> DataFrame:
        passes = f"NOT {self.breaks(list(self.specs))}"
        rows = self.without_flags(self.flagged.filter(passes))
        self._routes["passing"] = rows, lambda flagged: self.without_flags(opaque_filter(flagged, passes))
        return rows

    def offending(self, finish: Select = lambda rows: rows) -> DataFrame:
        """The rows that break a rule. `finish` still sees their flags."""
        self._finish_offenders = lambda offenders: self.without_flags(finish(offenders))

        def select(flagged: DataFrame) -> DataFrame:
            return self._finish_offenders(self.offenders(flagged, list(self.specs)))

        rows = select(self.flagged)
        self._routes["offending"] = rows, select
        return rows

    def breaks(self, rules: Sequence[Rule]) -> str:
        """A condition on `flagged`: whether the row breaks any of these rules."""
        flags = [self._flags[condition] for rule in rules for condition in self.specs[rule].violations]
        keys = [self.specs[rule].key for rule in rules if self.specs[rule].repeats_are_violations]
        return any_of(flags + [self._repeat_flags[key] for key in keys if key in self._repeat_flags])

    def offenders(self, flagged: DataFrame, rules: Sequence[Rule]) -> DataFrame:
        """The rows that break any of these rules."""
        return opaque_filter(flagged, self.breaks(rules))

    def codes_broken(self, rules: Sequence[Rule]) -> str:
        """An expression on `flagged`: the codes of the rules that the row breaks, in order."""
        codes = [f"IF({self.breaks([rule])}, {sql_value(rule.code)}, NULL)" for rule in rules]
        return f"array_distinct(array_compact(array({', '.join(codes) or 'CAST(NULL AS STRING)'})))"

    def without_flags(self, df: DataFrame) -> DataFrame:
        return df.drop(*self._flags.values(), *self._repeat_flags.values())

    @contextmanager
    def in_progress(self) -> Iterator[None]:
        """Shows every rule's node as running, since all are measured at once."""
        nodes = list(dict.fromkeys(rule.node for rule in self.specs))
        self.run.cancellation.raise_if_requested()
        self.run.current_node = nodes[0] if nodes else None
        for node in nodes:
            self.run.events.node_state(node, "running")
        yield
        for node in nodes:
            self.run.events.node_state(node, "done")

    def count_keys(self) -> None:
        """Counts distinct values, which Spark cannot observe, and flags the rows whose unique key repeats."""
        keys = list(dict.fromkeys(spec.key for spec in self.specs.values() if spec.key))
        if not keys:
            return
        rows, *counts = self.df.selectExpr("count(1)", *(f"count(DISTINCT {key})" for key in keys)).collect()[0]
        self._values["count(1)"], self._distinct = rows, dict(zip(keys, counts))
        for key in dict.fromkeys(spec.key for spec in self.specs.values() if spec.repeats_are_violations):
            if key and self._distinct[key] < rows:
                self._flag_repeats(key)

    def quarantine(self, output: Output, select: Select) -> None:
        """Gives the output the offending rows that `select` picks from `flagged`, and measures as they are staged."""
        if not self._can_observe(output):
            analyse_output(self.run, output, select(self.flagged))
        elif carrier := self._carrier("all"):
            rest = [aggregate for aggregate in self._unknown() if aggregate not in self._violation_counts()]
            observed = self._observe(carrier[0], self._row_flagged, rest, carrier[1])
            self._stage_offenders(output, select, beside=carrier[0])
            self._values |= observed()
        else:
            self._stage_observing(output, self.flagged, self._unknown(), select)

    def measure(self) -> None:
        """Measures what is still unknown: while the destinations of routes are staged, or else in one pass."""
        if (passing := self._carrier("passing")) and (offending := self._carrier("offending")):
            if self._can_judge_again(passing[0], offending[0]):
                self._stage_in_one_pass(passing[0], offending[0])
            else:
                self._stage_offenders(*offending, beside=passing[0])
            self._values["count(1)"] = sum(output.target.rows or 0 for output, _ in (passing, offending))
        unknown = self._unknown()
        if unknown and (carrier := self._carrier(*self._routes)):
            self._stage_observing(carrier[0], self._row_flagged, unknown, carrier[1])
        elif unknown:
            self._values |= zip(unknown, self._row_flagged.selectExpr(*unknown).collect()[0])
        if source := self.run.plan.counted_as(self.df):
            source.rows = self.rows

    def measured(self, rule: Rule) -> RuleMetrics:
        spec = self.specs[rule]
        return RuleMetrics(
            rows=self.rows,
            violations=sum(self._values[self._count_of([self._flags[condition]])] for condition in spec.violations),
            aggregates=[self._values[aggregate] for aggregate in spec.aggregates],
            distinct=self._distinct.get(spec.key or "", 0),
        )

    def _with_flags(self, df: DataFrame) -> DataFrame:
        # A subquery would be shorter, but Spark's optimiser fails on one that it moves below a union.
        lookups = [spec.lookup for spec in self.specs.values() if spec.lookup]
        for lookup in lookups:
            df = df.join(lookup.rows, F.expr(lookup.condition), "left")
        flagged = df.selectExpr("*", *(f"{condition} AS {flag}" for condition, flag in self._flags.items()))
        return flagged.drop(*(name for lookup in lookups for name in lookup.columns)) if lookups else flagged

    def _can_observe(self, output: Output) -> bool:
        return output.target.stages_by_writing(self.run) and not output.target.ignored

    def _carrier(self, *routes: Route) -> tuple[Output, Select] | None:
        """The first destination of these routes, with the way to make its rows so that they can be observed."""
        waiting = [output for output in self.run.plan.outputs if output.role == "destination" and not output.staged]
        taken = (self._routes[route] for route in routes if route in self._routes)
        routed = ((output, select) for rows, select in taken for output in waiting if output.declared is rows)
        return next((carrier for carrier in routed if self._can_observe(carrier[0])), None)

    def _observe(
        self, output: Output, df: DataFrame, aggregates: list[str], select: Select
    ) -> Callable[[], dict[str, Any]]:
        """Gives the output its rows, and returns what gives the aggregates once it has been staged."""
        if not aggregates:
            return dict
        observed, values = observe(df, aggregates)
        analyse_output(self.run, output, select(observed))
        return lambda: dict(zip(aggregates, values()))

    def _stage_observing(self, output: Output, df: DataFrame, aggregates: list[str], select: Select) -> None:
        observed = self._observe(output, df, aggregates, select)
        stage_output(self.run, output)
        self._values |= observed()

    def _stage_offenders(self, output: Output, select: Select, *, beside: Output) -> None:
        """The few offenders are all that need be observed for the counts of violations."""
        offenders = self.offenders(self.flagged, list(self.specs))
        observed = self._observe(output, offenders, self._violation_counts(), select)
        stage_side_by_side(self.run, beside, output)
        self._values |= observed()

    def _can_judge_again(self, passing: Output, offending: Output) -> bool:
        """Whether the offenders can be read back from what `passing` stages, and their flags found from them alone."""
        if not self._expects_few or self._repeat_flags:
            return False
        if any(spec.lookup or not spec.repeatable for spec in self.specs.values()):
            return False
        if not (is_plain_parquet(self.run, passing) and is_plain_parquet(self.run, offending)):
            return False
        # Spark reads files back largest first, which would undo a sort.
        patterns = cast(Any, self.run.spark._jvm).org.apache.spark.sql.catalyst.trees.TreePattern
        if self.df._jdf.queryExecution().analyzed().containsPattern(patterns.SORT()):
            return False
        # A condition may name a side of a join, or a file's metadata.
        bare = self.run.spark.range(0).select(F.inline(F.lit(None).cast(ArrayType(self.df.schema))))
        return not failure_of(lambda conditions: bare.selectExpr(*conditions), list(self._flags))

    def _stage_in_one_pass(self, passing: Output, offending: Output) -> None:
        with self.run.node(passing.target.node):
            self.run.events.node_state(passing.target.node, "running")
            target = cast(FileTarget, passing.target)
            offenders = target.stage_setting_aside(self.run, self.flagged, self.breaks(list(self.specs)))
            passing.staged = True
        self._stage_observing(offending, self._with_flags(offenders), self._violation_counts(), self._finish_offenders)

    def _violation_counts(self) -> list[str]:
        flags = list(self._flags.values())
        counts = (self._count_of(group) for group in (flags, *([flag] for flag in flags)))
        return list(dict.fromkeys([*counts, *self._row_counts]))

    def _unknown(self) -> list[str]:
        asked = [aggregate for spec in self.specs.values() for aggregate in spec.aggregates]
        wanted = dict.fromkeys(["count(1)", *self._violation_counts(), *asked])
        return [aggregate for aggregate in wanted if aggregate not in self._values]

    def _count_of(self, flags: Sequence[str]) -> str:
        return f"count(IF({any_of(flags)}, 1, NULL))"

    def _flag_repeats(self, key: str) -> None:
        # Joining the few keys that repeat shuffles far less than a window over every row.
        flag = self._repeat_flags[key] = f"_repeated_{len(self._repeat_flags)}"
        repeats = self.df.groupBy(F.expr(key).alias("_repeated_key")).count().filter("count > 1").drop("count")
        keyed = self.flagged.withColumn("_jobgraph_key", F.expr(key))
        joined = keyed.join(repeats, F.expr("_jobgraph_key = _repeated_key"), "left")
        self.flagged = joined.withColumn(flag, F.expr("_repeated_key IS NOT NULL")).drop(
            "_jobgraph_key", "_repeated_key"
        )

    def _refuse_bad_patterns(self) -> None:
        """Spark compiles a pattern only on meeting a row, and would not say whose it was."""

        def fault_in(patterns: Sequence[str]) -> bool:
            tests = ", ".join(f"text RLIKE {sql_value(pattern)}" for pattern in patterns)
            try:
                self.run.spark.sql(f"SELECT {tests} FROM VALUES ('') AS sample(text)").collect()
            except PySparkException:
                return True
            return False

        owners = {pattern: rule for rule, spec in self.specs.items() for pattern in spec.patterns}
        if owners and fault_in(list(owners)):
            for pattern, rule in owners.items():
                if fault_in([pattern]):
                    field = "pattern" if rule.kind == "regex" else "valid_regex"
                    raise JobError(f"{pattern} is not a valid Java regular expression.", node=rule.node, field=field)


def opaque_filter(df: DataFrame, condition: str) -> DataFrame:
    """A filter with one more test, which is never true, but keeps Spark's optimiser from reasoning about it.

    It would restate the filter for every subset of the flags, which takes hours for twenty rules; and on proving that
    no row passes it would drop the whole plan, with the metrics being observed.
    """
    return df.filter(f"{condition} OR spark_partition_id() < 0")


def any_of(conditions: Sequence[str]) -> str:
    """The conditions joined by OR, as a balanced tree: a chain of hundreds would overflow Spark's stack."""
    if len(conditions) < 2:
        return conditions[0] if conditions else "false"
    middle = len(conditions) // 2
    return f"({any_of(conditions[:middle])} OR {any_of(conditions[middle:])})"
