"""A destination that incremental sources feed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..engine.errors import JobError
from ..engine.run import Run
from ..engine.target import Target
from .increment import Increment, Position, Source
from .places import source_keys
from .state import Mark, State
from .state_log import StateLog


@dataclass
class Link:
    """One of a feed's sources, in one pass."""

    source: Source
    by: str
    keys: list[str]
    position: Position | None = None
    """Where this pass takes it, if anywhere."""
    has_rows: bool = False


@dataclass(eq=False)
class Feed:
    sources: Sequence[str]
    """Their nodes."""
    target: Target
    """It only names the place. The one that writes is declared with its rows."""
    state: State = field(init=False)
    folder: str = field(init=False)
    is_beside_data: bool = field(default=False, init=False)
    siblings: list[Feed] = field(default_factory=list, init=False)
    """The job's earlier feeds of the same place."""
    links: dict[str, Link] = field(default_factory=dict, init=False)

    def open(self, run: Run, feeds: Sequence[Feed], *, may_write: bool) -> None:
        """Feeds of one place are told apart by their order, so their marks hold only while that stays."""
        sharing = [feed for feed in feeds if feed.folder == self.folder]
        self.siblings = sharing[: sharing.index(self)]
        log = StateLog(run, f"{self.folder}~{len(self.siblings) + 1}" if self.siblings else self.folder)
        writers = [feed.target.node for feed in sharing] if len(sharing) > 1 else []
        self.state = State(run, self.target, log, writers, may_write=may_write)

    def forget_lost_destination(self, *, for_good: bool) -> None:
        """Where the state is in view and the data beside it is not, the data has been deleted."""
        if not self.state.has_lost_destination():
            return
        if not self.is_beside_data:
            raise self.target.error(
                f"{self.target.path} has been loaded before, and is now missing. Restore it, or load it again from "
                "the start with run --full-refresh.",
                "path",
            )
        self.state.marks = []
        if for_good:  # This run may make the table again, and then die.
            self.state.record([])
        message = f"{self.target.path} has been deleted since the last load, so it is loaded from the start."
        self.state.run.events.warn(message, self.target.node)

    def link(self, source: Source, increment: Increment) -> Link:
        """Two of its sources may read one place, as with two sheets of a workbook."""
        keys = source_keys(source, increment.measure, self.state.log.folder)
        twins = sum(link.keys[0].startswith(keys[0]) for link in self.links.values())
        self.links[source.node.id] = Link(source, increment.by, [f"{key}~{twins}" if twins else key for key in keys])
        return self.links[source.node.id]

    def position_of(self, node: str) -> Position | None:
        mark = self.state.mark_of(self.links[node].keys)
        return mark.position if mark and mark.position.data else None

    @property
    def has_rows(self) -> bool:
        return any(link.has_rows for link in self.links.values())

    @property
    def other_marks(self) -> list[Mark]:
        """Those of other jobs, and of sources that this one no longer has."""
        own = [self.state.mark_of(link.keys) for link in self.links.values()]
        return [mark for mark in self.state.marks if not any(mark is each for each in own)]

    def next_marks(self) -> list[Mark]:
        marks = self.other_marks
        for link in self.links.values():
            stays = self.state.mark_of(link.keys) or Mark(link.keys, link.source.path, nothing_loaded())
            marks.append(Mark(link.keys, link.source.path, link.position) if link.position else stays)
        return marks

    def report_mark(self, node: str) -> None:
        link, state = self.links[node], self.state
        mark = state.mark_of(link.keys)
        state.run.events.emit(
            "mark",
            node=node,
            destination=self.target.node,
            by=link.by,
            text=mark and mark.position.text,
            loadedAt=mark and mark.loaded_at,
            path=state.log.folder,
            isDoubtful=bool(state.doubtful),
        )

    def unknown_source(self) -> Link | None:
        """One that has rows for it, of which it has no record."""
        if any(sibling.state.marks for sibling in self.siblings) and not self.state.marks:
            return None
        return next((link for link in self.links.values() if link.has_rows and not self.state.mark_of(link.keys)), None)

    def no_state_error(self, link: Link) -> JobError:
        others = ", ".join(f"{mark.source} ({mark.position.text})" for mark in self.other_marks)
        return self.target.error(
            f"{self.target.path} already has rows, and no record of which came from {link.source.path}, so this load "
            f"could double them.{f' It has a record only of {others}.' if others else ''} Tell jobgraph state what has "
            "been loaded, with --set now, --set start or --set and a mark. Or rebuild it with run --full-refresh."
        )


def nothing_loaded() -> Position:
    return Position("nothing yet", {})
