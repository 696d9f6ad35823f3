"""Folders that hold people's messages."""

from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Create it owner-only and hidden from git, wherever Babble is installed."""
    if not folder.exists():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", "utf-8")
