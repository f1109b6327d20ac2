"""Runs a command for no longer than our standard input stays open, which is as long as our parent lives.

Usage: lifeline --grace=SECONDS COMMAND...
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from typing import NoReturn


def end_process_tree() -> NoReturn:
    """Ends this process and all that it started. The runner makes each of its children lead a process group."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/pid", str(os.getpid()), "/t", "/f"], check=False)
    else:
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def stop_when_input_closes(child: "subprocess.Popen[bytes]", grace: float) -> None:
    while os.read(0, 1):
        pass
    if sys.platform != "win32":
        # The script is a grandchild, and takes SIGINT as a cancellation. Its JVM ignores it, and so can tidy up.
        os.killpg(os.getpid(), signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(grace)
    end_process_tree()


def supervise(command: list[str], grace: float) -> int:
    signal.signal(signal.SIGINT, lambda number, frame: None)
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    threading.Thread(target=stop_when_input_closes, args=(child, grace), daemon=True).start()
    return child.wait()


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[2:], float(sys.argv[1].removeprefix("--grace="))))
