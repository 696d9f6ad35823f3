"""Shares the work on a large text with a second process, since tokenizing holds the interpreter's lock."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bot.ngram.index.helper import Helper

_Result = TypeVar("_Result")

# Of UTF-8: about half a second's work in any language, which repays starting a process.
FEWEST_BYTES = 500_000
_STRINGS_A_JOB = 2_000
_SAMPLED_ONE_IN = 50
_OBJECTS_BETWEEN_COLLECTIONS = 500_000
# Threads carry jobs to the helper and back. At Python's usual 5 ms, it would mostly wait for them.
_SWITCH_SECONDS = 0.0002


class _Allowance:
    def __init__(self) -> None:
        self.helper: Helper | None = None
        self._bytes = 0

    def expect(self, more_bytes: int) -> None:
        was_small, self._bytes = self._bytes < FEWEST_BYTES, self._bytes + more_bytes
        if was_small and self._bytes >= FEWEST_BYTES and (os.cpu_count() or 1) > 1:
            from bot.ngram.index.helper import Helper

            # Some containers have no shared memory for its locks.
            with suppress(OSError, NotImplementedError):
                self.helper = Helper(_prepare)


def _prepare() -> None:
    """Done ahead, so that no job waits for the imports or for the largest pattern to compile."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    import_module("bot.ngram.index.builder")
    import_module("bot.text.tokens").split_openly("")
    gc.freeze()  # or its parent would wait for a last search through all that


_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def allowed(expected_bytes: int = 0) -> Iterator[None]:
    """For commands that have the machine, and their process, to themselves.

    The helper starts when a text proves large, or at once if `expected_bytes` foretells it.
    This also looks for reference cycles less often. Encoding makes none, and looking costs a tenth more.
    """
    allowance = _Allowance()
    before, thresholds, interval = _allowance.set(allowance), gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        allowance.expect(expected_bytes)
        yield
    finally:
        if allowance.helper:
            allowance.helper.stop()
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)
        _allowance.reset(before)


def helper() -> "Helper | None":
    allowance = _allowance.get()
    return allowance.helper if allowance else None


def expect(texts: Sequence[str]) -> None:
    """Note that these are about to be worked on."""
    if allowance := _allowance.get():
        allowance.expect(len("".join(texts[::_SAMPLED_ONE_IN]).encode(errors="replace")) * _SAMPLED_ONE_IN)


def begin(function: Callable[[Sequence[str]], _Result], strings: Sequence[str]) -> Iterator[_Result]:
    """The results for one slice of `strings` after another. A helper, if there is one, starts on them now."""
    starts = range(0, len(strings), _STRINGS_A_JOB)
    jobs: list[Callable[[], _Result]] = [
        partial(function, strings[at : at + _STRINGS_A_JOB]) for at in starts
    ]
    if running := helper():
        jobs = list(map(running.begin, jobs))
    return (job() for job in jobs)
