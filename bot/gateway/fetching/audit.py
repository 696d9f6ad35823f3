"""After a gap, compares all that is held with Discord, so that what was deleted unheard leaves the disk."""

import asyncio
import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from time import monotonic
from typing import Literal, NamedTuple

from bot.gateway.clock import DiscordClock, seconds_between, unix_seconds
from bot.gateway.fetching.attempts import Attempts, Outcome
from bot.gateway.fetching.pages import Reader
from bot.gateway.pacer import Urgency
from bot.message import MAX_ID
from bot.services.forgetting.reconciling import FileIds
from bot.services.hosting.runtime import Services
from bot.services.tasks import log_failure
from bot.store.records import Place

_REST_SECONDS = 24 * 3600  # between two audits of a place, however often the bot restarts
_PAGES_A_TURN = 20
_BEFORE_EVERY_MESSAGE = 1
_TAKING_TURN = math.inf


class AuditProgress(NamedTuple):
    state: Literal["done", "running", "retrying", "resting", "unreadable"]
    read: int = 0  # messages, so far
    resumes_at: int = 0  # Unix time


class Audit:
    """Takes the places in rotation: each one's newest page first, then the rest from new to old."""

    def __init__(self, services: Services, reader: Reader, clock: DiscordClock) -> None:
        self._places, self._timings = services.learner.places, services.timings
        self._reader, self._clock = reader, clock
        self._attempts = Attempts("The audit", services, reader.held)
        self._due: dict[int, float] = {}  # when each place that is owed an audit gets its next turn
        self._resting: set[int] = set()
        self._top_unread: set[int] = set()
        self._is_wanted = asyncio.Event()
        reader.held.on_new_file = lambda guild, model: self.owe(self._places.feeding(guild, model))

    @property
    def is_idle(self) -> bool:
        return self._due.keys() <= self._resting

    def owe(self, places: Iterable[Place]) -> None:
        for place in places:
            self._due[place.id] = monotonic() + self._timings.audit_delay_seconds
            self._resting.discard(place.id)
            self._top_unread.add(place.id)
        self._is_wanted.set()

    def progress(self, places: Collection[Place]) -> AuditProgress:
        owed = [place for place in places if place.id in self._due]
        active = [place for place in owed if place.id not in self._resting]
        if active:
            is_failing = all(self._attempts.is_failing(place.id) for place in active)
            count = sum(place.audit_read for place in places if place.audit_before)
            return AuditProgress("retrying" if is_failing else "running", count)
        if owed:
            rested = min(place.audited_at for place in owed)
            return AuditProgress("resting", resumes_at=int(unix_seconds(rested)) + _REST_SECONDS)
        return AuditProgress("done" if all(map(self._places.is_readable, places)) else "unreadable")

    async def run(self) -> None:
        while True:
            self._is_wanted.clear()
            now = monotonic()
            due = [place_id for place_id, at in self._due.items() if at <= now]
            for place_id in due:
                await self._give_turn(place_id)
            if due:
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._due.values()) - now if self._due else None):
                    await self._is_wanted.wait()

    async def _give_turn(self, place_id: int) -> None:
        self._resting.discard(place_id)
        self._due[place_id] = _TAKING_TURN
        try:
            if await self._attempts.make(place_id, self._take_turn) is Outcome.FAILED:
                self._due[place_id] = monotonic() + self._attempts.retry_seconds(place_id)
        except Exception as error:  # one place must not end every other's audit
            log_failure(f"The audit of channel {place_id}", error)
        if self._due[place_id] == _TAKING_TURN:
            del self._due[place_id]

    async def _take_turn(self, place: Place) -> None:
        file = await self._reader.held.in_file(place.guild, place.channel)
        if place.id in self._top_unread:
            await self._read_top(place, file)
        elif not self._rest_seconds(place):
            await self._read_on(place, file)
        if not await self._newest_uncompared(place, file, MAX_ID):
            if place.audit_before:
                self._places.finish_audit(place, self._clock.now())
        elif self._due[place.id] == _TAKING_TURN:  # unless another gap has come meanwhile
            rest_seconds = self._rest_seconds(place)
            self._due[place.id] = monotonic() + rest_seconds
            if rest_seconds:
                self._resting.add(place.id)

    def _rest_seconds(self, place: Place) -> float:
        if place.audit_before or not place.audited_at:
            return 0
        return max(0, _REST_SECONDS - seconds_between(place.audited_at, self._clock.now()))

    async def _read_top(self, place: Place, file: FileIds) -> None:
        """Recent messages are the likeliest to have been deleted, so these are read after every gap."""
        newest = await self._reader.held.newest_below(place, file, self._places.live_from(place))
        if newest and self._places.compared(place, place.channel).start_around(newest) is None:
            channel = await self._reader.channel_of(place, Urgency.IDLE)
            await self._reader.read(place, channel, newest + 1, Urgency.IDLE)
        self._top_unread.discard(place.id)

    async def _read_on(self, place: Place, file: FileIds) -> None:
        channel = None
        for _ in range(_PAGES_A_TURN):
            newest = await self._newest_uncompared(place, file, place.audit_before or MAX_ID)
            if not newest:
                if place.audit_before:
                    self._places.finish_audit(place, self._clock.now())
                return
            channel = channel or await self._reader.channel_of(place, Urgency.IDLE)
            page = await self._reader.read(place, channel, newest + 1, Urgency.IDLE)
            self._places.note_audit(place, len(page.messages), max(page.next_before, _BEFORE_EVERY_MESSAGE))
            self._attempts.note_progress(place.id)

    async def _newest_uncompared(self, place: Place, file: FileIds, below: int) -> int:
        """Only held messages count, so an audit costs what is held and not what the channel has."""
        while newest := await self._reader.held.newest_below(place, file, below):
            start = self._places.compared(place, place.channel).start_around(newest)
            if start is None:
                break
            below = start
        return newest
