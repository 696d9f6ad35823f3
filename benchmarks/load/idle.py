"""The memory of an idle bot, before and after its first English and its first Japanese."""

import asyncio

import click

from benchmarks.corpus import print_table
from benchmarks.load import harness
from tests.loopback import BotProcess

_REST_SECONDS = 3


async def measure() -> None:
    async with harness.stage() as (discord, folder):
        (channel,), member = harness.add_channels(discord, 1, 1), discord.add_user("member")
        rows = []

        async def note(label: str, process: BotProcess) -> None:
            await asyncio.sleep(_REST_SECONDS)
            rows.append([label, f"{harness.usage_of([process.pid]).megabytes:.0f} MB"])

        async with BotProcess(discord, folder, 0, module="benchmarks.load.bare_client") as bare:
            await bare.logged("Ready")
            await note("A discord.py client that does nothing", bare)
        async with harness.Bot(discord, folder) as bot:
            await note("Babble, at its first start", bot)
            for label, text in ("English", "the kettle is on"), ("Japanese", "猫が好きです"):
                discord.say(channel, member, text)
                await harness.time_babble(discord, channel, member, text)
                await note(f"After a message and a reply in {label}", bot)
    print_table(["Idle", "Resident"], rows)


@click.command(help=__doc__)
def main() -> None:
    asyncio.run(measure())


if __name__ == "__main__":
    main()
