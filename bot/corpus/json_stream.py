"""Streams values out of one large JSON document."""

from collections.abc import Iterator
from itertools import accumulate
from typing import TypeVar

import ijson
import msgspec

from bot.corpus.decoding import read_text, row_too_long
from bot.corpus.files import InputFile, Progress, no_progress
from bot.corpus.limits import MAX_JSON_DEPTH, MAX_ROW_CHARACTERS

T = TypeVar("T")

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_DEPTH_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
# ijson lets Python's own errors through, for a huge number or half a surrogate pair.
_PARSE_ERRORS = (ijson.JSONError, ValueError, ArithmeticError)


def read_values(
    file: InputFile, prefix: str, shape: type[T], on_bytes: Progress = no_progress
) -> Iterator[T]:
    """The values at an ijson prefix such as "messages.item", each checked against `shape`."""
    for number, value in enumerate(_parse(file, prefix, on_bytes), 1):
        try:
            yield msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            what = f"message {number:,}" if prefix.endswith("item") else prefix or "the content"
            raise file.error(f"{what} is not as an export has it ({error}). Export it again.") from error


def read_value(file: InputFile, prefix: str, shape: type[T]) -> T:
    """The first value at `prefix`. Reads no further than it must."""
    for value in read_values(file, prefix, shape):
        return value
    raise file.error(f'this export has no "{prefix}". Export it again.')


def _parse(file: InputFile, prefix: str, on_bytes: Progress) -> Iterator[object]:
    values = ijson.sendable_list()
    parser = ijson.items_coro(values, prefix)
    nesting = _Nesting()
    line = value_line = 1
    value_characters = 0
    for text in filter(None, read_text(file, on_bytes)):
        data = text.encode()
        # Before parsing: ijson keeps a path for each level, so its memory grows with the depth squared.
        if nesting.deepest_in(data) > MAX_JSON_DEPTH:
            raise file.error(
                f"the JSON is nested over {MAX_JSON_DEPTH} levels deep, which no export is. Export it again.",
                _first_bad_line(file, line),
            )
        try:
            parser.send(data)
        except _PARSE_ERRORS as error:
            raise file.damaged(_first_bad_line(file, line)) from error
        line += text.count("\n")
        value_characters += len(text)
        if values:
            value_line, value_characters = line, 0
        elif value_characters > MAX_ROW_CHARACTERS:
            raise row_too_long(file, value_line)
        yield from values
        values.clear()
    try:
        parser.close()
    except _PARSE_ERRORS as error:
        raise file.damaged(line) from error
    yield from values


def _first_bad_line(file: InputFile, suspect_line: int) -> int:
    """ijson gives no position, so parse again, a line at a time from where the fault can be."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    nesting = _Nesting()
    line = 1
    for text in filter(None, read_text(file)):
        data = text.encode()
        for piece in data.splitlines(keepends=True) if line + text.count("\n") >= suspect_line else [data]:
            try:
                parser.send(piece)
            except _PARSE_ERRORS:
                return line
            if nesting.deepest_in(piece) > MAX_JSON_DEPTH:
                return line
            events.clear()
            line += piece.count(b"\n")
    return line


class _Nesting:
    """Follows the depth of brackets outside strings, with bytes methods for speed."""

    def __init__(self) -> None:
        self._depth = 0
        self._unfinished = b""  # the opening quote and the backslash that the last piece ended within

    def deepest_in(self, piece: bytes) -> int:
        unescaped = (self._unfinished + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        parts = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"").split(b'"')
        self._unfinished = b'"' * (len(parts) % 2 == 0) + b"\\" * unescaped.endswith(b"\\")
        depths = list(accumulate(map(_DEPTH_STEPS.__getitem__, b"".join(parts[::2])), initial=self._depth))
        self._depth = depths[-1]
        return max(depths)
