"""The gateway: sessions, shards and the delivery of events."""

import asyncio
import contextlib
import json
from collections import deque
from functools import partial
from typing import NamedTuple

from aiohttp import WSMsgType, web
from discord import Intents

from tests.loopback import payloads
from tests.loopback.ids import shard_of

HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 1, 2, 6, 9, 10, 11
_ROUND_TRIP_SECONDS = 0.05


class Event(NamedTuple):
    name: str
    data: dict
    server: object


class Session:
    """One connection. Events wait in an outbox, so that changing the world needs no `await`."""

    def __init__(self, socket):
        self.socket = socket
        self.intents = Intents.none()
        self.shard = (0, 1)
        self.outbox = asyncio.Queue()
        self.pings = deque()
        self.ended = False
        self._sequence = 0

    def serves(self, server):
        shard, count = self.shard
        return shard == (shard_of(server.id, count) if server else 0)

    def send(self, name, serialised):
        self._sequence += 1
        frame = f'{{"op":0,"t":"{name}","s":{self._sequence},"d":{serialised}}}'
        self.outbox.put_nowait((self.socket.send_str, frame))

    def close(self, code):
        # Only the frame. `socket.close` would hang up before the client's echo, which then loses the code.
        self.outbox.put_nowait((partial(self.socket.send_frame, opcode=WSMsgType.CLOSE), code.to_bytes(2)))

    async def delivered(self):
        # A client answers a ping only once it has read every frame before it.
        if not self.ended:
            self.pings.append(pong := asyncio.Event())
            self.outbox.put_nowait((self.socket.ping, b""))
            await pong.wait()

    async def write(self):
        while True:
            send, frame = await self.outbox.get()
            with contextlib.suppress(ConnectionError):
                await send(frame)
            self.outbox.task_done()

    def end(self):
        """Release everyone who waits on this connection."""
        self.ended = True
        while not self.outbox.empty():
            self.outbox.get_nowait()
            self.outbox.task_done()
        for pong in self.pings:
            pong.set()


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self._world = discord.world
        self._transports = set()
        self.sessions = []
        self.identifies = []
        self.resumes = 0
        self.events = deque(maxlen=1000)
        self.admitting = asyncio.Event()
        self.admitting.set()

    def sessions_of(self, server):
        if server and (not server.joined_at or server.unavailable):
            return []
        return [session for session in self.sessions if session.serves(server)]

    def dispatch(self, name, data, server):
        self.events.append(Event(name, data, server))
        for session in self.sessions_of(server):
            shown = data
            if server and name.startswith("MESSAGE_"):
                if not session.intents.guild_messages:
                    continue
                if "author" in data and not session.intents.message_content:
                    shown = payloads.without_content(data, self._world.bot)
            session.send(name, json.dumps(shown))

    def drop(self, shard=None, code=4000):
        for session in [each for each in self.sessions if shard in (None, each.shard[0])]:
            self.sessions.remove(session)
            session.close(code)

    def abort(self):
        self.admitting.set()
        for transport in self._transports:
            transport.abort()

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False, autoping=False)
        await socket.prepare(request)
        session, transport = Session(socket), request.transport
        self._transports.add(transport)
        writer = asyncio.create_task(session.write())
        try:
            with contextlib.suppress(ConnectionError):
                await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": self._discord.heartbeat_ms}})
                async for frame in socket:
                    if frame.type is WSMsgType.TEXT:
                        await self._receive(session, frame.json())
                    elif frame.type is WSMsgType.PONG and session.pings:
                        session.pings.popleft().set()
        finally:
            if session in self.sessions:
                self.sessions.remove(session)
            self._transports.discard(transport)
            session.end()
            try:
                await session.outbox.join()
            finally:
                writer.cancel()
        return socket

    async def _receive(self, session, frame):
        if frame["op"] == HEARTBEAT:
            # discord.py notes the time only after sending, so an instant answer would look a whole beat late.
            await asyncio.sleep(_ROUND_TRIP_SECONDS)
            await session.socket.send_json({"op": HEARTBEAT_ACK})
        elif frame["op"] == RESUME:
            self.resumes += 1
            await session.socket.send_json({"op": INVALID_SESSION, "d": False})
        elif frame["op"] == IDENTIFY:
            await self.admitting.wait()
            self._identify(session, frame["d"])

    def _identify(self, session, data):
        session.intents = Intents(data["intents"])
        session.shard = tuple(data.get("shard", (0, 1)))
        self.identifies.append(session)
        intents = session.intents
        if not self._discord.accepts(data["token"]):
            session.close(4004)
        elif (
            intents.members
            or intents.presences
            or (intents.message_content and not self._discord.content_intent)
        ):
            session.close(4014)
        else:
            self.sessions.append(session)
            self._send_ready(session)

    def _send_ready(self, session):
        bot = self._world.bot
        servers = [server for server in self._world.joined_servers() if session.serves(server)]
        ready = {
            "v": 10,
            "user": payloads.user(bot),
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": f"session-{len(self.identifies)}",
            "resume_gateway_url": self._discord.gateway_url,
            "shard": session.shard,
            "application": payloads.application(self._world, self._discord.content_intent),
        }
        session.send("READY", json.dumps(ready))
        for server in servers:
            if not server.unavailable:
                session.send(
                    "GUILD_CREATE", json.dumps(payloads.server_create(server, bot) | {"unavailable": False})
                )
