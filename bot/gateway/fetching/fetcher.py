"""Catches up on what the bot missed, and learns channels' pasts, in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from typing import Literal

from bot.gateway import access
from bot.gateway.fetching.attempts import Attempts, Outcome
from bot.gateway.fetching.held import Held
from bot.gateway.fetching.pages import Page, Reader
from bot.gateway.pacer import Urgency
from bot.message import MAX_ID
from bot.services.hosting.runtime import Services
from bot.services.learning.places import Hearing
from bot.store.records import Place

log = logging.getLogger(__name__)

Progress = Literal["never", "running", "retrying", "paused", "done"]


class _Jobs:
    """At most one task for each place, which tries again until its work is done or must stop."""

    def __init__(
        self, doing: str, services: Services, held: Held, work: Callable[[Place], Awaitable[None]]
    ) -> None:
        self.attempts = Attempts(doing, services, held)
        self.running: dict[int, asyncio.Task[None]] = {}
        self._doing, self._tasks, self._work = doing, services.tasks, work

    def start(self, place: Place) -> None:
        if place.id not in self.running:
            self.running[place.id] = self._tasks.start(
                f"{self._doing} of channel {place.id}", self._persist(place.id)
            )

    def cancel(self, places: Collection[Place]) -> None:
        for place in places:
            if task := self.running.pop(place.id, None):
                task.cancel()

    async def _persist(self, place_id: int) -> None:
        try:
            while await self.attempts.make(place_id, self._work) is Outcome.FAILED:  # noqa: ASYNC110
                await asyncio.sleep(self.attempts.retry_seconds(place_id))
        finally:
            if self.running.get(place_id) is asyncio.current_task():
                del self.running[place_id]


class Fetcher:
    def __init__(self, services: Services, reader: Reader) -> None:
        self._guilds, self._places, self._reader = services.guilds, services.learner.places, reader
        self._expiry = services.expiry
        self._catch_ups = _Jobs("Catch-up", services, reader.held, self._catch_up)
        self._histories = _Jobs("History", services, reader.held, self._read_history)
        self._places.on_miss = self.catch_up

    def stop(self, places: Collection[Place]) -> None:
        self._catch_ups.cancel(places)
        self._histories.cancel(places)

    def catch_up(self, place: Place) -> None:
        self._catch_ups.start(place)

    def read_history(self, place: Place) -> None:
        """Go on from `place.history_before`, if that is unfinished."""
        if place.history_before:
            self._histories.start(place)

    def is_failing_to_catch_up(self, places: Collection[Place]) -> bool:
        return any(self._catch_ups.attempts.is_failing(place.id) for place in places)

    def history_progress(self, places: Collection[Place]) -> tuple[Progress, int]:
        """How the reading of their past stands, and how many messages have been read."""
        read = sum(place.history_read for place in places)
        unfinished = [place.id for place in places if place.history_before]
        if not unfinished:
            return "done" if read else "never", read
        running = [place_id for place_id in unfinished if place_id in self._histories.running]
        if not running:
            return "paused", read
        return "retrying" if all(map(self._histories.attempts.is_failing, running)) else "running", read

    def _unexpired(self, place: Place, before: int) -> int:
        """0 where all that is left to read is past the server's age limit."""
        return before if before > self._expiry.cutoff(place.guild) else 0

    async def _catch_up(self, place: Place) -> None:
        """Read back to a page beyond the cursor, and only then let the cursor move."""
        places, reader = self._places, self._reader
        channel = await reader.channel_of(place, Urgency.CATCH_UP)
        if places.hearing(place) is Hearing.SHUT_OUT:
            page = await reader.read(place, channel, MAX_ID, Urgency.CATCH_UP)
            places.let_in(place, page.newest)
        while places.hearing(place) is not Hearing.IN_STEP:
            await reader.wait_for_room(place.guild)
            places.start_catching_up(place)
            newest, older_count, page = place.cursor, 0, Page()
            while self._unexpired(place, page.next_before) and older_count < reader.page_size:
                page = await reader.read(
                    place,
                    channel,
                    page.next_before,
                    Urgency.CATCH_UP,
                    learn_after=place.cursor,
                    following=page.messages,
                )
                newest = max(newest, page.newest)
                older_count += sum(message.id <= place.cursor for message in page.messages)
            places.finish_catching_up(place, newest)

    async def _read_history(self, place: Place) -> None:
        if not place.history_before:
            return
        channel = await self._reader.channel_of(place, Urgency.HISTORY)
        page = Page()
        while place.history_before:
            if not self._guilds.is_learning(place, is_hidden=access.is_hidden(channel)):
                return  # it goes on when an admin asks again
            page = await self._reader.read(
                place, channel, place.history_before, Urgency.HISTORY, learn_after=0, following=page.messages
            )
            self._places.note_history(place, len(page.messages), self._unexpired(place, page.next_before))
            self._histories.attempts.note_progress(place.id)
        progress, read = self.history_progress(self._places.feeding(place.guild, place.channel))
        if progress == "done":
            log.info("Finished the history of channel %d: %d messages read.", place.channel, read)
