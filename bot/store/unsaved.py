"""Keeps, in a file without message text, the changes that a failing database has not taken."""

from pathlib import Path

import msgspec

from bot.errors import BabbleError
from bot.private_files import drafting
from bot.store import changes as ch
from bot.store.database import Database
from bot.store.writing import apply_changes

Irreplaceable = ch.Erasure | ch.OptIn | ch.SavePlaces | ch.DropPlaces | ch.SaveSettings
_NAME = "unsaved.json"


def irreplaceable_part(change: ch.Change) -> Irreplaceable | None:
    """What of a change could not be fetched from Discord again."""
    if isinstance(change, ch.Heard):
        return (
            ch.Delete(change.place.guild, [change.id], change.version)
            if change.version > ch.UPDATED
            else None
        )
    if isinstance(change, ch.SavePlaces):
        # Only fresh starts: any other progress would vouch for messages that were never stored.
        fresh = [place for place in change.places if place.cursor == place.since and not place.history_read]
        return ch.SavePlaces(fresh) if fresh else None
    return change if isinstance(change, Irreplaceable) else None


def set_aside(data: Path, changes: list[Irreplaceable]) -> None:
    """Replace what was set aside before."""
    if not changes:
        return (data / _NAME).unlink(missing_ok=True)
    with drafting(data / _NAME) as (file, draft):
        file.write(msgspec.json.encode(changes))
    draft.replace(data / _NAME)


def store_what_was_set_aside(data: Path, database: Database) -> None:
    path = data / _NAME
    if not path.exists():
        return
    try:
        changes = msgspec.json.decode(path.read_bytes(), type=list[Irreplaceable])
    except msgspec.DecodeError:
        raise BabbleError(
            f"{path} is damaged. It held erasures and settings made while the database was failing. "
            "Delete it to start without them."
        ) from None
    apply_changes(database, changes)
    path.unlink()
