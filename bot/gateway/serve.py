"""Runs the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress

import discord

from bot.errors import BabbleError
from bot.gateway import access, checkup
from bot.gateway.client import BabbleClient
from bot.processes import stop_signals
from bot.services.hosting.heap import share_one_heap
from bot.services.hosting.runtime import running_services
from bot.settings import Settings
from bot.timings import Timings

log = logging.getLogger(__name__)

_BAD_TOKEN_CLOSE = 4004
# A reply gives up the interpreter at many NumPy calls, and waits this long for it beside a thread that is tokenizing.
_SWITCH_SECONDS = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 700  # in place of the short commands' threshold, under which garbage piles up


async def serve(settings: Settings, timings: Timings | None = None) -> None:
    token = checkup.token_of(settings)
    stopping = _stop_request()
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    gc.freeze()  # or every full collection would pause replies to look through all that was imported
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    share_one_heap()
    _allow_many_open_files()
    sys.setswitchinterval(_SWITCH_SECONDS)

    async with AsyncExitStack() as stack:
        services = await stack.enter_async_context(running_services(settings, timings))
        client = await stack.enter_async_context(BabbleClient(services))
        client.on_replied = services.activity.on_replied
        if settings.metrics_port:
            from bot.gateway.monitoring import monitoring

            await stack.enter_async_context(monitoring(client, settings.metrics_host, settings.metrics_port))
        connection, stop = asyncio.create_task(_connect(client, token)), asyncio.create_task(stopping.wait())
        stack.callback(connection.cancel)
        stack.callback(stop.cancel)
        await asyncio.wait([connection, stop], return_when=asyncio.FIRST_COMPLETED)
        if connection.done():
            connection.result()
        log.info("Stopping.")
    log.info("Stopped.")


def _allow_many_open_files() -> None:
    """Each mapped file is an open one, and the usual soft limit of 1,024 is too few for a large cache."""
    if sys.platform != "win32":
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError):  # macOS refuses its own "unlimited"
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _stop_request() -> asyncio.Event:
    """Set by Ctrl-C or SIGTERM. More of them are ignored, so that none cuts the last save short."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(*_: object) -> None:
        for number in stop_signals():
            signal.signal(number, signal.SIG_IGN)
        if not loop.is_closed():
            loop.call_soon_threadsafe(stopping.set)

    for number in stop_signals():  # `loop.add_signal_handler` is missing on Windows
        signal.signal(number, on_signal)
    return stopping


async def _connect(client: BabbleClient, token: str) -> None:
    try:
        await client.login(token)
        # The gateway would refuse too, but a restart loop would use up the day's connections, and the token.
        if client.application and not checkup.has_content_intent(client.application):
            raise BabbleError(checkup.NO_INTENT)
        await client.connect()
    except discord.LoginFailure:
        raise BabbleError(checkup.BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise BabbleError(checkup.NO_INTENT) from None
    except discord.ConnectionClosed as error:
        if error.code == _BAD_TOKEN_CLOSE:
            raise BabbleError(checkup.BAD_TOKEN) from None
        raise BabbleError(
            f"Discord closed the connection with code {error.code}. Check the shard settings."
        ) from None
    except access.NETWORK_ERRORS as error:
        raise BabbleError(checkup.UNREACHABLE.format(error=error)) from None
