"""What a run undoes when it ends, however it ends."""

from __future__ import annotations

import sys
from collections.abc import Callable


class Cleanup:
    def __init__(self) -> None:
        self._actions: list[Callable[[], object]] = []

    def defer(self, action: Callable[[], object]) -> None:
        """The last to be deferred runs first."""
        self._actions.append(action)

    def run_all(self) -> None:
        """What cannot be cleaned up does not change the run's outcome."""
        while self._actions:
            try:
                self._actions.pop()()
            except Exception as error:
                print(f"Could not clean up after the run ({type(error).__name__}).", file=sys.stderr)
