"""The bot's own copies of large pretrained models, which it can map into memory.

A host may overwrite a file in the models folder in place, and that would crash a process that had it mapped.
A copy is named after the exact file that it was made from. Once a sweep or the host has changed that file, no
model opens the copy again, and the sweep deletes it.
"""

from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from bot.ngram.index.file import SUFFIX, UnreadableModel, read_segments
from bot.ngram.index.segment import Segment
from bot.private_files import write_private
from bot.services.files.pretrained import Stamp, stamp_of
from bot.settings import Settings


def _folder(data: Path) -> Path:
    return data / "copies"


def _copy_of(data: Path, model: Path, stamp: Stamp) -> Path:
    return _folder(data) / f"{model.stem}.{xxh3_64_hexdigest(repr(stamp.identity).encode())}{SUFFIX}"


def read_through_copy(settings: Settings, model: Path, stamp: Stamp) -> list[Segment]:
    """Where a copy cannot be had, as on a full disk, the model is read into memory instead."""
    copy, smallest = _copy_of(settings.data, model, stamp), settings.sizes.smallest_copied_bytes
    with suppress(OSError, UnreadableModel):
        if not copy.exists() and not stamp.is_outdated and model.stat().st_size >= smallest:
            copy.parent.mkdir(0o700, exist_ok=True)
            with model.open("rb") as source:
                write_private(source, copy)
        if stamp_of(model) == stamp:  # or a sweep has come between, and may have looked for the copy too soon
            return list(read_segments(copy, mapped=True))
    copy.unlink(missing_ok=True)
    return list(read_segments(model))


def remove_stale_copies(data: Path, models: Path) -> set[int]:
    """Their drafts go too. Return the channels that lost a copy."""
    channels = set()
    for copy in _folder(data).glob("*"):
        name = copy.name.partition(".")[0]
        model = models / f"{name}{SUFFIX}"
        if (stamp := stamp_of(model)) is None or not copy.name.startswith(_copy_of(data, model, stamp).name):
            copy.unlink(missing_ok=True)
            channels.update([int(name)] if name.isdecimal() else [])
    return channels
