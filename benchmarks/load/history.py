"""Private memory while `/babble-admin history` learns a huge channel's past, and through a sweep afterwards."""

import asyncio
from itertools import islice
from pathlib import Path
from time import perf_counter

import click

from benchmarks.corpus import print_table, prompts_from, read_texts
from benchmarks.load import harness
from benchmarks.load.memory import sampling_private_memory
from benchmarks.load.synthetic import synthesised
from tests.loopback.world import Message

_REPLY_SECONDS = 8
_BETWEEN_REPLIES_SECONDS = 1


def write_the_past(discord, channel, texts: list[str], count: int) -> None:
    lines = harness.learnable(synthesised(texts))
    for _, author, text in harness.chatter([channel], harness.add_authors(discord), lines, count):
        channel.store(Message(discord.world.next_id(), channel, author, text))


async def measure(texts: list[str], count: int) -> None:
    prompts, steps, latencies = prompts_from(texts, 200, False), [], []
    async with harness.stage() as (discord, folder):
        discord.ack_deadline = harness.PATIENCE_SECONDS  # the table shows the slowest
        (channel,), spare = harness.add_channels(discord, 1, 1), discord.add_server("spare")
        write_the_past(discord, channel, texts, count)
        bot = harness.Bot(discord, folder, module="benchmarks.load.hurried_bot")
        async with bot, sampling_private_memory(bot.pid) as samples:

            async def watch(label: str, is_done, pause: float = harness.PAUSE_SECONDS) -> None:
                started = perf_counter()
                timings = await harness.babble_until(is_done, discord, channel, prompts, pause)
                steps.append([label, f"{perf_counter() - started:,.0f} s", f"{max(samples):,.0f} MB"])
                latencies.append(harness.latency_row(label, timings))
                samples.clear()

            await discord.command("babble-admin history", channel, channel.server.owner)
            learning = asyncio.create_task(bot.has_learned(count, within=None))
            await watch("`history`, with its merges", learning.done, _BETWEEN_REPLIES_SECONDS)
            await learning
            await watch("Afterwards", harness.after(_REPLY_SECONDS))
            discord.delete(*islice(channel.messages.values(), count // 2, count // 2 + 1))
            discord.kick(spare)  # a removal brings the next sweep forward
            await watch("A sweep after one deletion", lambda: "Swept erased messages" in bot.log)
    print_table([f"{count:,} messages", "Time", "Private memory of bot and worker, at most"], steps)
    print_table(harness.LATENCY_HEADER, latencies)


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--messages", default=3_000_000)
def main(corpus: Path, messages: int) -> None:
    asyncio.run(measure(read_texts(corpus), messages))


if __name__ == "__main__":
    main()
