"""Keeps a cancellation from leaving a Spark Connect session stuck."""

from __future__ import annotations

import _thread
import contextlib
import queue
import time
from collections.abc import Callable, Iterator
from typing import Any

import grpc  # type: ignore[import-untyped]

SETTLING_SECONDS = 1

Continuation = Callable[[Any, Any], Any]


def uninterruptible(work: Callable[..., Any], *arguments: Any) -> Any:
    """Calls gRPC on another thread. A KeyboardInterrupt inside it can leave a lock held, and the channel dead."""
    # The threading module's own classes have such locks too.
    outcomes: queue.SimpleQueue[tuple[Any, Exception | None]] = queue.SimpleQueue()

    def attempt() -> None:
        try:
            outcomes.put((work(*arguments), None))
        except Exception as error:
            outcomes.put((None, error))

    _thread.start_new_thread(attempt, ())
    outcome = None
    while outcome is None:
        with contextlib.suppress(queue.Empty):  # On Windows, a wait with no limit ignores signals.
            outcome = outcomes.get(timeout=0.1)
    if outcome[1] is not None:
        raise outcome[1]
    return outcome[0]


class CancellationInterceptor(grpc.UnaryStreamClientInterceptor, grpc.UnaryUnaryClientInterceptor):  # type: ignore[misc]
    def __init__(self) -> None:
        self.unfinished: tuple[str, float] | None = None
        """The newest operation and its starting time, until it has completed."""

    def intercept_unary_stream(self, continuation: Continuation, details: Any, request: Any) -> Iterator[Any]:
        if details.method.endswith("/ExecutePlan"):
            self.unfinished = (request.operation_id, time.monotonic())
        return self.responses(uninterruptible(continuation, details, request))

    def responses(self, call: Any) -> Iterator[Any]:
        while (response := uninterruptible(next, call, None)) is not None:
            if response.HasField("result_complete"):
                self.unfinished = None
            yield response

    def intercept_unary_unary(self, continuation: Continuation, details: Any, request: Any) -> Any:
        # An operation that is interrupted as it starts can never be interrupted again: SPARK-53339.
        while self.would_hit_new_operation(details.method, request):
            time.sleep(0.02)
        return uninterruptible(continuation, details, request)

    def would_hit_new_operation(self, method: str, request: Any) -> bool:
        operation, started = self.unfinished or (None, float("-inf"))
        if time.monotonic() - started > SETTLING_SECONDS:
            return False
        if method.endswith("/ReleaseExecute"):
            return bool(request.HasField("release_all") and request.operation_id == operation)
        return method.endswith("/Interrupt")
