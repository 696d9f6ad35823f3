"""What the sweep after one deletion costs in a huge channel: bytes written, memory, and the wait of other writes."""

import asyncio
from contextlib import closing, nullcontext, suppress
from itertools import count, islice
from pathlib import Path
from time import perf_counter

import click
import psutil

from benchmarks.corpus import print_table, read_texts
from benchmarks.load import harness
from benchmarks.load.synthetic import synthesised
from bot.message import Message
from bot.services.hosting.heap import share_one_heap
from bot.services.hosting.runtime import running_services
from bot.store import changes as ch
from bot.store.reading import Store
from bot.store.records import Place
from bot.store.writing import apply_changes
from bot.timings import Timings

_FIRST_ID = 2**60
_HUGE, _SMALL = Place(11, 1, 11), Place(22, 2, 22)
_WRITE_EVERY_SECONDS = 0.25
_TIMINGS = Timings(worker_idle_seconds=1)


def fill(folder: Path, texts: list[str], messages: int) -> None:
    lines = enumerate(islice(synthesised(texts), messages))
    with closing(Store(harness.settings_in(folder))) as store:
        apply_changes(store, [ch.SavePlaces([_HUGE, _SMALL])])
        while batch := list(islice(lines, 100_000)):
            heard = [
                ch.Heard(_HUGE, _FIRST_ID + number, 1 + number % harness.AUTHORS, text)
                for number, text in batch
            ]
            apply_changes(store, heard)


class Meter:
    """This process and its worker together."""

    def __init__(self) -> None:
        self._written: dict[int, int] = {}
        self.megabytes = self.most_megabytes = 0.0
        self.look()

    def look(self) -> None:
        self.megabytes = 0
        for process in psutil.Process(), *psutil.Process().children():
            with suppress(psutil.Error):
                self.megabytes += process.memory_info().rss / 1e6
                self._written[process.pid] = process.io_counters().write_chars
        self.most_megabytes = max(self.most_megabytes, self.megabytes)

    @property
    def written(self) -> int:
        return sum(self._written.values())


async def measured(services, erasure: ch.Change) -> list[str]:
    meter, waits = Meter(), []
    written, megabytes, started = meter.written, meter.megabytes, perf_counter()

    async def write_elsewhere() -> None:
        for message_id in count(2 * _FIRST_ID + int(started * 1e6)):
            asked = perf_counter()
            services.write_queue.add(ch.Heard(_SMALL, message_id, 1, "meanwhile"))
            await services.write_queue.heard(_SMALL.channel, within=harness.PATIENCE_SECONDS)
            waits.append(perf_counter() - asked)
            await asyncio.sleep(_WRITE_EVERY_SECONDS)

    async def sweep() -> None:
        services.write_queue.add(erasure)
        await services.write_queue.saved()
        await services.sweeper.sweep()
        await services.tasks.idle()

    sweeping, writing = asyncio.create_task(sweep()), asyncio.create_task(write_elsewhere())
    while not sweeping.done():
        meter.look()
        await asyncio.sleep(0.02)
    seconds = perf_counter() - started
    await services.write_queue.saved()
    writing.cancel()
    return [
        f"{seconds:.1f} s",
        f"{(meter.written - written) / 1e6:,.0f} MB",
        f"{meter.most_megabytes - megabytes:,.0f} MB",
        harness.milliseconds(max(waits)),
    ]


async def measure(folder: Path, has_member: bool) -> None:
    share_one_heap()
    async with running_services(harness.settings_in(folder), _TIMINGS) as services:
        await services.model_cache.open(_HUGE.guild, _HUGE.channel)  # which builds every index
    oldest = _oldest(folder)
    erasures = {"One deletion": ch.Delete(_HUGE.guild, [oldest.id])}
    if has_member:
        erasures["A member with one message in 200"] = ch.EraseMember(
            _HUGE.guild, int(oldest.author), 2 * _FIRST_ID
        )
    rows = []
    async with running_services(harness.settings_in(folder), _TIMINGS) as services:
        await services.model_cache.open(_HUGE.guild, _HUGE.channel)
        await services.sweeper.sweep()
        for label, erasure in erasures.items():
            await asyncio.sleep(2 * _TIMINGS.worker_idle_seconds)  # so that all of the worker's memory counts
            rows.append([label, *await measured(services, erasure)])
    print_table(["Sweep after", "Time", "Written", "Memory added", "Longest wait of a write"], rows)


def _oldest(folder: Path) -> Message:
    with closing(Store(harness.settings_in(folder))) as store:
        return next(store.messages(_HUGE.channel))[0]


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--messages", default=3_000_000)
@click.option(
    "--folder", type=click.Path(path_type=Path), help="Keep the store here, or use the one that is there."
)
@click.option(
    "--member/--no-member", default=True, help="Also erase a member whose messages are in every file."
)
def main(corpus: Path, messages: int, folder: Path | None, member: bool) -> None:
    with nullcontext(folder) if folder else harness.scratch_folder() as where:
        if not harness.settings_in(where).has_store:
            fill(where, read_texts(corpus), messages)
        asyncio.run(measure(where, member))


if __name__ == "__main__":
    main()
