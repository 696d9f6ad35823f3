"""Many messages at little cost to the sender, so that a load test measures the bot."""

import asyncio
import itertools
import json
import time

from tests.loopback import payloads
from tests.loopback.permissions import can_see
from tests.loopback.world import Message

BURST = 100


def prepare(world, lines):
    """Serialise (channel, author, text) triples, all but the id, which must date from the sending."""
    prepared = []
    for channel, author, text in lines:
        channel.server.members.setdefault(author, [])
        data = payloads.message_event(Message(world.next_id(), channel, author, text))
        del data["id"]
        prepared.append((channel, author, text, json.dumps(data, separators=(",", ":"))[1:]))
    return prepared


async def send(world, gateway, prepared, rate, store):
    # Bursts of a hundredth of a second keep a paced flood smooth.
    size = max(1, min(BURST, int(rate / 100))) if rate else BURST
    remaining, sent, start = iter(prepared), 0, time.perf_counter()
    while burst := list(itertools.islice(remaining, size)):
        for channel, author, text, rest in burst:
            id = world.next_id()
            if store:
                channel.store(Message(id, channel, author, text))
            if can_see(channel, world.bot):
                for session in gateway.sessions_of(channel.server):
                    session.send("MESSAGE_CREATE", f'{{"id":"{id}",{rest}')
        sent += len(burst)
        for session in list(gateway.sessions):
            await session.outbox.join()
        await asyncio.sleep(max(0, start + sent / rate - time.perf_counter()) if rate else 0)
    return sent
