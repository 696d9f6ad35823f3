"""Owns background tasks: keeps hold of them, logs their failures and stops them."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

from bot.errors import BabbleError

log = logging.getLogger(__name__)

T = TypeVar("T")


def log_failure(doing: str, error: BaseException) -> None:
    """One line for what the host can fix; a traceback for what is our fault."""
    if isinstance(error, BabbleError | OSError):
        log.error("%s failed: %s", doing, error)
    else:
        log.error("%s failed.", doing, exc_info=error)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self._lasting: set[asyncio.Task[Any]] = set()

    @property
    def is_idle(self) -> bool:
        return self._running <= self._lasting

    async def idle(self) -> None:
        while not self.is_idle:
            await asyncio.wait(self._running - self._lasting)

    def keep(self, doing: str, loop: Coroutine[Any, Any, None]) -> None:
        """Start work that lasts the whole run, and so does not count against `is_idle`."""
        self._lasting.add(self.start(doing, loop))

    def start(self, doing: str, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work, name=doing)
        self._running.add(task)
        task.add_done_callback(self._on_done)
        return task

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_failure(task.get_name(), error)

    async def stop(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
