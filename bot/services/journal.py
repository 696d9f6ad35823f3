"""Queues changes and writes them to the store in batches, in order, for as long as that takes."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from bot.store.changes import Change, Effect, Erasure
from bot.store.database import Database, StoreError
from bot.store.writing import apply_changes

log = logging.getLogger(__name__)

# Past this many changes, new messages are left for catch-up to fetch. Erasures are always taken.
MOST_QUEUED = 50_000
_LARGEST_BATCH = 5_000
_GATHER_SECONDS = 0.1
_RETRY_SECONDS = 1.0


class Journal:
    def __init__(self, database: Database, on_effects: Callable[[list[Effect]], None]) -> None:
        self._on_effects = on_effects
        self.unsaved_erasures: list[Erasure] = []
        self.problem = ""  # why the last write failed
        self._database = database
        self._queue: list[Change] = []
        self._saved_count = 0
        self._has_work = asyncio.Event()
        self._is_awaited = asyncio.Event()
        self._progress = asyncio.Condition()

    def __len__(self) -> int:
        return len(self._queue)

    @property
    def is_full(self) -> bool:
        return len(self._queue) >= MOST_QUEUED

    def add(self, change: Change) -> None:
        self._queue.append(change)
        if isinstance(change, Erasure):
            self.unsaved_erasures.append(change)
        self._has_work.set()

    async def saved(self, within: float | None = None) -> bool:
        """Wait until all that was added so far is stored. With a time limit, give up at once in an outage."""
        goal = self._saved_count + len(self._queue)
        if self._queue:
            self._is_awaited.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(within), self._progress:
                    await self._progress.wait_for(
                        lambda: self._saved_count >= goal or (within is not None and bool(self.problem))
                    )
        return self._saved_count >= goal

    async def run(self) -> None:
        while True:
            await self._has_work.wait()
            if len(self._queue) < _LARGEST_BATCH:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_GATHER_SECONDS):
                        await self._is_awaited.wait()
            if len(self._queue) <= _LARGEST_BATCH:
                self._is_awaited.clear()
            await self._write(self._queue[:_LARGEST_BATCH])
            async with self._progress:
                self._progress.notify_all()
            if self.problem:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _write(self, batch: list[Change]) -> None:
        try:
            effects = await asyncio.to_thread(apply_changes, self._database, batch)
        except StoreError as error:
            if self.problem != str(error):
                log.error("%s. Learning is delayed, and resumes by itself once that is fixed.", error)
            self.problem = str(error)
            return
        if self.problem:
            log.info("The database works again. Learning has resumed.")
        self.problem = ""
        del self._queue[: len(batch)]
        self._saved_count += len(batch)
        if self.unsaved_erasures:
            del self.unsaved_erasures[: sum(isinstance(change, Erasure) for change in batch)]
        if not self._queue:
            self._has_work.clear()
        self._on_effects(effects)
