"""Reads a JSON Lines corpus, and splits text into words without Babble's own tokenizer."""

import gzip
import json
import re
from functools import cache
from pathlib import Path

_JAPANESE = re.compile(r"[\u3040-\u30ff]")
_LINK = re.compile(r"\w+://\S+")
_WORD = re.compile(r"\w+(?:['’]\w+)*")


def read_texts(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [text for line in lines if line.strip() and (text := json.loads(line)["content"].strip())]


def is_japanese(texts: list[str]) -> bool:
    return sum(bool(_JAPANESE.search(text)) for text in texts[:100]) > len(texts[:100]) / 2


@cache
def _tagger():
    import MeCab

    return MeCab.Tagger("-Owakati")


def spaced(text: str, japanese: bool) -> str:
    """The text as a library that splits at spaces needs it."""
    return _tagger().parse(text).strip() if japanese else text


def words_of(text: str, japanese: bool) -> list[str]:
    return _WORD.findall(spaced(_LINK.sub(" ", text), japanese).casefold())


def prompts_from(texts: list[str], count: int, japanese: bool) -> list[str]:
    """Real messages of 3 to 15 words, spread evenly."""
    fitting = [text for text in texts if 3 <= len(words_of(text, japanese)) <= 15]
    return fitting[:: max(1, len(fitting) // count)][:count]


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in header, ["---"] * len(header), *rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
