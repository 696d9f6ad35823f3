"""The bot as a subprocess, for tests of signals, crashes, restarts and memory."""

import asyncio
import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from tests.loopback.waiting import eventually

ROOT = Path(__file__).parents[2]
WINDOWS = sys.platform == "win32"
PATIENCE = 60


class BotProcess:
    """Runs `babble ARGUMENTS` (by default `run`) in `folder`. Leaving `async with` kills what is left."""

    def __init__(self, discord, folder, *arguments, env=None, module="tests.loopback.launch"):
        self._discord = discord
        self._folder = folder
        self._command = [sys.executable, "-m", module, str(discord.port), *map(str, arguments or ["run"])]
        # The developer's own settings must not leak into a test.
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(("BABBLE_", "DISCORD_"))
        }
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        ours = {"DISCORD_TOKEN": discord.token, "PYTHONPATH": path, "PYTHONUNBUFFERED": "1"}
        self._env = {
            key: str(value) for key, value in (inherited | ours | (env or {})).items() if value is not None
        }
        self._output = bytearray()
        self._process = None

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, kind, error, traceback):
        await self.kill()
        if error is not None:
            error.add_note(f"The bot's log:\n{self.log}")

    @property
    def log(self):
        """Standard output and standard error of the latest start."""
        return self._output.decode(errors="replace")

    @property
    def pid(self):
        return self._process.pid

    @property
    def returncode(self):
        return self._process.returncode

    async def start(self):
        """Start the process, or start it again once it has ended."""
        if self._process and self.returncode is None:
            raise RuntimeError("The bot is still running")
        self._output.clear()
        self._identifies_before = len(self._discord.gateway.identifies)
        self._process = await asyncio.create_subprocess_exec(
            *self._command,
            cwd=self._folder,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if WINDOWS else 0,
        )
        self._reader = asyncio.create_task(self._collect())
        return self

    async def connected(self, sessions=1, *, within=PATIENCE):
        """Wait for this many gateway sessions newer than the start; fail at once if the bot exits."""
        gateway = self._discord.gateway

        def enough():
            return (
                sum(each in gateway.sessions for each in gateway.identifies[self._identifies_before :])
                >= sessions
            )

        await self._until(enough, within, "the bot to connect")
        await self._discord.delivered(within=within)
        return self

    async def logged(self, pattern, *, within=PATIENCE):
        return await self._until(lambda: re.search(pattern, self.log), within, f"{pattern!r} in the log")

    async def wait(self, *, within=PATIENCE):
        """Wait for the exit, and return its code."""
        async with asyncio.timeout(within):
            await asyncio.shield(self._reader)
            return await self._process.wait()

    async def terminate(self):
        return await self._signal(signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGTERM)

    async def interrupt(self):
        return await self._signal(signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGINT)

    async def kill(self):
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        return await self.wait()

    async def _signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            self._process.send_signal(number)
        return await self.wait()

    async def _collect(self):
        while chunk := await self._process.stdout.read(1 << 16):
            self._output += chunk

    async def _until(self, check, within, what):
        def while_alive():
            if not (result := check()) and self._reader.done():
                raise RuntimeError(f"The bot exited during the wait for {what}:\n{self.log}")
            return result

        return await eventually(while_alive, within, what)
