"""The bot as a program that merges and sweeps all the time. Its worker process imports this too."""

import sys

from bot.gateway import pacer
from bot.services.channels import indexes
from bot.services.forgetting import sweeper
from tests.loopback.launch import launch

indexes.FILE_MESSAGES = 20
pacer.REQUEST_SECONDS = 0.001
sweeper.SWEEP_SECONDS = 0.1

if __name__ == "__main__":
    sys.exit(launch())
