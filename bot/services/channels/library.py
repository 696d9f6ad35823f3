"""The channel models that are open, kept in step with the store and within a memory budget."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from bot.errors import BabbleError
from bot.services.channels import indexes
from bot.services.channels.budget import Budget
from bot.services.channels.channel import ChannelModel, NeedsIndexing
from bot.services.learning.journal import Journal
from bot.services.tasks import Tasks, log_failure
from bot.services.worker import Worker
from bot.settings import Settings
from bot.store.changes import EVERYWHERE, Effect, Erasure, Learned, ResetChannel
from bot.store.database import StoreError
from bot.store.reading import Store

log = logging.getLogger(__name__)

T = TypeVar("T")

_SAVE_WAIT_SECONDS = 1.5
# Unread effects are folded in from this many on, so that no reply meets a long backlog.
_LONGEST_BACKLOG = 300


class Counts(NamedTuple):
    learned: int
    pretrained: int
    has_bad_file: bool


class Library:
    def __init__(
        self, settings: Settings, store: Store, journal: Journal, worker: Worker, tasks: Tasks
    ) -> None:
        self._settings, self._store, self._journal = settings, store, journal
        self._worker, self._tasks = worker, tasks
        self._open: dict[int, ChannelModel] = {}
        self._budget = Budget(settings.cache_mb * 1_000_000)
        self._listening: defaultdict[int, set[ChannelModel]] = defaultdict(set)  # by server; open or loading
        self._loading: dict[int, asyncio.Task[ChannelModel]] = {}
        self._unindexed: Counter[int] = Counter()
        self._indexing: set[int] = set()
        # Few, since they fight over the interpreter. Two, so that a huge channel holds up no other.
        self._threads = ThreadPoolExecutor(2, "model")

    def __len__(self) -> int:
        return len(self._open)

    @property
    def nbytes(self) -> int:
        return self._budget.nbytes

    async def open(self, guild: int, channel: int) -> ChannelModel:
        """The channel's model, with every message heard so far in its inbox. See also `unsaved_erasures`."""
        await self._journal.heard(channel, within=_SAVE_WAIT_SECONDS)
        opened = self._open.get(channel)
        try:
            if opened is None or not opened.is_current():
                return await asyncio.shield(self._start_loading(guild, channel))
        except StoreError:
            if opened is None:
                raise
        self._budget.note_use(channel)
        opened.backlog = 0
        return opened

    def unsaved_erasures(self, opened: ChannelModel) -> list[Erasure]:
        return [erasure for erasure in self._journal.unsaved_erasures if _concerns(erasure, opened)]

    async def counts(self, guild: int, channel: int) -> Counts:
        await self._journal.saved(within=_SAVE_WAIT_SECONDS)
        opened = await self.open(guild, channel)
        total = len(await self._in_thread(opened.current))
        return Counts(total - opened.pretrained_count, opened.pretrained_count, bool(opened.file_problem))

    def on_effects(self, effects: list[Effect]) -> None:
        touched = set()
        for effect in effects:
            weight = 1
            if isinstance(effect, Learned):
                weight = len(effect.messages)
                self._count_unindexed(effect.channel, weight)
            for opened in self._models_in(effect.guild):
                if _concerns(effect, opened):
                    opened.inbox.append(effect)
                    opened.backlog += weight
                    touched.add(opened)
        for opened in touched:
            self.reweigh(opened)
            if opened.backlog >= _LONGEST_BACKLOG and self._is_open(opened):
                opened.backlog = 0
                self._tasks.start("Updating a model", self._fold_in(opened))

    def reload(self, channels: Iterable[int]) -> None:
        """Swap in rewritten files in the background. Replies use the old model meanwhile."""
        for channel in channels:
            if opened := self._open.get(channel):
                self._start_loading(opened.guild, channel)

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def _models_in(self, guild: int) -> Iterable[ChannelModel]:
        if guild == EVERYWHERE:
            return [opened for models in self._listening.values() for opened in models]
        return self._listening.get(guild, ())

    def _is_open(self, opened: ChannelModel) -> bool:
        return self._open.get(opened.channel) is opened

    async def _fold_in(self, opened: ChannelModel) -> None:
        await self._in_thread(opened.current)
        self.reweigh(opened)

    def _count_unindexed(self, channel: int, count: int) -> None:
        self._unindexed[channel] += count
        if self._unindexed[channel] >= indexes.FILE_MESSAGES and channel not in self._indexing:
            self._indexing.add(channel)
            self._tasks.start(f"Indexing channel {channel}", self._index(channel))

    async def _index(self, channel: int) -> None:
        try:
            while self._unindexed[channel] >= indexes.FILE_MESSAGES:
                del self._unindexed[channel]
                if await self._worker.run(indexes.update_index, self._settings, channel, False):
                    self.reload([channel])
        finally:
            self._indexing.discard(channel)

    def _start_loading(self, guild: int, channel: int) -> asyncio.Task[ChannelModel]:
        if channel not in self._loading:
            self._loading[channel] = self._tasks.start(
                f"Opening channel {channel}", self._load(guild, channel)
            )
        return self._loading[channel]

    async def _load(self, guild: int, channel: int) -> ChannelModel:
        try:
            try:
                opened = await self._read(guild, channel, may_refuse=True)
            except NeedsIndexing:
                try:
                    await self._worker.run(indexes.update_index, self._settings, channel, True)
                except (BabbleError, OSError) as error:  # a full disk need not cost the channel its replies
                    log_failure(f"Indexing channel {channel}", error)
                opened = await self._read(guild, channel, may_refuse=False)
        finally:
            del self._loading[channel]
        if opened.file_problem:
            log.error("%s Its channel goes on without it.", opened.file_problem)
        self._close(channel)
        self._open[channel] = opened
        self._budget.note_use(channel)
        self.reweigh(opened)
        if channel not in self._indexing:
            self._unindexed[channel] = 0
            self._count_unindexed(channel, opened.unindexed)
        return opened

    async def _read(self, guild: int, channel: int, *, may_refuse: bool) -> ChannelModel:
        opened = ChannelModel(self._settings, self._store, guild, channel)
        self._listening[guild].add(opened)
        try:
            await self._in_thread(partial(opened.load, self._open.get(channel), may_refuse=may_refuse))
        except BaseException:
            self._listening[guild].discard(opened)
            raise
        return opened

    def reweigh(self, opened: ChannelModel) -> None:
        """Note a model's size, and close the least used ones that no longer fit."""
        if self._is_open(opened):
            for unused in self._budget.weigh(opened.channel, opened.nbytes):
                self._close(unused)

    def _close(self, channel: int) -> None:
        if opened := self._open.pop(channel, None):
            self._listening[opened.guild].discard(opened)


def _concerns(effect: Effect, opened: ChannelModel) -> bool:
    if isinstance(effect, Learned | ResetChannel):
        return effect.channel == opened.channel
    return effect.guild in (EVERYWHERE, opened.guild)
