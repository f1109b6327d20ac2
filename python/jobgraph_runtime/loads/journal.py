"""Gives each destination the rows that it lacks.

Each has a state of its own, so one that a failure has left behind is simply at an earlier position. It catches up in
a pass of its own, and then all take the new data together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from pyspark.sql import DataFrame

from ..engine.errors import NothingNew
from ..engine.journal import Journal
from ..engine.node import Node
from ..engine.plan import Output
from ..engine.run import Run
from ..engine.target import Target, Written
from .feed import Feed, nothing_loaded
from .increment import Batch, Increment, Position, Source
from .places import state_folder
from .state_edit import StateEdit

Purpose = Literal["load", "preview", "reprocess", "state"]


def open_loads(
    run: Run,
    feeds: Sequence[Feed],
    *,
    state: str | None = None,
    has_other_destinations: bool = False,
    purpose: Purpose = "load",
    edit: StateEdit | None = None,
) -> None:
    """Reads the state of the destinations that incremental sources feed. A later pass finds it read."""
    if not isinstance(run.journal, LoadJournal):
        run.journal = journal = LoadJournal(feeds, purpose, edit, has_other_destinations, is_dry=run.dry_run)
        journal.open(run, state)


def read_increment(
    node: Node, increment: Increment, reader: Callable[..., DataFrame], path: str, **arguments: Any
) -> DataFrame:
    """The next batch of a source; or all of it, in a script that has opened no loads."""
    source, journal = Source(node, reader, path, arguments), node.run.journal
    return journal.read(source, increment) if isinstance(journal, LoadJournal) else increment.whole(source)


class LoadJournal(Journal):
    def __init__(
        self, feeds: Sequence[Feed], purpose: Purpose, edit: StateEdit | None, has_others: bool, *, is_dry: bool
    ) -> None:
        self.feeds, self.purpose, self.edit, self.has_others = feeds, purpose, edit, has_others
        self.moves = purpose == "load" and not is_dry
        self.active = list(feeds)
        """Those that this pass may write."""
        self.stopped: list[Feed] = []
        """Those that a pass had rows for and did not write, as after a stop_if_empty."""
        self.committed: list[Feed] = []
        self.is_catching_up = False
        self.has_read_on = False
        """Whether a pass has gone past what any destination had."""

    def open(self, run: Run, state: str | None) -> None:
        for feed in self.feeds:
            with run.node(feed.target.node):
                feed.folder, feed.is_beside_data = state_folder(run, feed.target, state)
        for feed in self.feeds:
            with run.node(feed.target.node):
                feed.open(run, self.feeds, may_write=self.moves or self.edit is not None)
                if self.purpose == "state":
                    continue
                if self.moves:
                    feed.state.refuse_live_rival()
                if run.full_refresh:
                    continue
                if feed.state.doubtful and self.purpose != "preview":
                    raise feed.state.doubt_error()
                feed.forget_lost_destination(for_good=self.moves)

    def read(self, source: Source, increment: Increment) -> DataFrame:
        run, node = source.run, source.node.id
        feeds = [feed for feed in self.feeds if node in feed.sources]
        for feed in feeds:
            feed.link(source, increment)
        if self.edit:
            self.edit.apply(source, increment, feeds)
        for feed in feeds:
            feed.report_mark(node)
        if self.purpose == "state":
            return run.spark.range(0).select()
        if not feeds:
            return increment.whole(source)
        keys = {tuple(feed.target.merge_keys) for feed in feeds if feed.target.is_keyed}
        source.merge_keys = keys.pop() if len(keys) == 1 else ()
        batch = self._batch(source, increment, feeds)
        for feed in feeds:
            feed.links[node].position, feed.links[node].has_rows = batch.position, not batch.is_empty
        run.events.emit("batch", node=node, text=batch.text, isEmpty=batch.is_empty)
        if all(len(feed.links) == len(feed.sources) for feed in self.feeds):
            self._skip_if_nothing_new(has_other_work=self.has_others)
        return batch.rows

    def _batch(self, source: Source, increment: Increment, feeds: list[Feed]) -> Batch:
        positions = {feed: feed.position_of(source.node.id) for feed in feeds}
        known = [position for position in positions.values() if position]
        furthest = increment.furthest(known) if known else None
        if self.purpose == "reprocess" or source.run.full_refresh:
            refuse_lost_data(source, increment, furthest)
        if source.run.full_refresh:
            whole = increment.batch(source, None, None, moves=self.moves)
            # Even no rows are to replace the old ones, if the guard against empty sources lets them.
            return Batch(whole.rows, whole.position or nothing_loaded(), whole.text)
        behind = [feed for feed in feeds if feed in self.active and id_of(positions[feed]) != id_of(furthest)]
        if self.purpose == "reprocess":
            if furthest is None or behind:
                raise source.error(
                    f"Not all of {source.path} that a period may need has been loaded. Run the job first."
                )
            return increment.batch(source, None, furthest, moves=False)
        since = positions[behind[0]] if behind else furthest
        if not self.moves:
            return increment.batch(source, since, None, moves=False)
        if furthest is None or not (behind or self.is_catching_up or self.has_read_on):
            return increment.batch(source, since, None, moves=True)
        batch = increment.batch(source, since, furthest, moves=False)
        batch.position = furthest if behind else None
        if behind:  # Only now, since a source that is missing gives nothing to catch up with.
            self.active = [feed for feed in self.active if feed not in feeds or id_of(positions[feed]) == id_of(since)]
            self.is_catching_up = True
        return batch

    def _skip_if_nothing_new(self, *, has_other_work: bool) -> None:
        if self.moves and not has_other_work and not any(feed.has_rows for feed in self.active):
            sources = sorted({link.source.path for feed in self.feeds for link in feed.links.values()})
            raise NothingNew(f"There is nothing new{' in ' * bool(sources)}{' or '.join(sources)}.")

    def _fed_outputs(self, run: Run) -> Iterator[tuple[Feed, Output]]:
        feeds = {feed.target.node: feed for feed in self.feeds} if self.purpose == "load" else {}
        return ((feeds[output.target.node], output) for output in run.plan.outputs if output.target.node in feeds)

    def before_analysis(self, run: Run) -> None:
        self._skip_if_nothing_new(has_other_work=self.has_others and not run.plan.written)
        for feed, output in self._fed_outputs(run):
            target = output.target
            refuse_replacing(target)
            target.ignored |= feed not in self.active or not feed.has_rows
            if run.full_refresh and not target.ignored:
                rebuild(feed, target)

    def after_analysis(self, run: Run) -> None:
        for feed, output in self._fed_outputs(run):
            # A run that its rules have stopped still writes the evidence, and moves no state.
            is_exempt = output.target.ignored or output.target.is_idempotent or output.role == "evidence"
            link = None if is_exempt or run.full_refresh else feed.unknown_source()
            if link and output.target.holds_rows(run):
                raise feed.no_state_error(link)

    def _feed_of(self, run: Run, target: Target) -> Feed | None:
        return next((feed for feed, output in self._fed_outputs(run) if output.target is target), None)

    def commit(self, run: Run, target: Target, df: DataFrame) -> Written:
        feed = self._feed_of(run, target)
        return feed.state.commit(target, df, feed.next_marks()) if feed else target.commit(run, df)

    def after_commit(self, run: Run, target: Target) -> None:
        if feed := self._feed_of(run, target):
            feed.state.finish()
            self.committed.append(feed)
            for node in feed.links:
                feed.report_mark(node)

    def needs_another_pass(self, run: Run) -> bool:
        if not self.moves:
            return False
        for feed in self.active:
            if feed not in self.committed and not self._move_without_rows(feed):
                self.stopped.append(feed)
        again = self.is_catching_up
        if not self.is_catching_up and not self.has_read_on:
            self.has_read_on = True
            # What a destination refused to catch up with may be worth its while together with the new data.
            again = bool(self.committed) and any(feed not in self.active for feed in self.stopped)
            self.stopped = []
        fed = {feed.target.node for feed in self.feeds}
        run.plan.written_before |= {out.target.node for out in run.plan.outputs if out.role == "destination"} - fed
        self.active = [feed for feed in self.feeds if feed not in self.stopped]
        self.committed, self.is_catching_up = [], False
        for feed in self.feeds:
            feed.links = {}
        return again and bool(self.active)

    def _move_without_rows(self, feed: Feed) -> bool:
        """As when a file has only been touched, or a table compacted. False if it had rows to write."""
        if feed.has_rows:
            return False
        if any(link.position for link in feed.links.values()):
            # A record would hide an unfinished attempt, or vouch for rows that were there before.
            if feed.state.unfinished or not feed.state.marks:
                feed.state.marks = feed.next_marks()
            else:
                feed.state.record(feed.next_marks())
        return True


def id_of(position: Position | None) -> str | None:
    return position.id if position else None


def refuse_lost_data(source: Source, increment: Increment, loaded: Position | None) -> None:
    if lost := loaded and increment.lost(source, loaded):
        raise source.error(
            f"{lost}, so loading again would lose rows that the destination has. Put back what is missing; or, to "
            "rebuild from what is left, first forget the state with jobgraph state --clear."
        )


def refuse_replacing(target: Target) -> None:
    if target.mode != "append" and not target.is_keyed:
        message = f"Each run gives {target.path} only the new rows, which the mode {target.mode} cannot add up."
        raise target.error(f"{message} Set the mode to append or merge.", "mode")
    if target.delete_missing:
        message = f"Each run gives {target.path} only the new rows, so delete_missing would delete all the others."
        raise target.error(f"{message} Remove it.", "delete_missing")


def rebuild(feed: Feed, target: Target) -> None:
    """A merge sees to that by itself."""
    others = [mark.source for mark in feed.other_marks] + [sibling.target.node for sibling in feed.siblings]
    if others:
        raise target.error(
            f"{target.path} also has rows from {', '.join(others)}, which a full refresh would lose. "
            f"If they may go, delete the destination and its state, {feed.state.log.folder}, and run the job."
        )
    if target.format == "kafka":
        raise target.error("A topic's messages cannot be replaced. To send all again, use jobgraph state --set start.")
    target.is_rebuilt = True
    if not target.is_keyed:
        target.mode, target.replace_where = "overwrite", "true"
