"""The ways to cut a text besides the bot's own `TOKENS`."""

import re
from functools import partial

import regex

from bot.ngram.index.encoder import Unit
from bot.text import tokens

_BREAKS = re.compile(r"([^\S\u3000]+)")
_JAPANESE_MARK = re.compile(r"[\u3000-\u303f]")
_LETTER = regex.compile(tokens.GRAPHEME)


def _whole_words(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isprintable():
        return [chunk]
    found: list[str] = []
    for run in filter(None, _BREAKS.split(chunk)):
        found += (
            tokens.split_chunks([run])[0] if tokens.has_japanese(run) or _JAPANESE_MARK.search(run) else [run]
        )
    return found


def _letters(chunk: str) -> list[str]:
    return (list(chunk) if chunk.isascii() else _LETTER.findall(chunk)) or [""]


WHOLE_WORDS = Unit(partial(map, _whole_words))  # with their punctuation, except in Japanese
# As a reader counts them: a joined emoji is one, and so is a space.
LETTERS = Unit(partial(map, _letters))
