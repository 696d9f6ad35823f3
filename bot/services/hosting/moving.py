"""Moves an installation from SQLite to PostgreSQL."""

from collections.abc import Callable
from contextlib import closing

from msgspec.structs import replace

from bot.errors import BabbleError
from bot.services.hosting.runtime import sole_use_of_data
from bot.settings import Settings
from bot.store.reading import Store
from bot.store.transfer import copy_store


def move_to_postgres(settings: Settings, on_rows: Callable[[int], object]) -> int:
    """Copy the store and return its number of messages. The SQLite file stays, as a way back."""
    if not settings.database_url:
        raise BabbleError("Set BABBLE_DATABASE_URL to the PostgreSQL database to move into.")
    if not settings.sqlite_file.exists():
        raise BabbleError(f"There is no {settings.sqlite_file} to move. Check BABBLE_DATA_DIR.")
    on_sqlite = replace(settings, database_url="")
    with sole_use_of_data(settings), closing(Store(on_sqlite)) as source, closing(Store(settings)) as target:
        source.compact()
        copy_store(source, target, on_rows)
        return target.message_count()
