"""Times the engine and the command line beside markovify: `python -m benchmarks.speed CORPUS`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from benchmarks.corpus import is_japanese, print_table, prompts_from, read_texts
from benchmarks.engines import Babble, Markovify, median_seconds

_SMALL_CHANNEL = 1_000


def run(folder: Path, *arguments: object) -> tuple[float, str]:
    """A whole Python process: its seconds and its output."""
    command = [sys.executable, "-m", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    started = perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True, encoding="utf-8"
    )
    return perf_counter() - started, done.stdout


def row(label: str, ours: float, theirs: float, unit: str) -> list[str]:
    scale = {"s": 1, "ms": 1e3, "MB": 1e-6}[unit]
    return [label, f"{ours * scale:.3g} {unit}", f"{theirs * scale:,.4g} {unit}", f"{theirs / ours:.1f}×"]


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--repeats", default=3, help="Runs of each whole process; the median counts.")
@click.option("--prompts", "prompt_count", default=200)
def main(corpus: Path, repeats: int, prompt_count: int) -> None:
    texts = read_texts(corpus)
    japanese = is_japanese(texts)
    prompts = prompts_from(texts, prompt_count, japanese)
    with TemporaryDirectory() as name:
        folder = Path(name)

        def race(ours: list[object], theirs: list[object]) -> list[float]:
            turns = [(run(folder, *ours)[0], run(folder, *theirs)[0]) for _ in range(repeats)]
            return [median(times) for times in zip(*turns, strict=True)]

        steps = "benchmarks.steps"
        training = race(
            ["bot", "train", corpus, "--out", "ours.babble", "--replace"], [steps, "train", corpus]
        )
        starting = race(
            ["bot", "say", "--model", "ours.babble", prompts[0]], [steps, "say", japanese, prompts[0]]
        )
        (folder / "prompts.json").write_text(json.dumps(prompts))
        ours, theirs = (
            json.loads(run(folder, steps, "answer", japanese, who)[1]) for who in ("babble", "markovify")
        )
        small = [kind.trained(texts[:_SMALL_CHANNEL], japanese, folder) for kind in (Babble, Markovify)]
    print_table(
        [corpus.name, "Babble", "markovify", "Ratio"],
        [
            row("Prompted reply, median", ours["prompted"], theirs["prompted"], "ms"),
            row("Reply without a prompt, median", ours["unprompted"], theirs["unprompted"], "ms"),
            row("Corpus file to saved model, whole process", *training, "s"),
            row("Process start to first reply", *starting, "s"),
            row("Memory that the model adds while answering", ours["bytes"], theirs["bytes"], "MB"),
            row(
                "Prompted reply from 1,000 messages", *(median_seconds(each, prompts) for each in small), "ms"
            ),
        ],
    )


if __name__ == "__main__":
    main()
