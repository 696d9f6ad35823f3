"""A second process that takes jobs from the front of a queue, while its waiting parent takes them from the back."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

from bot.processes import second_process

_Result = TypeVar("_Result")

_JOBS_UNDER_WAY = 2  # so that the next is at hand when one ends


class Helper:
    """If the process fails, the caller does the work."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._process = second_process(prepare)
        self.started = self._process.submit(bool)
        # The queue is theirs, because a process pool hands out more jobs than it can take back.
        self._carriers = ThreadPoolExecutor(_JOBS_UNDER_WAY)
        self._queued: dict[Future[Any], Callable[[], object]] = {}

    def begin(self, job: Callable[[], _Result]) -> Callable[[], _Result]:
        """Queue `job`. Call what is returned for its result."""
        future, here = self._carriers.submit(self._carry, job), cache(job)
        self._queued[future] = here
        return partial(self._result, future, here)

    def _carry(self, job: Callable[[], _Result]) -> _Result:
        return self._process.submit(job).result()

    def _result(self, future: Future[_Result], here: Callable[[], _Result]) -> _Result:
        while self._queued and not future.done():
            newest, job = self._queued.popitem()
            if newest.cancel():
                job()
        self._queued.pop(future, None)
        if self.started.done():
            with suppress(CancelledError, BrokenExecutor):
                return future.result()
        return here()

    def stop(self) -> None:
        self._carriers.shutdown(cancel_futures=True)
        self._process.shutdown()
