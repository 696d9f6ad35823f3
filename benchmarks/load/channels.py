"""Many small channels, all used in turn, within a limit of 1,024 open files."""

import asyncio
import resource
from pathlib import Path

import click

from benchmarks.corpus import print_table, prompts_from, read_texts
from benchmarks.load import harness

_OPEN_FILES = 1_024
_CHANNELS_A_SERVER = 10


async def measure(texts: list[str], count: int, messages_each: int, commands: int) -> None:
    async with harness.stage() as (discord, folder):
        channels = harness.add_channels(
            discord, count // _CHANNELS_A_SERVER, _CHANNELS_A_SERVER, history=False
        )
        authors = harness.add_authors(discord)
        harness.fill_store(discord, folder, harness.chatter(channels, authors, texts, count * messages_each))
        rows = await harness.start_up_rows(discord, folder)
        timings, open_files = [], 0
        async with harness.Bot(discord, folder) as bot:
            at_rest = bot.usage.megabytes
            for asked in harness.chatter(channels, authors, prompts_from(texts, 1_000, False), commands):
                timings.append(await harness.time_babble(discord, *asked))
                open_files = max(open_files, bot.usage.open_files)
            rows += [
                ["Resident after start-up", f"{at_rest:.0f} MB"],
                ["Resident at most", f"{harness.peak_megabytes(bot.pid):.0f} MB"],
                ["Open files at most", str(open_files)],
                ["Channels still open", f"{await bot.metric('babble_open_channels'):,.0f}"],
                ["Database", harness.database_size(folder)],
            ]
    print_table([f"{count:,} channels of {messages_each:,} messages", "Babble"], rows)
    print_table(harness.LATENCY_HEADER, [harness.latency_row("Opening each channel", timings)])


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--channels", default=10_000)
@click.option("--messages", default=500, help="In each channel.")
@click.option("--commands", type=int, help="How many channels to ask. By default, all.")
def main(corpus: Path, channels: int, messages: int, commands: int | None) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, _OPEN_FILES))  # the bot inherits it
    asyncio.run(measure(read_texts(corpus), channels, messages, commands or channels))


if __name__ == "__main__":
    main()
