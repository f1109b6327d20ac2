"""What `jobgraph state` changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .feed import Feed, nothing_loaded
from .increment import Increment, Source


@dataclass
class StateEdit:
    value: str | None = None
    clear: bool = False
    was_written: bool | None = None
    """Settles a doubtful batch."""
    source: str | None = None

    def apply(self, source: Source, increment: Increment, feeds: Sequence[Feed]) -> None:
        node = source.node.id
        if self.source not in (None, node):
            return
        if self.value is not None:
            word = self.value.strip().lower()
            value = None if word == "now" else self.value.strip()
            position = nothing_loaded() if word == "start" else increment.position_at(source, value)
        for feed in feeds:
            state = feed.state
            if self.was_written is not None:
                state.resolve(was_written=self.was_written)
            elif self.value is not None:
                feed.links[node].position = position
                state.record(feed.next_marks())
                feed.links[node].position = None
            elif self.clear and (state.unfinished or state.mark_of(feed.links[node].keys)):
                own = state.mark_of(feed.links[node].keys)
                state.record([mark for mark in state.marks if mark is not own])
