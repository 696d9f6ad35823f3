"""`train` and `export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.output import show, show_json, tell
from bot.cli.params import CHANNEL_ID, PATH
from bot.errors import BabbleError

if TYPE_CHECKING:
    from bot.services.training.trainer import Target

_PRIVATE = (
    "A model file holds the original messages, so only you can read it. "
    "It is git-ignored in the models folder and in Babble's checkout; elsewhere, keep it out of git."
)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option(
    "--channel", type=CHANNEL_ID, metavar="ID", help="Train this channel's model in the models folder."
)
@click.option("--out", type=PATH, metavar="FILE", help="Train this .babble file.")
@click.option("--replace", is_flag=True, help="Start the model afresh, rather than extend it.")
def train(files: tuple[Path, ...], channel: int | None, out: Path | None, replace: bool) -> None:
    """Build or extend a model from prose, JSON Lines, Discord exports or other models.

    Exports name their own channels. Other files need --channel or --out.
    """
    if channel and out:
        raise click.UsageError("Give either --channel ID or --out FILE.")
    if out and out.exists() and any(file.exists() and out.samefile(file) for file in files):
        raise click.UsageError(f"--out would overwrite {out}, which it is to learn from. Name another file.")

    from tqdm import tqdm

    from bot.services.training import trainer
    from bot.settings import load_settings

    settings = load_settings()
    sources = trainer.sources_in(files, lambda size: progress.update(size))
    targets = trainer.plan(settings, sources, channel or 0, out)
    total = sum(source.size for source in sources)
    with tqdm(desc="Training", total=total, unit="B", unit_scale=True, mininterval=0.5) as progress:
        trainer.train(settings, targets, replace=replace)
    _summarise(targets)
    for note in dict.fromkeys(note for source in sources for note in source.notes):
        tell(f"Note: {note}")
    if any(target.learned for target in targets):
        tell(_PRIVATE)
    elif any(target.kept for target in targets):
        tell("Nothing was new, so no model changed.")
    else:
        raise BabbleError(
            "These files hold nothing to learn, so no model was written. The table says what was skipped."
        )


def _summarise(targets: Sequence["Target"]) -> None:
    show(f"{'Learned':>10} {'In model':>10} {'Skipped':>10}  Model")
    for target in targets:
        name = next((f" (#{source.channel_name})" for source in target.sources if source.channel_name), "")
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in target.skipped.most_common())
        where = f"{target.path}{' '.join(name.splitlines())}" if target.path else "none"
        counts = (target.learned, target.learned + target.kept, target.skipped.total())
        show(
            " ".join(f"{count:>10,}" for count in counts)
            + f"  {where}"
            + (f"; skipped {reasons}" if reasons else "")
        )


@click.command()
@click.option("--channel", type=CHANNEL_ID, metavar="ID", required=True, help="The channel to export.")
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="A .jsonl, .jsonl.gz or .babble file, instead of standard output.",
)
def export(channel: int, out: Path | None) -> None:
    """Write all that a channel has learned, in a form that `train` reads back."""
    from bot.services.channels.stored import read_channel
    from bot.services.training.exporting import export_model, message_rows
    from bot.settings import load_settings

    model = read_channel(load_settings(), channel)
    if out is None:
        for row in message_rows(model):
            show_json(row)
    else:
        export_model(model, out)
        tell(f"Wrote {len(model):,} messages to {out}. Erasures in Discord will not reach this copy.")
