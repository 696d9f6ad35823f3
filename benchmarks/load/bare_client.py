"""The baseline of `throughput`: a discord.py client that only counts. `BotProcess` runs it."""

import os
import sys

import discord

from bot.gateway.access import INTENTS
from tests.loopback.pointing import pointed_at


class Counter(discord.AutoShardedClient):
    def __init__(self, expected: int) -> None:
        super().__init__(intents=INTENTS, max_messages=None)
        self._remaining = expected

    async def on_ready(self) -> None:
        print("Ready")

    async def on_message(self, _: discord.Message) -> None:
        self._remaining -= 1
        if not self._remaining:
            print("Received all")


if __name__ == "__main__":
    port, expected = map(int, sys.argv[1:])
    with pointed_at(port):
        Counter(expected).run(os.environ["DISCORD_TOKEN"], log_handler=None)
