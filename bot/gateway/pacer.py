"""The one queue through which all background requests to Discord go."""

import asyncio
from enum import IntEnum
from heapq import heappop, heappush
from itertools import count

from bot.settings import Settings

# A fifth of Discord's 50 requests a second, which all of a bot's hosts share.
REQUEST_SECONDS = 0.1
# More hosts than this each go slower, so that together they leave a fifth for replies.
_HOSTS_AT_FULL_PACE = 4


class Urgency(IntEnum):
    REPLY = 0  # a member is waiting
    CATCH_UP = 1
    HISTORY = 2
    IDLE = 3


class Pacer:
    """Spaces requests out, most urgent first. A slow one does not hold up the next."""

    def __init__(self, settings: Settings) -> None:
        hosts = (settings.shard_count or 1) / len(settings.shards) if settings.shards else 1
        self._slowdown = max(1, hosts / _HOSTS_AT_FULL_PACE)
        self._waiting: list[tuple[Urgency, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def seconds_apart(self) -> float:
        return REQUEST_SECONDS * self._slowdown

    async def turn(self, urgency: Urgency) -> None:
        granted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heappush(self._waiting, (urgency, next(self._arrivals), granted))
        if self._timer is None:
            self._grant_next()
        await granted

    def _grant_next(self) -> None:
        self._timer = None
        while self._waiting:
            granted = heappop(self._waiting)[2]
            if not granted.cancelled():
                granted.set_result(None)
                self._timer = asyncio.get_running_loop().call_later(self.seconds_apart, self._grant_next)
                return
