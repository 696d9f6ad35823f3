"""Times the engine and the command line beside the peers: `python -m benchmarks.speed CORPUS`."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from benchmarks.corpus import is_japanese, print_table, prompts_from, read_texts
from benchmarks.engines import ENGINES, Babble, median_seconds, medians_in_turn

_SMALL_CHANNEL = 1_000
_STEPS = "benchmarks.steps"


def run(folder: Path, *arguments: object) -> tuple[float, str]:
    """A whole Python process: its seconds and its output."""
    command = [sys.executable, "-m", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    started = perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True, encoding="utf-8"
    )
    return perf_counter() - started, done.stdout


def seconds_of(folder: Path, *arguments: object) -> float:
    return run(folder, *arguments)[0]


def row(label: str, figures: Sequence[float], unit: str) -> list[str]:
    """`figures` are Babble's and then each peer's."""
    scale = {"s": 1, "ms": 1e3, "MB": 1e-6}[unit]
    ours, *theirs = figures
    return [
        label,
        f"{ours * scale:.3g} {unit}",
        *(f"{each * scale:,.4g} {unit} ({each / ours:.3g}×)" for each in theirs),
    ]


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

        def race(*commands: list[object]) -> list[float]:
            return medians_in_turn(repeats, *(partial(seconds_of, folder, *command) for command in commands))

        training = race(
            ["bot", "train", corpus, "--out", Babble.FILE, "--replace"],
            [_STEPS, "train", "markovify", corpus],
        )
        training.append(seconds_of(folder, _STEPS, "train", "cobe", corpus))  # once, as it takes minutes
        starting = race(
            ["bot", "say", "--model", Babble.FILE, prompts[0]],
            *([_STEPS, "say", who, japanese, prompts[0]] for who in ("markovify", "cobe")),
        )
        (folder / "prompts.json").write_text(json.dumps(prompts))
        answers = [json.loads(run(folder, _STEPS, "answer", who, japanese)[1]) for who in ENGINES]
        sizes = [(folder / kind.FILE).stat().st_size for kind in ENGINES.values()]
        small = [
            median_seconds(kind.trained(texts[:_SMALL_CHANNEL], japanese, folder), prompts)
            for kind in ENGINES.values()
        ]
    prompted, unprompted, memory = (
        [each[key] for each in answers] for key in ("prompted", "unprompted", "bytes")
    )
    print_table(
        [corpus.name, "Babble", "markovify", "cobe"],
        [
            row("Prompted reply, median", prompted, "ms"),
            row("Reply without a prompt, median", unprompted, "ms"),
            row("Corpus file to saved model, whole process", training, "s"),
            row("Process start to first reply", starting, "s"),
            row("Memory that the model adds while answering", memory, "MB"),
            row("The saved model", sizes, "MB"),
            row("Prompted reply from 1,000 messages", small, "ms"),
        ],
    )


if __name__ == "__main__":
    main()
