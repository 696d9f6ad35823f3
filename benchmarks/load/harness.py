"""What the load measures share: the bot as a process on the loopback Discord, and ways to watch it."""

import asyncio
import os
import re
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, nullcontext, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import NamedTuple

import aiohttp
import click
import psutil
from dotenv import dotenv_values
from prometheus_client.parser import text_string_to_metric_families

from bot.settings import Settings
from bot.store import changes
from bot.store.reading import Store
from bot.store.records import GuildSettings, Place
from bot.store.writing import apply_changes
from bot.text.commands import is_bot_command
from tests.loopback import BotProcess, Discord
from tests.loopback.process import ROOT
from tests.loopback.world import Message
from tests.postgres import SERVER_URL, fresh_database

PATIENCE_SECONDS = 600
PAUSE_SECONDS = 0.02
AUTHORS = 200

corpus_argument = click.argument("corpus", type=click.Path(exists=True, resolve_path=True, path_type=Path))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="babble-load-") as name:
        yield Path(name)


def settings_in(folder: Path) -> Settings:
    """Those of a bot that runs in `folder`."""
    url = dotenv_values(folder / ".env").get("BABBLE_DATABASE_URL") or ""
    return Settings(data_dir=str(folder / "data"), models_dir=str(folder / "models"), database_url=url)


def database_size(folder: Path) -> str:
    settings = settings_in(folder)
    with closing(Store(settings)) as store, store.reading() as connection:
        if store.is_sqlite:
            size = settings.sqlite_file.stat().st_size
        else:
            size = connection.exec_driver_sql("SELECT pg_database_size(current_database())").scalar()
    return f"{size / 1e6:,.0f} MB"


def add_channels(discord: Discord, servers: int, channels_each: int, *, history: bool = True) -> list:
    """Pass `history=False` where only the store will hold their past, or the bot takes it for deleted."""
    names = [f"channel-{number}" for number in range(channels_each)]
    made = [discord.add_server(f"server-{number}", channels=names) for number in range(servers)]
    for server in [] if history else made:
        for channel in server.channels.values():
            discord.overwrite(channel, discord.bot, deny="read_message_history", dispatch=False)
    return [channel for server in made for channel in server.channels.values()]


def add_authors(discord: Discord) -> list:
    return [discord.add_user(f"member-{number}") for number in range(AUTHORS)]


def learnable(texts: Iterable[str]) -> Iterator[str]:
    """Without those that the bot would skip, so that a measure knows how many to wait for."""
    return (text for text in texts if not is_bot_command(text))


def chatter(channels: Sequence, authors: Sequence, texts: Iterable[str], count: int) -> Iterator[tuple]:
    """`count` of (channel, author, text), each taken in turn."""
    endless = cycle(texts) if isinstance(texts, Sequence) else texts
    return islice(zip(cycle(channels), cycle(authors), endless, strict=False), count)


def fill_store(discord: Discord, folder: Path, lines: Iterable[tuple], *, in_discord: bool = False) -> None:
    """Store (channel, author, text) as if an earlier run of the bot had heard it, and perhaps let Discord keep it."""
    places, remaining = {}, iter(lines)
    with closing(Store(settings_in(folder))) as store:
        while batch := list(islice(remaining, 20_000)):
            heard = []
            for channel, author, text in batch:
                place = places.setdefault(channel, Place(channel.id, channel.server.id, channel.id))
                place.cursor = channel.last_message_id = discord.world.next_id()
                if in_discord:
                    channel.store(Message(place.cursor, channel, author, text))
                heard.append(changes.Heard(place, place.cursor, author.id, text))
            apply_changes(store, heard)
        joined = GuildSettings(bot_id=discord.bot.id, is_greeted=True)
        servers = [changes.SaveSettings(server.id, joined) for server in discord.world.joined_servers()]
        apply_changes(store, [changes.SavePlaces(list(places.values())), *servers])


class Usage(NamedTuple):
    megabytes: float = 0
    open_files: int = 0


def usage_of(pids: Iterable[int]) -> Usage:
    megabytes = open_files = 0
    for pid in pids:
        with suppress(psutil.NoSuchProcess):  # the worker ends when idle
            process = psutil.Process(pid)
            megabytes += process.memory_info().rss / 1e6
            open_files += process.num_fds()
    return Usage(megabytes, open_files)


def peak_megabytes(pid: int) -> float:
    """The most that a process has had resident, from Linux's own record. 0 once it has ended."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) * 1024 / 1e6
    return 0


def train(folder: Path, source: Path) -> tuple[float, float, Path]:
    """`babble train`'s seconds, its peak megabytes and the model."""
    model = folder / "trained.babble"
    return *run_babble(folder, "train", source, "--out", model, "--replace"), model


