"""The bot as a program that merges, sweeps and reclaims space all the time. Its worker process imports this too."""

import asyncio
import sys

from bot.gateway.serve import serve
from bot.logs import start_logging
from bot.settings import load_settings
from bot.store import upkeep
from bot.store.changes import USUAL_WEIGHT
from bot.timings import Timings
from tests.loopback import pointed_at

upkeep.STEP_ROWS = 20
upkeep.DEAD_SHARE = upkeep.FEWEST_DEAD_BYTES = 0

if __name__ == "__main__":
    start_logging("INFO")
    settings = load_settings()
    settings.sizes.smallest_index = 20 * USUAL_WEIGHT
    with pointed_at(int(sys.argv[1])):
        asyncio.run(serve(settings, Timings(request_seconds=0.001, sweep_seconds=0.1)))
