"""Turns a file's bytes into text, a block at a time, with every line ending as \\n."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from bot.corpus.files import InputFile, Progress, no_progress, open_file
from bot.corpus.limits import MAX_ROW_CHARACTERS
from bot.errors import BabbleError

# "ascii" never wins, but the library gives UTF-8 its precedence only after trying it.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp932", "cp949", "cp1252"]
_HEAD_CHARACTERS = 32_000
_SAMPLE_STRETCHES = 16
_MIN_SAMPLE_BYTES = 8_400  # more than that many stretches of 512
_MAX_SAMPLE_BYTES = 64_000_000
# A sample must not end inside a character. No byte below "0" continues one, and UTF-16 also needs an
# even length.
_WHOLE_CHARACTERS = re.compile(rb"(?:..)*?.[\x00-\x2f]", re.DOTALL)
_LONG_ASCII_RUN = re.compile(rb"([\t-~]{16})(?:[\t-~]{2})+(?=[\t-~]{16})")


def read_text(file: InputFile, on_bytes: Progress = no_progress) -> Iterator[str]:
    """The file's text, in pieces that end anywhere."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in _decode(file, file.blocks(on_bytes)):
        if "\0" in text:
            raise not_text(file)
        # Joining files leaves byte order marks in the middle too.
        yield newlines.decode(text.replace("\ufeff", ""))
    yield newlines.decode("", final=True)


def read_head(file: InputFile) -> str:
    """Enough of the text to tell its format."""
    head = ""
    for text in read_text(file):
        head += text
        if len(head) >= _HEAD_CHARACTERS:
            break
    return head[:_HEAD_CHARACTERS]


def read_line_blocks(file: InputFile, on_bytes: Progress = no_progress) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with the number of its first line."""
    line, unfinished = 1, ""
    for text in read_text(file, on_bytes):
        lines, newline, unfinished = (unfinished + text).rpartition("\n")
        if newline:
            yield line, lines + newline
            line += lines.count("\n") + 1
        if len(unfinished) > MAX_ROW_CHARACTERS:
            raise row_too_long(file, line)
    if unfinished:
        yield line, unfinished


def read_lines(path: Path) -> list[str]:
    """The lines of a text file that are not blank, stripped."""
    lines = "".join(read_text(open_file(path))).split("\n")
    return [stripped for line in lines if (stripped := line.strip())]


def not_text(file: InputFile) -> BabbleError:
    return file.error(
        "this is not text, or it is truncated, or its encoding is one that Babble does not know. "
        "Save all of it as plain text in UTF-8."
    )


def row_too_long(file: InputFile, line: int) -> BabbleError:
    return file.error(
        f"this row is over the limit of {MAX_ROW_CHARACTERS:,} characters. Shorten or remove it.", line
    )


def _decode(file: InputFile, blocks: Iterator[bytes]) -> Iterator[str]:
    line = 1
    for block in blocks:
        if not block.isascii():
            break
        # ASCII reads alike in every encoding, so it says nothing about which one this is.
        yield block.decode("ascii")
        line += block.count(b"\n")
    else:
        return
    sample, rest = _extend_to_whole_characters(block, blocks)
    file.encoding = file.encoding or _encoding_of(file, sample)
    decoder = codecs.getincrementaldecoder(file.encoding)()
    try:
        for block in chain([sample, rest], blocks):
            text = decoder.decode(block)
            yield text
            line += text.count("\n")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        raise file.error(
            f"the text stops being {file.encoding} here, so the file is truncated or mixes encodings. "
            "Save all of it as UTF-8.",
            line,
        ) from error


def _extend_to_whole_characters(block: bytes, blocks: Iterator[bytes]) -> tuple[bytes, bytes]:
    """`block` and as much more as ends on a character; then what was read beyond that."""
    sample = bytearray(block)
    for following in blocks:
        if whole := _WHOLE_CHARACTERS.match(following):
            return bytes(sample + whole[0]), following[whole.end() :]
        sample += following
        if len(sample) > _MAX_SAMPLE_BYTES:
            break
    return bytes(sample), b""


def _encoding_of(file: InputFile, sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library averages over stretches of the sample. Long ASCII runs are cut so that it meets the other
    # letters, and a short sample is padded so that one odd word does not rule out UTF-8.
    telling = _LONG_ASCII_RUN.sub(rb"\1", sample).ljust(_MIN_SAMPLE_BYTES)
    match = from_bytes(telling, _SAMPLE_STRETCHES, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise not_text(file)
    if not match.encoding.startswith("utf"):
        file.note(f"read as {match.encoding}; if its letters come out wrong, save it as UTF-8 with a BOM")
    return match.encoding
