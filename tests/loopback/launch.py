"""`python -m tests.loopback.launch PORT ARGS...` runs `babble ARGS...` against the loopback server."""

import sys

from tests.loopback.pointing import pointed_at


def launch():
    port, *arguments = sys.argv[1:]
    sys.argv = ["babble", *arguments]
    with pointed_at(int(port)):
        from bot.cli.main import main

        return main()


if __name__ == "__main__":
    sys.exit(launch())
