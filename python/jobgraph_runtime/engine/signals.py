"""Turns signals into a cancellation of the run's own Spark jobs."""

from __future__ import annotations

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from .run import Run


@contextmanager
def tagged(run: Run) -> Iterator[None]:
    """Marks the Spark jobs that start meanwhile as this run's, so that a cancellation touches no other."""
    if run.on_connect:
        add, remove = run.spark.addTag, run.spark.removeTag
    else:
        add, remove = run.spark.sparkContext.addJobTag, run.spark.sparkContext.removeJobTag
    add(run.id)
    try:
        yield
    finally:
        with suppress(Exception):  # Spark may be gone.
            remove(run.id)


def cancel_jobs(run: Run) -> None:
    with suppress(Exception):  # Spark may be gone.
        if run.on_connect:
            run.spark.interruptTag(run.id)
        else:
            run.spark.sparkContext.cancelJobsWithTag(run.id)


@contextmanager
def time_limit(run: Run, seconds: float) -> Iterator[Callable[[], bool]]:
    """Cancels the run's jobs once the time is up. Gives the test of whether it is, or the run has been cancelled."""
    ended, deadline = threading.Event(), time.monotonic() + seconds

    def cancel_when_late() -> None:
        while not ended.wait(max(deadline - time.monotonic(), 0.1)):
            cancel_jobs(run)

    threading.Thread(target=cancel_when_late, daemon=True).start()
    try:
        yield lambda: run.cancellation.requested or time.monotonic() > deadline
    finally:
        ended.set()


@cache
def ignore_signals_to_children() -> None:
    """A signal to a notebook's own child process is no cancellation."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))


@contextmanager
def cancellable(run: Run) -> Iterator[None]:
    """Turns SIGINT and SIGTERM into a cancellation of the run's Spark jobs.

    Once the run is writing, the call into Spark is left to end by itself: to abandon it would be to lose track of
    whether it committed.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = (signal.SIGINT, signal.SIGTERM)
    ended, asked_at = threading.Event(), 0.0
    # On Windows a handler waits for the call into Spark to end, whereas the signal's number is written here at once.
    heard, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    ignore_signals_to_children()

    def keep_cancelling() -> None:
        if not any(byte[0] in numbers for byte in iter(lambda: heard.recv(1), b"")):
            return
        run.cancellation.requested = True
        if not run.cancellation.interruptible:
            print("Finishing the commit in progress before stopping.", flush=True)
        # One action may start many jobs, and a cancellation reaches only those that have begun.
        while True:
            if run.cancellation.interruptible:
                cancel_jobs(run)
            if ended.wait(0.1):
                return

    canceller = threading.Thread(target=keep_cancelling, daemon=True)

    def on_signal(*_: object) -> None:
        nonlocal asked_at
        if not asked_at:
            run.cancellation.requested, asked_at = True, time.monotonic()
            if not run.cancellation.deferred:
                raise KeyboardInterrupt
        elif run.cancellation.interruptible and time.monotonic() - asked_at > 5:
            raise KeyboardInterrupt  # Asked again, with Spark not answering.

    canceller.start()
    outer_wakeup = signal.set_wakeup_fd(wakeup.fileno())
    handlers = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield
    finally:
        ended.set()
        signal.set_wakeup_fd(outer_wakeup)
        wakeup.shutdown(socket.SHUT_WR)
        canceller.join(2)
        wakeup.close()
        heard.close()
        for number, handler in handlers.items():
            signal.signal(number, handler)
