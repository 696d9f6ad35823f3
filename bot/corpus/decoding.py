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

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc-jp", "cp949", "cp1252"]
_HEAD_CHARACTERS = 32_000
_ASCII_LINES = re.compile(rb"^[\t\r -~]*\n", re.MULTILINE)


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
        if not block.isascii() or b"\0" in block:
            break
        # ASCII reads alike in every encoding, so it says nothing about which one this is.
        yield block.decode("ascii")
        line += block.count(b"\n")
    else:
        return
    sample = block + next(blocks, b"")
    file.encoding = file.encoding or _encoding_of(file, _ASCII_LINES.sub(b"", sample))
    decoder = codecs.getincrementaldecoder(file.encoding)()
    try:
        for block in chain([sample], blocks):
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


def _encoding_of(file: InputFile, sample: bytes) -> str:
    from chardet import detect

    # Shift_JIS that is all hiragana is too uniform for the library to recognise.
    found = detect(sample, no_match_encoding="cp932", include_encodings=_ENCODINGS, compat_names=False)
    if (encoding := found["encoding"]) is None:
        raise not_text(file)
    if not encoding.startswith("utf"):
        file.note(f"read as {encoding}; if its letters come out wrong, save it as UTF-8")
    return encoding
