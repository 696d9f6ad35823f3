"""A pattern takes up to milliseconds to compile, and many a run of the program never needs it."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, cast

import regex

LARGE = regex.VERBOSE | regex.V1


class _Lazy:
    def __init__(self, build: Callable[[], object]) -> None:
        self._compiled = cache(build)

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._compiled(), name)
        setattr(self, name, method)  # so that it is found at once from now on
        return method


def lazy_re(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(partial(re.compile, pattern, flags)))


def lazy_regex(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    return cast("regex.Pattern[str]", _Lazy(partial(regex.compile, pattern, flags)))
