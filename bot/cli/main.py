"""The `babble` program."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

from bot.cli.output import tell
from bot.errors import BabbleError

_NO_TOKEN = """\
No DISCORD_TOKEN is set, so Babble will talk here in the terminal. To put it on Discord:
  1. Create an application at https://discord.com/developers/applications
  2. On its Bot page, turn on Message Content Intent, then press Reset Token.
  3. Save DISCORD_TOKEN=<that token> in a file named .env in this folder.
  4. Run `babble doctor` for the invite link, then `babble`.
"""


# Each command, and the module of `bot.cli` that has it.
_MODULES = {
    **dict.fromkeys(["run", "doctor", "move-store"], "hosting"),
    **dict.fromkeys(["chat", "say"], "talk"),
    **dict.fromkeys(["train", "export"], "models"),
    **dict.fromkeys(["servers"], "servers"),
    **dict.fromkeys(["forget", "leave"], "erasing"),
    **dict.fromkeys(["backup", "restore"], "backups"),
    **dict.fromkeys(["write", "ngrams", "compare"], "study"),
}
# Importing makes many objects and no garbage. At Python's 700, looking for some takes a twentieth of a short command.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"bot.cli.{_MODULES[name]}"), name.replace("-", "_"))
    return command


class _Commands(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            return _command(cmd_name)
        # From these, click suggests what was meant.
        self.commands = {name: _command(name) for name in _MODULES}
        return None


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="babble-bot", prog_name="babble")
@click.pass_context
def babble(context: click.Context) -> None:
    """A Discord bot that learns how each channel talks.

    With no command, runs the bot if DISCORD_TOKEN is set, and otherwise chats in the terminal.
    """
    if context.invoked_subcommand is None:
        from bot.settings import load_settings

        if load_settings().token:
            context.invoke(_command("run"))
        else:
            tell(_NO_TOKEN)
            context.invoke(_command("chat"))


def main() -> None:
    # NumPy's BLAS would start a thread for each core, which slows start-up; Babble never needs it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The last search for reference cycles would take a tenth of a short command's time, and free nothing that matters.
    atexit.register(gc.freeze)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Redirected streams would otherwise use the local code page, which cannot hold all three languages.
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        babble(prog_name="babble")
    except BabbleError as error:
        tell(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        tell("Error: Out of memory. Give a smaller text, or run this on a machine with more memory.")
        sys.exit(1)
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        tell(
            f"Error: {subject}{error.strerror or error}. Check the path, its permissions and the free space."
        )
        sys.exit(1)
