"""Times the host's commands as whole processes, on stores of growing size, with the bot stopped."""

import asyncio
from pathlib import Path

import click

from benchmarks.corpus import print_table, read_texts
from benchmarks.load import harness
from benchmarks.load.synthetic import synthesised

_SERVERS, _CHANNELS_A_SERVER = 5, 4


async def measure(texts: list[str], count: int) -> dict[str, str]:
    async with harness.stage() as (discord, folder):
        channels = harness.add_channels(discord, _SERVERS, _CHANNELS_A_SERVER)
        authors = harness.add_authors(discord)
        harness.fill_store(discord, folder, harness.chatter(channels, authors, synthesised(texts), count))
        commands = {
            "servers": [],
            "export --user": [authors[0].id],
            "export --channel": [channels[0].id],
            "backup": ["backup.zip"],
            "forget --user": [authors[0].id, "--yes"],
            "forget --channel": [channels[1].id, "--yes"],
            "forget --server": [channels[-1].server.id, "--yes"],
            "restore": ["backup.zip", "--yes"],
        }
        return {
            name: "{:.1f} s, {:.0f} MB".format(*harness.run_babble(folder, *name.split(), *arguments))
            for name, arguments in commands.items()
        }


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--messages", "sizes", multiple=True, default=[10_000, 100_000, 1_000_000])
def main(corpus: Path, sizes: tuple[int, ...]) -> None:
    texts = read_texts(corpus)
    columns = [asyncio.run(measure(texts, size)) for size in sizes]
    print_table(
        ["Time and peak memory", *(f"{size:,} messages" for size in sizes)],
        [[f"`{name}`", *(column[name] for column in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main()
