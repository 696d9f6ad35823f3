"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
CHANNEL_ID = click.IntRange(1, 2**63 - 1)
CHANNEL_ID.name = "channel id"

seed_option = click.option("--seed", type=click.IntRange(0), metavar="N", help="Make the output repeatable.")
