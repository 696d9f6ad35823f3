"""Builds the running bot's services, and stops them in the order that loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import partial

from bot.services.channels.model_cache import ModelCache
from bot.services.files.pretrained import after_training
from bot.services.forgetting.disclosure import Exports
from bot.services.forgetting.expiry import Expiry
from bot.services.forgetting.obeying import OrderTaker
from bot.services.forgetting.opt_outs import follow_opt_outs
from bot.services.forgetting.sweeper import Sweeper
from bot.services.hosting.activity import Activity
from bot.services.hosting.data_folder import sole_use_of_data
from bot.services.hosting.heap import keep_heap_trimmed
from bot.services.hosting.restoring import finish_restore
from bot.services.learning.guilds import Guilds
from bot.services.learning.learner import Learner
from bot.services.learning.write_queue import WriteQueue
from bot.services.replying.phrasebook import Phrasebook
from bot.services.replying.replies import ChannelReplies
from bot.services.tasks import Tasks
from bot.services.worker import StartWorker, Worker, worker_process
from bot.settings import Settings
from bot.store.changes import Effect, Learned
from bot.store.reading import Store
from bot.store.unsaved import Reserve
from bot.store.writing import erase_a_step
from bot.timings import Timings

log = logging.getLogger(__name__)


class Services:
    def __init__(self, settings: Settings, store: Store, reserve: Reserve, worker: Worker) -> None:
        self.settings, self.store, self.timings = settings, store, store.timings
        self.tasks = Tasks()
        self.worker = worker
        self.write_queue = WriteQueue(store, reserve, settings.sizes, self._on_effects)
        self.write_queue.dated = partial(after_training, settings.models)
        self.guilds = Guilds(
            self.write_queue, store.guild_settings(settings.shards, settings.shard_count), settings.allows
        )
        self.learner = Learner(
            self.write_queue, self.guilds, store.places(settings.shards, settings.shard_count)
        )
        self.model_cache = ModelCache(settings, store, self.write_queue, self.worker, self.tasks)
        self.write_queue.on_doubt = self._on_doubt
        self.exports = Exports(settings, self.write_queue, self.worker)
        self.replies = ChannelReplies(self.model_cache, self.guilds)
        self.phrasebook = Phrasebook(settings, self.write_queue, self.guilds, self.worker)
        self.sweeper = Sweeper(settings, store, self.write_queue, self.model_cache, self.worker)
        self.expiry = Expiry(
            settings.keep_days, self.write_queue, self.guilds, self.model_cache, store.cutoffs()
        )
        self.activity = Activity()
        self.on_learned: Callable[[int], None] = lambda count: None

    def _on_doubt(self, channels: set[int]) -> None:
        self.model_cache.reload(channels)
        self.sweeper.look_everywhere()

    def _on_effects(self, effects: list[Effect]) -> None:
        self.on_learned(sum(len(effect.messages) for effect in effects if isinstance(effect, Learned)))
        self.model_cache.on_effects(effects)
        self.sweeper.on_effects(effects)
        self.activity.on_effects(effects)


def _opened(settings: Settings, timings: Timings) -> Store:
    finish_restore(settings)
    return Store(settings, timings)


def _recovered_services(settings: Settings, store: Store, worker: Worker) -> Services:
    """First finish what the last run left undone."""
    for erasure in store.unfinished_erasures(settings.shards, settings.shard_count):
        while not erase_a_step(store, erasure):
            pass
    reserve = Reserve(settings.data)
    reserve.store_in(store)
    return Services(settings, store, reserve, worker)


@asynccontextmanager
async def running_services(
    settings: Settings, timings: Timings | None = None, start_worker: StartWorker | None = None
) -> AsyncIterator[Services]:
    timings = timings or Timings()
    worker = Worker(start_worker or partial(worker_process, settings.log_level), timings)
    remedy = "Stop it, or give this one its own BABBLE_DATA_DIR."
    with (
        sole_use_of_data(settings, remedy),
        closing(await asyncio.to_thread(_opened, settings, timings)) as store,
    ):
        log.info("Data folder: %s", settings.data)
        log.info("Models folder: %s", settings.models)
        services = await asyncio.to_thread(_recovered_services, settings, store, worker)
        opt_outs = {} if store.is_sqlite else await asyncio.to_thread(store.opt_outs, 0)
        writing = Tasks().start("Writing to the store", services.write_queue.run())
        services.tasks.keep("Sweeping", services.sweeper.run(timings))
        services.tasks.keep("Reclaiming space", services.sweeper.keep_space_reclaimed())
        orders = OrderTaker(
            settings, store, services.write_queue, services.learner, services.sweeper, services.tasks, timings
        )
        services.tasks.keep("Following the host's orders", orders.run())
        services.tasks.keep(
            "Summing up", services.activity.sum_up_hourly(services.model_cache, services.write_queue, timings)
        )
        services.tasks.keep("Trimming the heap", keep_heap_trimmed())
        if not store.is_sqlite:
            services.tasks.keep(
                "Following opt-outs", follow_opt_outs(store, services.write_queue, set(opt_outs), timings)
            )
        try:
            yield services
        finally:
            await services.tasks.stop()
            services.write_queue.close()
            await asyncio.wait([writing])
            await services.sweeper.sweep()
            await services.tasks.stop()  # those that the last writes and the sweep started
            await services.worker.close()
            services.replies.close()
            services.model_cache.close()
