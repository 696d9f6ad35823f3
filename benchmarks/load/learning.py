"""The time to learn one more message in a large channel, stored and usable, beside cobe."""

import asyncio
import shutil
from pathlib import Path
from statistics import median
from time import perf_counter

import click

from benchmarks.corpus import print_table, read_texts
from benchmarks.engines import Cobe
from benchmarks.load import harness
from bot.services.hosting.runtime import running_services
from bot.services.learning.learner import Said

_HELD_BACK = 20_000
_ONE_BY_ONE = 1_000
# Messages to learn, and after how many of them the sender waits for a model that holds them.
_WAYS = (_HELD_BACK, _HELD_BACK), (_HELD_BACK, 100), (_HELD_BACK, 10), (_ONE_BY_ONE, 1)


def cobe_seconds(trained: Path, new: list[str]) -> float:
    with harness.scratch_folder() as folder:
        shutil.copy(trained, folder / Cobe.FILE)
        brain, started = Cobe.saved(False, folder).brain, perf_counter()
        for text in new:
            brain.learn(text)
        return (perf_counter() - started) / len(new)


async def babble_seconds(known: list[str], new: list[str], wait_every: int) -> float:
    """The clock stops when the last transaction is on disk, the model holds it, and every merge has ended."""
    async with harness.stage() as (discord, folder):
        (channel,), authors = harness.add_channels(discord, 1, 1), harness.add_authors(discord)
        harness.fill_store(discord, folder, harness.chatter([channel], authors, known, len(known)))
        async with running_services(harness.settings_in(folder)) as services:
            place = services.learner.places[channel.id]
            services.learner.places.fall_in_step(place)

            async def usable() -> int:
                return len((await services.model_cache.open(place.guild, place.channel)).current())

            before, started = await usable(), perf_counter()
            for number, (_, author, text) in enumerate(harness.chatter([channel], authors, new, len(new)), 1):
                services.learner.hear(place, Said(discord.world.next_id(), author.id, text), is_hidden=False)
                if number % wait_every == 0:
                    await usable()
            await services.tasks.idle()
            if await usable() != before + len(new):
                raise RuntimeError("Some messages were not learned.")
            return (perf_counter() - started) / len(new)


@click.command(help=__doc__)
@harness.corpus_argument
@click.option(
    "--brain", type=click.Path(path_type=Path), help="Keep cobe's trained brain here, for the next run."
)
@click.option("--repeats", default=5, help="Runs of each, in turn; the median counts.")
def main(corpus: Path, brain: Path | None, repeats: int) -> None:
    texts = read_texts(corpus)
    known, new = texts[:-_HELD_BACK], texts[-_HELD_BACK:]
    with harness.scratch_folder() as folder:
        brain = brain or folder / "trained.brain"
        if not brain.exists():
            Cobe.trained(known, False, folder).save(folder)
            shutil.move(folder / Cobe.FILE, brain)
        turns = [
            [
                cobe_seconds(brain, new[:_ONE_BY_ONE]),
                *(asyncio.run(babble_seconds(known, new[:count], every)) for count, every in _WAYS),
            ]
            for _ in range(repeats)
        ]
    times = list(zip(*turns, strict=True))
    rows = [
        [
            "Babble" if seconds is not times[0] else "cobe",
            f"{every:,}",
            f"{count:,}",
            f"{median(seconds) * 1e3:.3f} ms",
            f"{min(seconds) * 1e3:.3f} to {max(seconds) * 1e3:.3f}",
            f"{median(times[0]) / median(seconds):.1f}×",
        ]
        for (count, every), seconds in zip([(_ONE_BY_ONE, 1), *_WAYS], times, strict=True)
    ]
    print_table(["Engine", "Waits after every", "Messages", "A message", "Range", "Against cobe"], rows)


if __name__ == "__main__":
    main()
