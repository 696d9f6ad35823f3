"""The bot, without its pause between requests: at Discord's pace, 3 million messages take 50 minutes to fetch."""

import asyncio
import sys

if __name__ == "__main__":  # the worker process imports this file too, and must stay as small as the real one
    from bot.gateway.serve import serve
    from bot.logs import start_logging
    from bot.settings import load_settings
    from bot.timings import Timings
    from tests.loopback import pointed_at

    start_logging("INFO")
    with pointed_at(int(sys.argv[1])):
        asyncio.run(serve(load_settings(), Timings(request_seconds=0)))
