"""Removes erased words from every file."""

import asyncio
import logging
from contextlib import suppress

from bot.message import id_from_time, now_ms
from bot.services.channels.library import Library
from bot.services.channels.pretrained import model_files, stamp_of
from bot.services.forgetting import purging
from bot.services.learning.journal import Journal
from bot.services.tasks import log_failure
from bot.services.worker import Worker
from bot.settings import Settings
from bot.store.changes import Effect, ExpirePrompts, Learned
from bot.store.database import StoreError
from bot.store.reading import Store

log = logging.getLogger(__name__)

# Erased text is promised gone in 15 minutes; this leaves time for the sweep itself, and for retries.
SWEEP_SECONDS = 600
_RETRY_SECONDS = 60
FIRST_HURRIED_SECONDS = 1.0
_PROMPT_LIFE_MS = 30 * 24 * 3600 * 1000


class Sweeper:
    def __init__(
        self, settings: Settings, store: Store, journal: Journal, library: Library, worker: Worker
    ) -> None:
        self._settings, self._store, self._journal = settings, store, journal
        self._library, self._worker = library, worker
        self._has_erasures = True  # a crash may have left some
        self._swept_models: object = None
        self._is_wanted = asyncio.Event()
        self._turn = asyncio.Lock()

    def hurry(self) -> None:
        """Sweep soon: a start's own sweep comes before the bot has found what was deleted while it was down."""
        self._is_wanted.set()

    def on_effects(self, effects: list[Effect]) -> None:
        self._has_erasures |= any(not isinstance(effect, Learned) for effect in effects)

    async def run(self) -> None:
        hurried_seconds = FIRST_HURRIED_SECONDS
        while True:
            self._journal.add(ExpirePrompts(id_from_time(now_ms() - _PROMPT_LIFE_MS)))
            pause_seconds = SWEEP_SECONDS if await self.sweep() else _RETRY_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(pause_seconds):
                    await self._is_wanted.wait()
                    await asyncio.sleep(hurried_seconds)
                    hurried_seconds *= 2  # or thousands of servers would keep it sweeping
            self._is_wanted.clear()

    async def sweep(self) -> bool:
        """Say whether it did all that it had to."""
        await self._journal.saved(within=10)
        try:
            async with self._turn:
                is_complete = await self._sweep_files()
        except Exception as error:
            log_failure("The sweep of model files", error)
            is_complete = False
        try:
            # In a thread, as SQLite does this without the interpreter.
            await asyncio.to_thread(self._store.compact)
        except StoreError as error:
            log_failure("The sweep of the database", error)
            return False
        return is_complete

    async def _sweep_files(self) -> bool:
        # A model that the host has just put in place may hold messages that were erased long ago.
        models = await asyncio.to_thread(lambda: list(map(stamp_of, model_files(self._settings.models))))
        # With PostgreSQL, another host may have erased messages that our copies of its files still hold.
        if self._store.is_sqlite and not self._has_erasures and models == self._swept_models:
            return True
        self._has_erasures, self._swept_models = False, None  # so an interrupted sweep is done again
        if await asyncio.to_thread(purging.has_files, self._settings):
            swept = await self._worker.run(purging.sweep_files, self._settings)
            self._library.reload(swept.channels)
            if swept.channels:
                log.info("Swept erased messages from the files of %d channels.", len(swept.channels))
            for problem in swept.problems:
                log.error("The sweep skipped a file, which may still hold erased messages. %s", problem)
            if swept.should_retry:
                return False
        self._swept_models = models
        return True
