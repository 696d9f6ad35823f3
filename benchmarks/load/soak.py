"""Mixed traffic for a long time: do memory and open files level off?"""

import asyncio
import random
from collections import deque
from statistics import median
from time import perf_counter

import click

from benchmarks.corpus import print_table, prompts_from, read_texts
from benchmarks.load import harness

# Each second. A third of the messages and commands go to one channel, which grows large.
_MESSAGES, _EDITS, _DELETIONS, _COMMANDS = 60, 3, 3, 3
_LARGE_SHARE = 1 / 3
_PERIODS = 12


class Traffic:
    def __init__(self, discord, texts: list[str]) -> None:
        self._discord, self._texts, self._prompts = discord, texts, prompts_from(texts, 2_000, False)
        self._channels = harness.add_channels(discord, 50, 10)
        self._authors = harness.add_authors(discord)
        self._random = random.Random(0)
        self._said = deque(maxlen=50_000)  # enough that erasures reach index files too

    def _somewhere(self) -> tuple:
        is_large = self._random.random() < _LARGE_SHARE
        channel = self._channels[0] if is_large else self._random.choice(self._channels)
        return channel, self._random.choice(self._authors)

    def _earlier(self, count: int) -> list:
        return [message for message in self._random.sample(self._said, count) if not message.deleted]

    async def one_second(self) -> list[float]:
        """Returns the seconds that each `/babble` took."""
        discord, choose, end = self._discord, self._random.choice, perf_counter() + 1
        self._said += (discord.say(*self._somewhere(), choose(self._texts)) for _ in range(_MESSAGES))
        for message in self._earlier(_EDITS):
            discord.edit(message, choose(self._texts))
        for message in self._earlier(_DELETIONS):
            discord.delete(message)
        timings = [
            await harness.time_babble(discord, *self._somewhere(), choose(self._prompts))
            for _ in range(_COMMANDS)
        ]
        await asyncio.sleep(end - perf_counter())
        return [timing.answered for timing in timings]


async def watch(bot: harness.Bot, traffic: Traffic, seconds: float) -> list[str]:
    own, worker, replies = [], [], []
    started, cpu_before = perf_counter(), bot.cpu_seconds
    while perf_counter() < started + seconds:
        replies += await traffic.one_second()
        own.append(bot.usage)
        worker.append(bot.worker_usage)
    return [
        f"{await bot.learned():,}",
        f"{await bot.metric('babble_open_channels'):.0f}",
        f"{await bot.metric('babble_model_bytes') / 1e6:.0f}",
        f"{median(usage.megabytes for usage in own):.0f} / {max(usage.megabytes for usage in own):.0f}",
        str(max(usage.open_files for usage in own)),
        f"{max(usage.megabytes for usage in worker):.0f}",
        str(max(usage.open_files for usage in worker)),
        f"{(bot.cpu_seconds - cpu_before) / (perf_counter() - started):.0%}",
        f"{median(replies) * 1e3:.0f} / {max(replies) * 1e3:.0f}",
    ]


async def soak(texts: list[str], minutes: float, cache_mb: int) -> None:
    async with harness.stage() as (discord, folder):
        traffic, rows = Traffic(discord, texts), []
        async with harness.Bot(discord, folder, env={"BABBLE_CACHE_MB": cache_mb}) as bot:
            for period in range(1, _PERIODS + 1):
                rows.append(
                    [
                        f"{minutes * period / _PERIODS:.3g}",
                        *await watch(bot, traffic, minutes * 60 / _PERIODS),
                    ]
                )
                click.echo(" | ".join(rows[-1]), err=True)
            exit_code = await bot.terminate()
    header = ["Minute", "Learned", "Open channels", "Models MB", "Bot MB, median / most", "Bot files"]
    print_table([*header, "Worker MB", "Worker files", "Bot CPU", "/babble ms, median / most"], rows)
    print(f"The bot's exit code was {exit_code}.")


@click.command(help=__doc__)
@harness.corpus_argument
@click.option("--minutes", default=60.0)
@click.option(
    "--cache-mb", default=40, help="Small, so that the cache fills early and growth after that shows."
)
def main(corpus, minutes: float, cache_mb: int) -> None:
    asyncio.run(soak(read_texts(corpus), minutes, cache_mb))


if __name__ == "__main__":
    main()
