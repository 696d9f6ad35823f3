"""Owner-only files and folders, since they hold people's messages."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

DRAFT_SUFFIX = ".draft"


def make_private_folder(folder: Path) -> None:
    """Create it owner-only and hidden from git, wherever Babble is installed."""
    if not folder.exists():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", "utf-8")


@contextmanager
def drafting(path: Path) -> Iterator[tuple[BinaryIO, Path]]:
    """An owner-only file beside `path`: synced if all goes well, and removed otherwise."""
    handle, name = tempfile.mkstemp(DRAFT_SUFFIX, f"{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file, Path(name)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        Path(name).unlink()
        raise
