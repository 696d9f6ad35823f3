"""Has the worker write index files for the channels that have gathered enough text."""

from collections import Counter
from collections.abc import Callable

from bot.errors import BabbleError
from bot.services.files import indexes, pretrained
from bot.services.tasks import Tasks, log_failure
from bot.services.worker import Worker
from bot.settings import Settings


class Indexer:
    def __init__(
        self, settings: Settings, worker: Worker, tasks: Tasks, on_indexed: Callable[[int], None]
    ) -> None:
        self._settings, self._worker, self._tasks, self._on_indexed = settings, worker, tasks, on_indexed
        self._unindexed: Counter[int] = Counter()  # weights, by channel
        self._under_way: set[int] = set()

    def note_more(self, guild: int, channel: int, weight: int) -> None:
        self._unindexed[channel] += weight
        if self._is_due(channel) and channel not in self._under_way:
            self._under_way.add(channel)
            self._tasks.start(f"Indexing channel {channel}", self._keep_up(guild, channel))

    def note_total(self, guild: int, channel: int, weight: int) -> None:
        if channel not in self._under_way:
            del self._unindexed[channel]
            self.note_more(guild, channel, weight)

    def _is_due(self, channel: int) -> bool:
        return self._unindexed[channel] >= self._settings.sizes.smallest_index

    async def _keep_up(self, guild: int, channel: int) -> None:
        try:
            while self._is_due(channel):
                del self._unindexed[channel]
                if await self._extend(guild, channel, verify=False):
                    self._on_indexed(channel)
        finally:
            self._under_way.discard(channel)

    async def _extend(self, guild: int, channel: int, *, verify: bool) -> bool:
        """One file a job, so that other servers' jobs come between."""
        has_changed, is_behind = False, True
        while is_behind:
            progress = await self._worker.run(
                indexes.update_index, self._settings, channel, verify, server=guild
            )
            has_changed, is_behind, verify = has_changed or progress.has_changed, progress.is_behind, False
        return has_changed

    async def mend(self, guild: int, channel: int) -> None:
        """Bring all of a channel's files up to date. A full disk need not cost the channel its replies."""
        try:
            await self._extend(guild, channel, verify=True)
            path = pretrained.model_path(self._settings.models, channel)
            await self._worker.run(pretrained.upgrade, path, server=guild)
        except (BabbleError, OSError) as error:
            log_failure(f"Indexing channel {channel}", error)
