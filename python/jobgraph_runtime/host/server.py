"""Keeps one Spark session warm and runs scripts in it. runner/sessions/host-messages.ts describes the messages."""

from __future__ import annotations

import json
import linecache
import os
import queue
import signal
import sys
import threading
import traceback
import types
import uuid
from typing import Any, TextIO

from .backends import Backend, LocalBackend
from .cancellation import Cancellation
from .supervisor import kill_process_group

REPLY_PREFIX = "##jobgraph-host "
SCRIPT_NAME = "job.py"

Message = dict[str, Any]


def serve() -> None:
    requests, replies = claim_standard_streams()
    inbox: queue.Queue[Message] = queue.Queue()
    cancellation = Cancellation()
    threading.Thread(target=listen, args=(requests, inbox, cancellation), daemon=True).start()

    def reply(**message: Any) -> None:
        sys.stderr.flush()
        # The script may have left a line unfinished.
        print(f"\n{REPLY_PREFIX}{json.dumps(message)}", file=replies, flush=True)

    try:
        start = inbox.get()
        backend = start_backend(start)
        reply(type="ready", sparkVersion=backend.spark.version, sparkUi=backend.ui)
    except Exception as error:
        reply(type="failed", message=str(error))
        kill_process_group()
    while True:
        request = inbox.get()
        if request["type"] == "ping":
            reply(type="done", crash=None, alive=backend.is_alive())
        elif request["type"] == "drain":
            reply(type="done", crash=None, alive=backend.is_alive() and backend.drains())
        elif request["type"] == "run":
            exit_code, crash = run_script(request, backend, cancellation)
            reply(type="done", crash=crash, alive=exit_code == 0 or backend.is_alive())
        else:
            backend.close()
            kill_process_group()


def start_backend(start: Message) -> Backend:
    if not start["url"]:
        return LocalBackend(start)
    # It needs gRPC and pandas, which are slow to load, and which a user's own Python may lack.
    from .connect_backend import ConnectBackend

    return ConnectBackend(start)


def claim_standard_streams() -> tuple[TextIO, TextIO]:
    """Keeps scripts from reading our requests, and the JVM from printing into the middle of an event."""
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = replies
    return requests, replies


def listen(requests: TextIO, inbox: queue.Queue[Message], cancellation: Cancellation) -> None:
    for line in requests:
        request = json.loads(line)
        if request["type"] == "cancel":
            cancellation.request()
            continue
        if request["type"] == "run":
            cancellation.reset()
        inbox.put(request)
    # The pipe closes however the parent ends, even when it is killed. A running script gets a moment to tidy up.
    cancellation.request()
    inbox.put({"type": "stop"})
    threading.Timer(5, kill_process_group).start()


def run_script(request: Message, backend: Backend, cancellation: Cancellation) -> tuple[object, str | None]:
    """Runs it as `python FOLDER/job.py` would, and gives its exit code and the exception that it did not handle."""
    text, tag = request["text"], uuid.uuid4().hex
    module = types.ModuleType("__main__")
    module.__file__ = SCRIPT_NAME
    linecache.cache[SCRIPT_NAME] = (len(text), None, text.splitlines(keepends=True), SCRIPT_NAME)
    before = sys.modules["__main__"], sys.argv, sys.stdout, sys.stderr, list(sys.path)
    folder, environment = os.getcwd(), dict(os.environ)
    sys.modules["__main__"], sys.argv = module, [os.path.join(request["folder"], SCRIPT_NAME), *request["args"]]
    os.environ.update(request["environment"])
    sys.path.extend(request["libraries"])
    try:
        with cancellation.armed():
            backend.tag_jobs(tag)
            backend.configure(request["configs"])
            exec(compile(text, SCRIPT_NAME, "exec"), module.__dict__)
        return 0, None
    except SystemExit as ending:
        return ending.code or 0, None
    except BaseException as error:
        traceback.print_exc(file=sys.stdout)
        return 1, f"{type(error).__name__}: {error}"
    finally:
        sys.modules["__main__"], sys.argv, sys.stdout, sys.stderr, sys.path[:] = before
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if cancellation.requested:
            threading.Thread(target=backend.keep_cancelling, args=(tag,), daemon=True).start()
        os.chdir(folder)
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)


if __name__ == "__main__":
    serve()
