"""`/babble` through the gateway in a large channel: idle, then while messages pour in and it merges."""

import asyncio
from pathlib import Path

import click

from benchmarks.corpus import print_table, prompts_from, read_texts
from benchmarks.load import harness
from benchmarks.load.synthetic import synthesised


async def measure(texts: list[str], seconds: int, rate: int) -> None:
    prompts = prompts_from(texts, 1_000, False)
    async with harness.stage() as (discord, folder):
        large, quiet = harness.add_channels(discord, 1, 2, history=False)
        authors = harness.add_authors(discord)
        harness.fill_store(discord, folder, harness.chatter([large], authors, texts, len(texts)))
        harness.fill_store(discord, folder, harness.chatter([quiet], authors, texts, 1_000))
        flood = discord.prepare_flood(
            harness.chatter([large], authors, harness.learnable(synthesised(texts)), seconds * rate)
        )
        async with harness.Bot(discord, folder) as bot:
            for channel in large, quiet:
                await harness.time_babble(discord, channel, authors[0], "")
            idle = await harness.babble_until(harness.after(seconds / 2), discord, large, prompts)
            flooding = asyncio.create_task(discord.flood(flood, rate=rate, store=False))
            busy, beside = await asyncio.gather(
                *(
                    harness.babble_until(flooding.done, discord, channel, prompts)
                    for channel in (large, quiet)
                )
            )
            await bot.has_learned(await flooding)
            files = sorted(path.name for path in harness.settings_in(folder).data.glob("indexes/*/*.babble"))
    rows = ("Idle", idle), (f"{rate:,} messages a second", busy), ("Meanwhile, in a quiet channel", beside)
    print_table(harness.LATENCY_HEADER, [harness.latency_row(*row) for row in rows])
    print("Index files at the end:", *files)


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--seconds", default=60, help="Long enough for the channel's largest index file to be merged.")
@click.option("--rate", default=1_000, help="Messages a second.")
def main(corpus: Path, seconds: int, rate: int) -> None:
    asyncio.run(measure(read_texts(corpus), seconds, rate))


if __name__ == "__main__":
    main()
