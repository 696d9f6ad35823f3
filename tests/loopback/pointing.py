"""Turns discord.py towards the loopback server."""

import asyncio
import contextlib

import yarl
from discord import Client
from discord.gateway import DiscordWebSocket
from discord.http import Route
from discord.state import ConnectionState

IDENTIFY_WAIT = 0.05
READY_WAIT = 0.1


@contextlib.contextmanager
def pointed_at(port):
    """Make and close clients inside this block: outside it they would reach the real Discord."""
    make_state = ConnectionState.__init__

    def make_hasty_state(self, **options):
        make_state(self, **{"guild_ready_timeout": READY_WAIT} | options)

    async def wait_briefly(self, shard_id, *, initial=False):
        await asyncio.sleep(0 if initial else IDENTIFY_WAIT)

    changes = [
        (Route, "BASE", f"http://127.0.0.1:{port}/api/v10"),
        (DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://127.0.0.1:{port}/gateway")),
        (Client, "before_identify_hook", wait_briefly),
        (ConnectionState, "__init__", make_hasty_state),
    ]
    with contextlib.ExitStack() as undo:
        for owner, name, value in changes:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield
