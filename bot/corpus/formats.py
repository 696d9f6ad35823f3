"""Recognises a text file by how it starts, and picks its reader."""

import re

from bot.corpus.decoding import read_text
from bot.corpus.files import InputFile, Progress
from bot.corpus.jsonl import JsonLines
from bot.corpus.source import Source

_HEAD_CHARACTERS = 16_000


def open_source(file: InputFile, on_bytes: Progress) -> Source:
    from bot.corpus.prose import Prose

    head = next(read_text(file))[:_HEAD_CHARACTERS]
    if re.match(r"\s*\{", head) or file.suffix == ".jsonl":
        return JsonLines(file, on_bytes)
    return Prose(file, on_bytes)
