"""Gives freed memory back to the system. glibc keeps it, so replaced models would add up like a slow leak."""

import asyncio
import ctypes
import platform
import sys

TRIM_SECONDS = 30
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call before any thread starts. Otherwise each gets its own, and cannot reuse what another has freed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


async def keep_heap_trimmed() -> None:
    while _GLIBC:
        await asyncio.sleep(TRIM_SECONDS)
        await asyncio.to_thread(_GLIBC.malloc_trim, 0)
