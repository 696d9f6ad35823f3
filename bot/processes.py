"""Starts a second process for work that would hold the interpreter's lock."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor


def second_process(prepare: Callable[[], object]) -> ProcessPoolExecutor:
    """It starts with its first job. It is spawned, since forking beside threads is unsafe, and Windows cannot."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (prepare,))


def _start(prepare: Callable[[], object]) -> None:
    # Terminals and service managers signal the whole group, but the parent may still need us for its last jobs.
    for number in stop_signals():
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    prepare()


def _end_with_parent() -> None:
    """A killed bot must not leave a worker writing files behind its successor's back."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def stop_signals() -> list[signal.Signals]:
    return [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
