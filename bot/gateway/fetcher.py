"""Catches up on what the bot missed, and learns channels' pasts, in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal

import discord

from bot.gateway import access
from bot.gateway.pacer import Pacer, Urgency
from bot.gateway.pages import PAGE, Pages, Unreadable, wait_for_room
from bot.message import MAX_ID
from bot.services.hosting.runtime import Services
from bot.store.database import StoreError
from bot.store.records import Place

log = logging.getLogger(__name__)

Job = Literal["check", "catch-up", "history"]
_UNKNOWN_CHANNEL = 10003
_CHECK_WAIT_SECONDS = 10
_MOST_CHECKED_FOR_A_REPLY = 20
FIRST_RETRY_SECONDS = 1.0
_LONGEST_RETRY_SECONDS = 60


class Fetcher:
    def __init__(self, client: discord.Client, services: Services) -> None:
        self.pacer = Pacer(services.settings)
        self._client, self._services, self._learner = client, services, services.learner
        self._jobs: dict[tuple[Job, int], asyncio.Task[None]] = {}
        # By model: the places whose last messages may have been deleted or edited unheard.
        self._unchecked: dict[int, set[int]] = {}
        self._losses = 0
        self._one_idle_check = asyncio.Lock()
        self._learner.on_gap = self.catch_up
        self.lose_step(list(self._learner.places.values()))

    def lose_step(self, places: list[Place]) -> None:
        """Events may have been lost here. Nothing fetched so far vouches for the time since."""
        self._losses += 1
        for place in places:
            self._unchecked.setdefault(place.channel, set()).add(place.id)
        lost = {place.id for place in places}
        self._learner.in_step -= lost
        for key in [key for key in self._jobs if key[1] in lost]:
            self._jobs.pop(key).cancel()

    def catch_up(self, place: Place) -> None:
        self._start("catch-up", place, self._catch_up)

    def read_history(self, place: Place) -> None:
        """Go on from `place.history_before`."""
        self._start("history", place, self._read_history)

    async def before_reply(self, channel: int) -> None:
        """See to it that no reply uses what was deleted or edited while the bot was away."""
        if channel not in self._unchecked or self._services.journal.problem:
            return
        losses = self._losses
        places = sorted(
            self._still_unchecked(channel), key=lambda place: (place.id != channel, -place.cursor)
        )
        checks = [self._start_check(place, Urgency.REPLY) for place in places[:_MOST_CHECKED_FOR_A_REPLY]]
        if checks:
            await asyncio.wait(checks, timeout=_CHECK_WAIT_SECONDS)
        # Older threads, and any check that Discord keeps failing, go on in the background.
        for place in places[_MOST_CHECKED_FOR_A_REPLY:]:
            self._start_check(place, Urgency.CATCH_UP)
        if losses == self._losses:  # otherwise the checks may have been cancelled, or be out of date
            self._unchecked.pop(channel, None)

    async def check_when_idle(self, places: list[Place]) -> None:
        """Deleted words must leave the disk even where nobody asks for a reply."""
        async with self._one_idle_check:
            for place in places:
                if place.id in self._unchecked.get(place.channel, ()):
                    await self.pacer.turn(Urgency.IDLE)
                    await asyncio.wait(
                        [self._start_check(place, Urgency.CATCH_UP)], timeout=_CHECK_WAIT_SECONDS
                    )

    def _still_unchecked(self, channel: int) -> list[Place]:
        return list(filter(None, map(self._learner.places.get, self._unchecked[channel])))

    def _start_check(self, place: Place, urgency: Urgency) -> asyncio.Task[None]:
        return self._start("check", place, partial(self._check, urgency))

    def _start(self, job: Job, place: Place, work: Callable[[Place], Awaitable[None]]) -> asyncio.Task[None]:
        key = job, place.id
        if key not in self._jobs or self._jobs[key].done():
            task = self._jobs[key] = self._services.tasks.start(
                f"The {job} of channel {place.id}", self._persist(place, work)
            )
            task.add_done_callback(lambda _: self._jobs.get(key) is task and self._jobs.pop(key))
        return self._jobs[key]

    async def _persist(self, place: Place, work: Callable[[Place], Awaitable[None]]) -> None:
        """Retry through outages. Lost access ends the work and erases nothing."""
        delay = FIRST_RETRY_SECONDS
        while (current := self._learner.places.get(place.id)) and not current.is_left:
            try:
                return await work(current)
            except Unreadable:
                if self._learner.places.get(place.id) is current:
                    return None
            except (discord.NotFound, discord.Forbidden) as error:
                if error.code == _UNKNOWN_CHANNEL:
                    self._learner.remove_place(place.guild, place.id)
                return None
            except (*access.NETWORK_ERRORS, StoreError) as error:
                log.warning("Cannot fetch channel %d just now, and will try again: %s", place.id, error)
                await asyncio.sleep(delay)
                delay = min(2 * delay, _LONGEST_RETRY_SECONDS)
        return None

    async def _channel(self, place: Place, urgency: Urgency) -> access.Channel:
        guild = self._client.get_guild(place.guild)
        if guild is None or guild.unavailable:
            raise Unreadable
        if cached := guild.get_channel_or_thread(place.id):
            return cached
        parent = guild.get_channel(place.parent)
        if parent and not access.own_permissions(parent).view_channel:
            raise Unreadable
        await self.pacer.turn(urgency)  # archived, hidden or deleted: only asking tells
        return await guild.fetch_channel(place.id)

    async def _check(self, urgency: Urgency, place: Place) -> None:
        pages = Pages(self._services, self.pacer, await self._channel(place, urgency), place)
        ids = await pages.read(urgency, learn_after=MAX_ID if place.is_shut_out else place.cursor)
        if place.is_shut_out:  # learning goes on from here
            place.cursor, place.is_shut_out = max([place.cursor, *ids]), False
            self._learner.save(place)
        self._unchecked.get(place.channel, set()).discard(place.id)

    async def _catch_up(self, place: Place) -> None:
        """Read back to a page beyond the cursor, and only then let the cursor move."""
        learner = self._learner
        if place.is_shut_out:
            await self._check(Urgency.CATCH_UP, place)
        channel = await self._channel(place, Urgency.CATCH_UP)
        while place.id not in learner.in_step:
            await wait_for_room(self._services)
            learner.missed.discard(place.id)
            pages = Pages(self._services, self.pacer, channel, place)
            newest, older_count = place.cursor, 0
            while not pages.is_finished and older_count < PAGE:
                ids = await pages.read(Urgency.CATCH_UP, learn_after=place.cursor)
                newest = max([newest, *ids])
                older_count += sum(message_id <= place.cursor for message_id in ids)
            learner.advance(place, newest)
            self._unchecked.get(place.channel, set()).discard(place.id)
            if place.id not in learner.missed:
                learner.in_step.add(place.id)

    async def _read_history(self, place: Place) -> None:
        if not place.history_before:
            return
        channel = await self._channel(place, Urgency.HISTORY)
        pages = Pages(self._services, self.pacer, channel, place, place.history_before)
        while place.history_before:
            if not self._services.guilds.is_learning(place, is_hidden=access.is_hidden(channel)):
                return  # it goes on when an admin asks again
            ids = await pages.read(Urgency.HISTORY, learn_after=0, is_history=True)
            place.history_read += len(ids)
            place.history_before = 0 if pages.is_finished else pages.before
            self._learner.save(place)
