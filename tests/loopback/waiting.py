"""Waiting for something that another task or process will do."""

import asyncio
import inspect
import time

TIMEOUT = 15


async def eventually(check, within=TIMEOUT, what=None):
    """Poll `check` (plain or async) and return its first true result."""
    deadline = time.monotonic() + within
    while True:
        result = check()
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {within} s for {what or check}")
        await asyncio.sleep(0.01)