def run_babble(folder: Path, *arguments: object) -> tuple[float, float]:
    """A command as a whole process: its seconds and its peak megabytes."""
    peak, started = 0.0, perf_counter()
    command = [sys.executable, "-m", "bot", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment, **quiet) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return perf_counter() - started, peak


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

    async def __aexit__(self, *exception) -> None:
        await super().__aexit__(*exception)
        for complaint in re.findall(r".* (?:WARNING|ERROR) .*", self.log)[:20]:
            click.echo(f"The bot logged: {complaint}", err=True)

    @property
    def _children(self) -> list[int]:
        return [child.pid for child in psutil.Process(self.pid).children()]

    @property
    def usage(self) -> Usage:
        return usage_of([self.pid])

    @property
    def worker_usage(self) -> Usage:
        """With the small process that multiprocessing adds to clean up after the worker."""
        return usage_of(self._children)

    @property
    def worker_peak_megabytes(self) -> float:
        return max(map(peak_megabytes, self._children), default=0)

    @property
    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.pid).cpu_times()[:2])

    async def metric(self, name: str) -> float:
        async with aiohttp.request("GET", f"http://127.0.0.1:{self._port}/metrics") as response:
            families = text_string_to_metric_families(await response.text())
        return next(sample.value for family in families for sample in family.samples if sample.name == name)

    async def learned(self) -> int:
        return int(await self.metric("babble_messages_learned_total"))

    async def has_learned(self, count: int, within: float | None = PATIENCE_SECONDS) -> None:
        async with asyncio.timeout(within):
            while await self.learned() < count:  # noqa: ASYNC110 (another process does the counting)
                await asyncio.sleep(0.05)


async def start_up_rows(discord: Discord, folder: Path) -> list[list[str]]:
    """From the start of the process until every server is ready: medians of five, in turn with an empty bot."""

    async def seconds(*where) -> float:
        async with Bot(*where) as bot:
            return bot.start_seconds

    async with stage() as empty:
        add_channels(empty[0], 1, 1)
        turns = [(await seconds(discord, folder), await seconds(*empty)) for _ in range(5)]
    ours, theirs = map(median, zip(*turns, strict=True))
    return [["Start-up", f"{ours:.2f} s"], ["Start-up of an empty bot", f"{theirs:.2f} s"]]


@asynccontextmanager
async def stage() -> AsyncIterator[tuple[Discord, Path]]:
    """A loopback Discord, and a folder for a bot. Its store is PostgreSQL if the tests have a server."""
    with scratch_folder() as folder, fresh_database() if SERVER_URL else nullcontext("") as url:
        (folder / ".env").write_text(f"BABBLE_DATABASE_URL={url}\n")
        async with Discord() as discord:
            yield discord, folder


class Timing(NamedTuple):
    acknowledged: float
    answered: float


async def time_babble(discord: Discord, channel, member, prompt: str) -> Timing:
    """Raises if the bot misses Discord's three seconds, or answers with an error.

    Each command comes from a new namesake of `member`, since one person may not send so many.
    """
    member = discord.add_user(member.name)
    interaction = await discord.command("babble", channel, member, prompt=prompt)
    answer = await interaction.answer(within=PATIENCE_SECONDS)
    if answer.ephemeral:
        raise RuntimeError(f"The bot refused: {answer.content}")
    return Timing(interaction.ack_seconds, answer.seconds)


async def babble_until(
    is_done: Callable[[], bool], discord: Discord, channel, prompts: list[str], pause: float = PAUSE_SECONDS
) -> list[Timing]:
    """One command after another, with a short pause."""
    timings = []
    for prompt in cycle(prompts):
        timings.append(await time_babble(discord, channel, channel.server.owner, prompt))
        if is_done():
            break
        await asyncio.sleep(pause)
    return timings


def after(seconds: float) -> Callable[[], bool]:
    end = perf_counter() + seconds
    return lambda: perf_counter() > end


LATENCY_HEADER = ["/babble", "Commands", "Median", "99th percentile", "Slowest", "Slowest acknowledgement"]


def latency_row(label: str, timings: Sequence[Timing]) -> list[str]:
    answered = sorted(timing.answered for timing in timings)
    figures = median(answered), answered[len(answered) * 99 // 100], answered[-1]
    slowest_acknowledgement = max(timing.acknowledged for timing in timings)
    return [label, f"{len(timings):,}", *map(milliseconds, [*figures, slowest_acknowledgement])]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms"
