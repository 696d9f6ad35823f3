"""Messages learned a second through the gateway, beside a discord.py client that does nothing."""

import asyncio
from functools import partial
from pathlib import Path
from time import perf_counter

import click

from benchmarks.corpus import print_table, read_texts
from benchmarks.engines import medians_in_turn
from benchmarks.load import harness
from tests.loopback import BotProcess


async def rate(texts: list[str], count: int, servers: int, channels_each: int, *, is_bare: bool) -> float:
    async with harness.stage() as (discord, folder):
        channels = harness.add_channels(discord, servers, channels_each)
        flood = discord.prepare_flood(harness.chatter(channels, harness.add_authors(discord), texts, count))
        bare = BotProcess(discord, folder, count, module="benchmarks.load.bare_client")
        async with bare if is_bare else harness.Bot(discord, folder) as client:
            await client.logged("Ready")
            started = perf_counter()
            await discord.flood(flood)
            await (client.logged("Received all") if is_bare else client.has_learned(count))
            return count / (perf_counter() - started)


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--messages", default=60_000)
@click.option("--repeats", default=3, help="Runs of each, in turn; the median counts.")
def main(corpus: Path, messages: int, repeats: int) -> None:
    texts, rows = list(harness.learnable(read_texts(corpus))), []

    def measure(shape: tuple[int, int], is_bare: bool) -> float:
        return asyncio.run(rate(texts, messages, *shape, is_bare=is_bare))

    for label, shape in ("100 channels", (10, 10)), ("One channel, which merges", (1, 1)):
        ours, theirs = medians_in_turn(repeats, partial(measure, shape, False), partial(measure, shape, True))
        rows.append([label, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.0%}"])
    print_table(["Messages a second", "Babble stores", "A bare client receives", "Share"], rows)


if __name__ == "__main__":
    main()
