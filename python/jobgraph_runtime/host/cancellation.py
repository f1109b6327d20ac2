"""Delivers a cancellation to the script on the main thread, as Ctrl+C would in a terminal."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator


class Cancellation:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.requested = False
        self.running = False

    def reset(self) -> None:
        self.requested = False

    def request(self) -> None:
        with self.lock:
            if self.running and not self.requested:
                interrupt_main_thread()
            self.requested = True

    @contextlib.contextmanager
    def armed(self) -> Iterator[None]:
        # PySpark's own handler calls the JVM over the very connection that the main thread is reading.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with self.lock:
                if self.requested:
                    raise KeyboardInterrupt
                self.running = True
            yield
        finally:
            signal.signal(signal.SIGINT, lambda number, frame: None)
            self.running = False


def interrupt_main_thread() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        # Only a signal sent to that very thread wakes it from a call to Spark.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
