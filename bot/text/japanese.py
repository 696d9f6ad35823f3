"""Splits runs of Japanese script with MeCab."""

import shlex
import threading
from pathlib import Path
from typing import Any

# A tagger keeps its last parse, so threads cannot share one.
_per_thread = threading.local()

_LABEL_FORMAT = ["-O", "", "-F", r"%m\t%f[7]\t%f[0]\n", "-U", r"%m\t\t%f[0]\n", "-E", ""]


def _tagger() -> Any:
    if not hasattr(_per_thread, "tagger"):
        import MeCab
        import unidic_lite

        # Named outright: an installed but empty `unidic` package would otherwise win.
        folder = Path(unidic_lite.DICDIR)
        options = ["-r", str(folder / "mecabrc"), "-d", str(folder), *_LABEL_FORMAT]
        _per_thread.tagger = MeCab.Tagger(shlex.join(options))
    return _per_thread.tagger


def analyse(run: str) -> list[str]:
    """One label a word: spelling, lemma and part of speech, joined by tabs."""
    labels: list[str] = _tagger().parse(run).split("\n")
    return labels[:-1]
