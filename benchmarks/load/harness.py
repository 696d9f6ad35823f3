"""What the load measures share: the bot as a process on the loopback Discord, and ways to watch it."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import aiohttp
import click
import psutil
from prometheus_client.parser import text_string_to_metric_families

from bot.settings import Settings
from bot.store import changes
from bot.store.reading import Store
from bot.store.records import GuildSettings, Place
from bot.store.writing import apply_changes
from tests.loopback import BotProcess, Discord

PATIENCE_SECONDS = 600
AUTHORS = 200

corpus_argument = click.argument("corpus", type=click.Path(exists=True, resolve_path=True, path_type=Path))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="babble-load-") as name:
        yield Path(name)


def settings_in(folder: Path) -> Settings:
    """Those of a bot that runs in `folder`."""
    return Settings(data_dir=str(folder / "data"), models_dir=str(folder / "models"))


def add_channels(discord: Discord, servers: int, channels_each: int) -> list:
    names = [f"channel-{number}" for number in range(channels_each)]
    made = [discord.add_server(f"server-{number}", channels=names) for number in range(servers)]
    return [channel for server in made for channel in server.channels.values()]


def add_authors(discord: Discord) -> list:
    return [discord.add_user(f"member-{number}") for number in range(AUTHORS)]


def chatter(channels: Sequence, authors: Sequence, texts: Iterable[str], count: int) -> Iterator[tuple]:
    """`count` of (channel, author, text), each taken in turn."""
    return islice(zip(cycle(channels), cycle(authors), cycle(texts)), count)


def fill_store(discord: Discord, folder: Path, lines: Iterable[tuple]) -> None:
    """Store (channel, author, text) as if an earlier run of the bot had heard it."""
    places, remaining = {}, iter(lines)
    with closing(Store(settings_in(folder))) as store:
        while batch := list(islice(remaining, 20_000)):
            heard = []
            for channel, author, text in batch:
                place = places.setdefault(channel, Place(channel.id, channel.server.id, channel.id))
                place.cursor = channel.last_message_id = discord.world.next_id()
                heard.append(changes.Heard(place, place.cursor, author.id, text))
            apply_changes(store, heard)
        joined = GuildSettings(bot_id=discord.bot.id, is_greeted=True)
        servers = [changes.SaveSettings(server.id, joined) for server in discord.world.joined_servers()]
        apply_changes(store, [changes.SavePlaces(list(places.values())), *servers])


class Usage(NamedTuple):
    megabytes: float = 0
    open_files: int = 0


def usage_of(processes: Iterable[psutil.Process]) -> Usage:
    megabytes = open_files = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # the worker ends when idle
            megabytes += process.memory_info().rss / 1e6
            open_files += process.num_fds()
    return Usage(megabytes, open_files)


class Bot(BotProcess):
    """`babble run` with its metrics on."""

    def __init__(self, discord: Discord, folder: Path, *, env: dict | None = None, **options) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        super().__init__(discord, folder, env={"BABBLE_METRICS_PORT": self._port} | (env or {}), **options)
        self.start_seconds = 0.0

    async def start(self):
        started = perf_counter()
        await super().start()
        await self.logged("Ready as", within=PATIENCE_SECONDS)
        self.start_seconds = perf_counter() - started
        return self

    @property
    def usage(self) -> Usage:
        return usage_of([psutil.Process(self.pid)])

    @property
    def worker_usage(self) -> Usage:
        """With the small process that multiprocessing adds to clean up after the worker."""
        return usage_of(psutil.Process(self.pid).children())

    @property
    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.pid).cpu_times()[:2])

    @property
    def complaints(self) -> list[str]:
        return [line for line in self.log.splitlines() if "ERROR" in line or "WARNING" in line]

    async def metric(self, name: str) -> float:
        async with aiohttp.request("GET", f"http://127.0.0.1:{self._port}/metrics") as response:
            families = text_string_to_metric_families(await response.text())
        return next(sample.value for family in families for sample in family.samples if sample.name == name)

    async def learned(self) -> int:
        return int(await self.metric("babble_messages_learned_total"))

    async def has_learned(self, count: int) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while await self.learned() < count:  # noqa: ASYNC110 (another process does the counting)
                await asyncio.sleep(0.05)


@asynccontextmanager
async def stage() -> AsyncIterator[tuple[Discord, Path]]:
    """A loopback Discord, and a folder for a bot."""
    with scratch_folder() as folder:
        async with Discord() as discord:
            yield discord, folder


class Timing(NamedTuple):
    acknowledged: float
    answered: float


async def time_babble(discord: Discord, channel, member, prompt: str) -> Timing:
    """Raises if the bot misses Discord's three seconds, or answers with an error."""
    interaction = await discord.command("babble", channel, member, prompt=prompt)
    answer = await interaction.answer(within=PATIENCE_SECONDS)
    if answer.ephemeral:
        raise RuntimeError(f"The bot refused: {answer.content}")
    return Timing(interaction.ack_seconds, answer.seconds)


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * percent / 100))]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms"
