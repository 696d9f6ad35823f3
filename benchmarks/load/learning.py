"""The time to learn one more message in a large channel, stored and usable, beside cobe."""

import asyncio
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from time import perf_counter

import click

from benchmarks.corpus import print_table, read_texts
from benchmarks.engines import Cobe
from benchmarks.load import harness
from bot.services.learner import Said
from bot.services.runtime import running_services

_HELD_BACK = 20_000
_ONE_BY_ONE = 1_000


def cobe_seconds(known: list[str], new: list[str], cached: Path | None) -> float:
    from cobe.brain import Brain

    with harness.scratch_folder() as folder:
        path = folder / "cobe.brain"
        if cached and cached.exists():
            shutil.copy(cached, path)
        else:
            Cobe.trained(known, False, folder).brain.graph.close()
            if cached:
                shutil.copy(path, cached)
        brain, started = Brain(str(path)), perf_counter()
        for text in new:
            brain.learn(text)
        return (perf_counter() - started) / len(new)


async def babble_seconds(known: list[str], new: list[str], batch_size: int) -> float:
    """After each batch, the transaction is on disk and the model that a reply would use holds it."""
    async with harness.stage() as (discord, folder):
        (channel,), authors = harness.add_channels(discord, 1, 1), harness.add_authors(discord)
        harness.fill_store(discord, folder, harness.chatter([channel], authors, known, len(known)))
        async with running_services(harness.settings_in(folder)) as services:
            place, standing_tasks = services.learner.places[channel.id], asyncio.all_tasks()
            services.learner.in_step.add(place.id)

            async def usable() -> int:
                return len((await services.library.open(place.guild, place.channel)).current())

            before, started = await usable(), perf_counter()
            for batch in _batches(harness.chatter([channel], authors, new, len(new)), batch_size):
                for _, author, text in batch:
                    services.learner.hear(
                        place, Said(discord.world.next_id(), author.id, text), is_hidden=False
                    )
                await usable()
            while merges := asyncio.all_tasks() - standing_tasks:
                await asyncio.wait(merges)
            if await usable() != before + len(new):
                raise RuntimeError("Some messages were not learned.")
            return (perf_counter() - started) / len(new)


def _batches(lines: Iterator[tuple], size: int) -> Iterator[list[tuple]]:
    while batch := list(islice(lines, size)):
        yield batch


@click.command(help=__doc__)
@harness.corpus_argument
@click.option(
    "--brain", type=click.Path(path_type=Path), help="Keep cobe's trained brain here, for the next run."
)
def main(corpus: Path, brain: Path | None) -> None:
    texts = read_texts(corpus)
    known, new = texts[:-_HELD_BACK], texts[-_HELD_BACK:]
    theirs = cobe_seconds(known, new[:_ONE_BY_ONE], brain)
    rows = [["cobe", "1", f"{_ONE_BY_ONE:,}", f"{theirs * 1e3:.3f} ms", ""]]
    for batch_size, count in (1, _ONE_BY_ONE), (10, _HELD_BACK), (100, _HELD_BACK), (1_000, _HELD_BACK):
        ours = asyncio.run(babble_seconds(known, new[:count], batch_size))
        rows.append(
            ["Babble", f"{batch_size:,}", f"{count:,}", f"{ours * 1e3:.3f} ms", f"{theirs / ours:.1f}×"]
        )
    print_table(["Engine", "Batch", "Messages", "A message", "Faster than cobe"], rows)


if __name__ == "__main__":
    main()
