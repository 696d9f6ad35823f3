"""The stand-in itself: it listens on loopback and is the one object that a test drives."""

import asyncio
import contextlib
import re
import time
from dataclasses import dataclass, field
from email.utils import format_datetime

from aiohttp import web

from tests.loopback import commands, flood, wire
from tests.loopback.actions import Actions
from tests.loopback.answers import Answers, buttons_of, menus_of
from tests.loopback.gateway import Gateway
from tests.loopback.ids import time_of
from tests.loopback.interactions import Interaction
from tests.loopback.rest import Rest
from tests.loopback.waiting import TIMEOUT, eventually
from tests.loopback.world import World

API = "/api/v10"


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: object = field(repr=False)
    at: float = field(default_factory=time.perf_counter, repr=False)
    status: int | None = None
    error: str | None = None

    def matches(self, pattern):
        return re.search(pattern, f"{self.method} {self.path}")


@dataclass(eq=False, repr=False, kw_only=True)
class Discord(Actions):
    """Use as `async with Discord() as discord`. Every setting may be changed while it runs."""

    token: str = "loopback-bot-token"
    refuse_token: bool = False
    content_intent: bool = True
    shards: int = 1
    ack_deadline: float = 3.0
    file_limit: int = 10 << 20
    heartbeat_ms: int = 41_250
    rest_delay: float = 0.0

    def __post_init__(self):
        self.world = World()
        self.bot = self.world.bot
        self.gateway = Gateway(self)
        self.commands = {}
        self.interactions = {}
        self.posts = Answers()
        self.requests = []
        self._failures = []
        self._held, self._is_released = "", asyncio.Event()
        self._faults = []

    async def __aenter__(self):
        app = web.Application(client_max_size=1 << 28)
        app.router.add_get("/gateway", self.gateway.serve)
        for method, path, handler in [*Rest(self).routes(), ("*", "/{rest:.*}", self._unknown_route)]:
            app.router.add_route(method, API + path, self._endpoint(handler))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.gateway_url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *exception):
        self.release()
        self.gateway.abort()
        await self._runner.cleanup()
        if self._faults:
            raise self._faults[0]

    def accepts(self, token):
        return token == self.token and not self.refuse_token

    async def connected(self, sessions=1, *, within=TIMEOUT):
        """Wait until this many shards have identified and read their servers."""
        await eventually(
            lambda: len(self.gateway.sessions) >= sessions, within, f"{sessions} gateway session(s)"
        )
        await self.delivered(within=within)

    async def delivered(self, *, within=TIMEOUT):
        """Wait until the bots have parsed every event so far. Their handlers may still be running."""
        async with asyncio.timeout(within):
            for session in list(self.gateway.sessions):
                await session.delivered()

    def drop_session(self, shard=None, code=4000):
        """Close connections. Resuming is refused, so events are lost until the bot identifies again."""
        self.gateway.drop(shard, code)

    @contextlib.asynccontextmanager
    async def disconnected(self):
        """Keep the bots off the gateway for the block, then wait for their new sessions."""
        sessions = len(self.gateway.sessions)
        self.gateway.admitting.clear()
        self.drop_session()
        try:
            yield
        finally:
            self.gateway.admitting.set()
        await self.connected(sessions)

    def prepare_flood(self, lines):
        return flood.prepare(self.world, lines)

    async def flood(self, prepared, *, rate=None, store=True):
        """Send prepared messages at `rate` a second, or as fast as they are read. Returns how many."""
        return await flood.send(self.world, self.gateway, prepared, rate, store)

    async def command(
        self,
        path,
        channel,
        user,
        /,
        *,
        permissions=None,
        app_permissions=None,
        locale="en-US",
        wait=True,
        **options,
    ):
        """Run a slash command. Declared permissions are not enforced, since servers can override them."""
        await eventually(lambda: self.commands, what="the bot to register its commands")
        data = commands.invocation(self.commands, path, options, channel.server, user)
        return await self._interact(channel, user, None, data, wait, permissions, app_permissions, locale)

    async def click(
        self, answer, label, user, *, permissions=None, app_permissions=None, locale="en-US", wait=True
    ):
        """Press a button that an answer showed, even if the message has lost it since."""
        message = getattr(answer, "message", answer)
        buttons = buttons_of(answer)
        if label not in buttons or buttons[label].get("disabled"):
            raise ValueError(f"No enabled button {label!r} among {list(buttons)}")
        data = {"component_type": 2, "custom_id": buttons[label]["custom_id"]}
        # discord.py starts to listen for a click only after it has read our reply to its message.
        await asyncio.sleep(0.05)
        return await self._interact(
            message.channel, user, message, data, wait, permissions, app_permissions, locale
        )

    async def choose(self, answer, option, labels, user):
        """In the menu that offers the label `option`, select exactly these labels."""
        menus = [{each["label"]: each["value"] for each in menu["options"]} for menu in menus_of(answer)]
        ((menu, values),) = [pair for pair in zip(menus_of(answer), menus, strict=True) if option in pair[1]]
        if not menu.get("min_values", 1) <= len(labels) <= menu.get("max_values", 1):
            raise ValueError(f"That menu does not take {len(labels)} choices")
        data = {
            "component_type": 3,
            "custom_id": menu["custom_id"],
            "values": [values[each] for each in labels],
        }
        await asyncio.sleep(0.05)  # as for a click
        return await self._interact(answer.channel, user, answer.message, data, True, None, None, "en-US")

    async def _interact(self, channel, user, clicked, data, wait, *details):
        server = channel.server
        await eventually(lambda: self.gateway.sessions_of(server), what=f"a bot to serve {server}")
        if server:
            server.members.setdefault(user, [])
        interaction = Interaction(self, channel, user, clicked)
        self.interactions[interaction.token] = interaction
        self.send_event("INTERACTION_CREATE", interaction.event(data, *details), server)
        if wait:
            await interaction.acknowledged()
        return interaction

    def requested(self, pattern):
        """The logged requests whose "METHOD /path" matches a regular expression."""
        return [request for request in self.requests if request.matches(pattern)]

    @property
    def refused(self):
        return [request for request in self.requests if request.error]

    def fail_next(self, pattern, status=503, code=0, *, times=1):
        self._failures += [(pattern, wire.ApiError(status, code, "Planned failure")) for _ in range(times)]

    def hold(self, pattern):
        """Such requests get no answer until `release`."""
        self._held = pattern
        self._is_released.clear()

    def release(self):
        self._is_released.set()

    def stop_failing(self):
        self._failures.clear()

    def _endpoint(self, handler):
        async def respond(request):
            request[wire.BODY], request[wire.FILES] = await wire.read(request)
            entry = Request(
                request.method, request.path.removeprefix(API), dict(request.query), request[wire.BODY]
            )
            self.requests.append(entry)
            try:
                await self._admit(request, entry)
                response = wire.reply(handler(request))
            except wire.ApiError as error:
                entry.error, response = error.message, error.response()
            except Exception as fault:
                # A gap in the stand-in must fail the test, even if the bot copes with the error.
                self._faults.append(fault)
                entry.error, response = repr(fault), wire.ApiError(501, 0, repr(fault)).response()
            entry.status = response.status
            response.headers["Date"] = format_datetime(time_of(self.world.next_id()), usegmt=True)
            return response

        return respond

    async def _admit(self, request, entry):
        # An interaction's own token stands in for the bot's.
        if "token" not in request.match_info:
            if not self.accepts(request.headers.get("Authorization", "").removeprefix("Bot ")):
                raise wire.ApiError(401, 0, "401: Unauthorized")
            if self.rest_delay:
                await asyncio.sleep(self.rest_delay)
        if self._held and entry.matches(self._held):
            await self._is_released.wait()
        for index, (pattern, error) in enumerate(self._failures):
            if entry.matches(pattern):
                del self._failures[index]
                raise error

    def _unknown_route(self, request):
        raise NotImplementedError(f"The loopback server has no route {request.method} {request.path}")
