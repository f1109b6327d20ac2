"""Runs a command for no longer than our standard input stays open, which is as long as our parent lives.

Usage: supervisor.py --grace=SECONDS COMMAND...
Any input cancels the script that the command runs. So does the input's end, after which it has SECONDS to tidy up.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import NoReturn


def remove_own_folder() -> None:
    """The runner made it for this package, a script and its parameters, and may not be there to remove it."""
    folder = Path(__file__).parents[2]
    if folder.name.startswith(("jobgraph-session-", "jobgraph-submit-")):
        shutil.rmtree(folder, ignore_errors=True)


def kill_process_group() -> NoReturn:
    """Ends this process and all that it started. The runner makes each of its children lead a process group."""
    remove_own_folder()
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/pid", str(os.getpid()), "/t", "/f"], check=False)
    else:
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def follow_input(child: subprocess.Popen[bytes], grace: float) -> None:
    os.read(0, 1)
    # The script is a grandchild that may not have started yet, so it watches for a file.
    with contextlib.suppress(OSError):
        Path("cancelled").touch()
    while os.read(0, 1):
        pass
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(grace)
    kill_process_group()


def supervise(command: list[str], grace: float) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    threading.Thread(target=follow_input, args=(child, grace), daemon=True).start()
    code = child.wait()
    remove_own_folder()
    return code


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[2:], float(sys.argv[1].removeprefix("--grace="))))
