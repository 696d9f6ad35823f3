"""Runs the real bot in the test's own event loop, against the loopback Discord."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from bot.gateway.client import BabbleClient
from bot.services.hosting.runtime import running_services
from bot.store.changes import USUAL_WEIGHT
from bot.timings import Rate, Timings
from tests.loopback import eventually, pointed_at

UNLIMITED = Rate(1_000_000, 1)
NEVER = 3600  # seconds
SMALL_INDEX = 8 * USUAL_WEIGHT


def worker_thread():
    """It starts far sooner than the real worker's process."""
    return ThreadPoolExecutor(1)


def quick_timings():
    """Tests are quicker than people, and their machine may be too busy to meet a deadline."""
    return Timings(
        request_seconds=0.001,
        first_retry_seconds=0.02,
        register_retry_seconds=0.02,
        first_hurried_seconds=0.02,
        busy_seconds=0.1,
        check_seconds=30,
        commands=UNLIMITED,
        heavy_commands=UNLIMITED,
        chime_tries=UNLIMITED,
        replies_to_a_member=Timings().replies_to_a_member._replace(seconds=600),
        replies_in_a_channel=Timings().replies_in_a_channel._replace(seconds=600),
    )


@asynccontextmanager
async def running_bot(discord, settings, timings=None, start_worker=None):
    with pointed_at(discord.port):
        async with (
            running_services(settings, timings or quick_timings(), start_worker) as services,
            BabbleClient(services) as client,
        ):
            connection = asyncio.create_task(client.start(discord.token))
            try:
                await eventually(lambda: connection.done() or (client.is_ready() and discord.commands))
                if connection.done():
                    connection.result()
                yield client
            finally:
                connection.cancel()


async def settled(discord, client):
    """Wait until every event sent so far has been handled and stored."""
    await discord.delivered(within=60)
    await asyncio.sleep(0)
    await client.services.write_queue.saved()


async def learned(discord, client, channel):
    """The sorted texts that a reply in `channel` could draw on just now."""
    await settled(discord, client)
    opened = await client.services.model_cache.open(channel.server.id, channel.id)
    return sorted(message.content for message in opened.current().messages())


async def babble(discord, channel, user, **options):
    return await (await discord.command("babble", channel, user, **options)).answer()
