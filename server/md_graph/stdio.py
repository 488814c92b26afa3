"""What both servers need of their process: a clean wire, and an end when the client has gone."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import BinaryIO, NoReturn


def claim_streams() -> tuple[BinaryIO, BinaryIO]:
    """From now on, whatever this process or its workers print goes to stderr."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()


def when_process_ends(pid: int, end: Callable[[], None]) -> None:
    """A client that is killed may leave our stdin open in its other children."""

    def is_alive() -> bool:
        if is_parent:
            return os.getppid() == pid
        try:
            os.kill(pid, 0)
        except PermissionError:
            return True
        except (OSError, OverflowError):
            return False
        return True

    def watch() -> None:
        while is_alive():
            time.sleep(0.5)
        end()

    is_parent = pid == os.getppid()
    # On Windows a signal of 0 would end the client. One that is not alive now is in another container.
    if sys.platform != "win32" and pid > 0 and is_alive():
        in_background(watch)


def leave(status: int, clean_up: Callable[[], None]) -> NoReturn:
    """Waits for no thread: every write is a transaction, and workers end with their parent."""
    cleaner = threading.Thread(target=clean_up, daemon=True)
    cleaner.start()
    cleaner.join(0.7)
    os._exit(status)
