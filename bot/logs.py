"""The host's log."""

import logging


def start_logging(level: str) -> None:
    # Libraries stay at WARNING or above: at DEBUG, discord.py logs message text and interaction tokens.
    quietest = max(logging.WARNING, logging.getLevelNamesMapping()[level])
    logging.basicConfig(level=quietest, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("bot").setLevel(level)
