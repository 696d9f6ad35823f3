"""Splits runs of Japanese script with MeCab."""

import shlex
import threading
from functools import cache
from pathlib import Path
from typing import Any

# A tagger keeps its last parse, so threads take turns. One each would map the dictionary again each time.
_turn = threading.Lock()

_LABEL_FORMAT = ["-O", "", "-F", r"%m\t%f[7]\t%f[0]\n", "-U", r"%m\t\t%f[0]\n", "-E", ""]


@cache
def _tagger() -> Any:
    import MeCab
    import unidic_lite

    # Named outright: an installed but empty `unidic` package would otherwise win.
    folder = Path(unidic_lite.DICDIR)
    return MeCab.Tagger(shlex.join(["-r", str(folder / "mecabrc"), "-d", str(folder), *_LABEL_FORMAT]))


def analyse(run: str) -> list[str]:
    """One label a word: spelling, lemma and part of speech, joined by tabs."""
    with _turn:
        labels: list[str] = _tagger().parse(run).split("\n")
    return labels[:-1]
