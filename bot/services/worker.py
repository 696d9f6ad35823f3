"""Runs heavy jobs in a second process, where they cannot starve replies of the interpreter."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from bot.errors import BabbleError
from bot.logs import start_logging
from bot.processes import second_process
from bot.services.turns import FIRST, Turns
from bot.timings import Timings

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
StartWorker = Callable[[], Executor]


def worker_process(log_level: str = "INFO") -> Executor:
    return second_process(partial(start_logging, log_level))


class Worker:
    """Does one job at a time. The process starts on first need and ends when idle, to give its memory back."""

    def __init__(self, start: StartWorker, timings: Timings) -> None:
        self._start, self._timings = start, timings
        self._pool: Executor | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._turns = Turns()
        self._job: asyncio.Task[Any] | None = None

    async def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments, server: int = FIRST) -> T:
        """Servers take turns, after any job whose `server` is `FIRST`.

        A job that has begun keeps its turn even if its caller is cancelled: two must never write one file.
        """
        await self._turns.take(server)
        self._job = asyncio.create_task(self._run(partial(job, *arguments)))
        self._job.add_done_callback(partial(self._on_done, server))
        result: T = await asyncio.shield(self._job)
        return result

    async def _run(self, job: Callable[[], T]) -> T:
        if self._idle:
            self._idle.cancel()
        if self._pool:
            # It may have been killed while idle, which is no fault of this job.
            with suppress(BrokenExecutor):
                return await self._submit(self._pool, job)
        self._pool = self._start()
        try:
            return await self._submit(self._pool, job)
        except BrokenExecutor as error:
            self._pool = None
            raise BabbleError("The worker process died, perhaps for lack of memory.") from error

    @staticmethod
    async def _submit(pool: Executor, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(await asyncio.to_thread(pool.submit, job))

    def _on_done(self, server: int, job: asyncio.Task[Any]) -> None:
        if not job.cancelled():
            job.exception()  # its caller reports it, or no longer cares
        self._job = None
        self._idle = asyncio.get_running_loop().call_later(self._timings.worker_idle_seconds, self._retire)
        self._turns.give_back(server)

    def _retire(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False)
            self._pool = None

    async def close(self) -> None:
        async with self._turns.turn(FIRST):
            if self._idle:
                self._idle.cancel()
            if pool := self._pool:
                self._pool = None
                await asyncio.to_thread(pool.shutdown)
