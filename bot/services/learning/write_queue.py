"""Queues changes and writes them to the store in batches, each server's in order, for as long as that takes."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from bot.services.learning.lanes import Lanes, Waiting, member_lane
from bot.services.learning.safekeeping import Safekeeper
from bot.sizes import Sizes
from bot.store.changes import Change, Effect, Erasure, Heard, ResetChannel, WideErasure
from bot.store.database import Database, StoreError
from bot.store.unsaved import Reserve
from bot.store.writing import apply_changes, erase_a_step

log = logging.getLogger(__name__)


class WriteQueue:
    def __init__(
        self,
        database: Database,
        reserve: Reserve,
        sizes: Sizes,
        on_effects: Callable[[list[Effect]], None],
    ) -> None:
        self.problem = ""  # why the last write failed
        # A commit that lost its connection may have taken effect. The retry then finds nothing new to report.
        self.on_doubt: Callable[[set[int]], None] = lambda channels: None
        self.dated: Callable[[ResetChannel], ResetChannel] = lambda reset: reset
        self._database, self._timings, self._sizes = database, database.timings, sizes
        self._on_effects = on_effects
        self._lanes = Lanes()
        # One for the database and one for the reserve, so that neither waits for a thread or for the other.
        self._threads = ThreadPoolExecutor(2, "writing")
        self._safekeeper = Safekeeper(reserve, self._lanes, self._threads)
        # By channel: the lane and number of its last message.
        self._last_heard: dict[int, tuple[int, int]] = {}
        self._awaited: set[int] = set()  # lanes
        self._doubted: set[int] = set()  # channels
        self._writing_since: float | None = None
        self._is_closing = False
        self._has_work = asyncio.Event()
        self._is_awaited = asyncio.Event()
        self._progress = asyncio.Condition()

    def __len__(self) -> int:
        return len(self._lanes)

    def is_full_for(self, server: int) -> bool:
        lane, most = self._lanes.get(server), self._sizes.queued_chat
        return self._lanes.chat_cost >= most or (lane is not None and lane.chat_cost >= most // 2)

    @property
    def is_stalled(self) -> bool:
        """Whether a write has neither ended nor failed for a long time."""
        return (
            self._writing_since is not None
            and monotonic() - self._writing_since > self._timings.stalled_seconds
        )

    @property
    def is_at_risk(self) -> bool:
        """Whether a restart would undo the erasures and settings that are waiting."""
        return bool(self._lanes) and self._safekeeper.is_failing

    def unsaved_erasures_in(self, server: int) -> list[Erasure]:
        """Opt-outs too, and the erasures of edited messages' old text."""
        waiting = self._lanes.irreplaceable([server, *self._lanes.of_members])
        return [change for _, change in waiting if isinstance(change, Erasure)]

    def add(self, change: Change) -> None:
        self._lanes.add(self.dated(change) if isinstance(change, ResetChannel) else change)
        if isinstance(change, Heard):
            self._last_heard[change.place.channel] = change.place.guild, self._lanes.last_number
        self._has_work.set()
        self._safekeeper.wake()

    async def saved(self, within: float | None = None, server: int | None = None, member: int = 0) -> bool:
        """Wait until what was added so far is stored. With a time limit, give up at once in an outage.

        With `server`, wait only for its changes and for opt-outs; with `member` too, for no other's opt-out.
        """
        members = [member_lane(member)] if member else self._lanes.of_members
        lanes = list(self._lanes) if server is None else [server, *members]
        return await self._reach(lanes, self._lanes.last_number, within)

    async def heard(self, channel: int, within: float) -> bool:
        """Wait for one channel's messages only, and not for a lane that has already stood `within` seconds."""
        server, number = self._last_heard.get(channel, (0, 0))
        lane = self._lanes.get(server)
        return lane is None or await self._reach([server], number, within - (monotonic() - lane.moved_at))

    async def _reach(self, lanes: list[int], number: int, within: float | None) -> bool:
        def is_reached() -> bool:
            return all(self._lanes.has_stored(lane, number) for lane in lanes)

        if not is_reached():
            self._awaited.update(lanes)
            self._is_awaited.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(within), self._progress:
                    await self._progress.wait_for(
                        lambda: is_reached() or (within is not None and bool(self.problem))
                    )
        return is_reached()

    def close(self) -> None:
        """Make `run` end once all is stored, or after one more failure. Cancelling it would leave a write running."""
        self._is_closing = True
        self._has_work.set()
        self._is_awaited.set()

    async def run(self) -> None:
        safekeeping = asyncio.create_task(self._safekeeper.run())
        try:
            await self._write_until_closed()
            await self._safekeeper.update()
            if self._lanes:
                self._report_unsaved()
        finally:
            safekeeping.cancel()
            self._threads.shutdown(wait=False)

    async def _write_until_closed(self) -> None:
        while self._lanes or not self._is_closing:
            await self._gather()
            is_last_try = self._is_closing
            if await self._write_all_so_far():
                continue
            if is_last_try:
                return
            await asyncio.sleep(self._timings.first_retry_seconds)

    async def _gather(self) -> None:
        """Wait for work, and a moment longer for a larger batch, unless someone is waiting."""
        await self._has_work.wait()
        if not self._is_closing:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._timings.gather_seconds):
                    await self._is_awaited.wait()
        self._is_awaited.clear()

    async def _write_all_so_far(self) -> bool:
        """Say whether the database took it."""
        goal = self._lanes.last_number
        while not all(self._lanes.has_stored(lane, goal) for lane in self._lanes):
            for choose in self._awaited_alone, self._shares, self._awaited_alone, self._wide_erasure:
                if (batch := choose()) and not await self._write(batch):
                    return False
        if not self._lanes and not self._is_closing:
            self._has_work.clear()
            self._last_heard.clear()
        return True

    def _shares(self) -> list[Waiting]:
        return self._lanes.next_batch(self._lanes)

    def _awaited_alone(self) -> list[Waiting]:
        """A quiet server's reply waits for the write that is under way, but for no busy server's next one."""
        short, self._awaited = self._lanes.short_among(self._awaited), set()
        return self._lanes.next_batch(short) if short else []

    def _wide_erasure(self) -> list[Waiting]:
        return list(filter(None, [self._lanes.next_wide_erasure()]))

    async def _write(self, batch: list[Waiting]) -> bool:
        changes = [waiting.change for waiting in batch]
        self._writing_since = monotonic()
        try:
            effects = await asyncio.get_running_loop().run_in_executor(self._threads, self._store, changes)
        except StoreError as error:
            self._doubted.update(change.place.channel for change in changes if isinstance(change, Heard))
            await self._note_failure(error)
            return False
        except Exception as error:  # one change that can never be stored must not hold up all the others
            if len(batch) > 1:
                return await self._write(batch[: len(batch) // 2])
            # Only the kinds, since the details may quote a message.
            log.error(
                "Dropped a %s that cannot be stored (%s).", type(changes[0]).__name__, type(error).__name__
            )
            effects = []
        finally:
            self._writing_since = None
        if self.problem:
            log.info("The database works again. Learning has resumed.")
            self.on_doubt(self._doubted)
            self.problem, self._doubted = "", set()
        if effects is not None:
            self._lanes.remove(batch)
            self._on_effects(effects)
            await self._safekeeper.release(batch)
        await self._wake_waiters()
        return True

    def _store(self, changes: list[Change]) -> list[Effect] | None:
        """None if they are one wide erasure, and it needs more steps."""
        if isinstance(erasure := changes[0], WideErasure):
            return [erasure] if erase_a_step(self._database, erasure) else None
        return apply_changes(self._database, changes)

    async def _note_failure(self, error: StoreError) -> None:
        await self._safekeeper.update()
        if self.problem != str(error):
            log.error("%s. Learning is delayed, and resumes by itself once that is fixed.", error)
        self.problem = str(error)
        await self._wake_waiters()

    async def _wake_waiters(self) -> None:
        async with self._progress:
            self._progress.notify_all()

    def _report_unsaved(self) -> None:
        log.error(
            "Stopping with %d changes unsaved. Catch-up will fetch the messages again. Erasures and settings %s.",
            len(self._lanes),
            "among them are lost" if self.is_at_risk else "will be stored at the next start",
        )
