"""Finds the conversations in the files and folders that a user names."""

from collections.abc import Sequence
from pathlib import Path

from bot.corpus.files import Progress, no_progress, open_file
from bot.corpus.formats import open_source
from bot.corpus.source import Source


def find_sources(paths: Sequence[Path], on_bytes: Progress = no_progress) -> list[Source]:
    """Reads headers only. As the sources are read, `on_bytes` gets each step forward in on-disk bytes."""
    return [open_source(open_file(path), on_bytes) for path in paths]
