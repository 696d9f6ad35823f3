"""The database's part of a sweep. It goes in short steps, so that no write waits long for it."""

import time
from collections.abc import Callable
from threading import Event

import sqlalchemy as sa

from bot.store.database import Database, StoreError
from bot.store.schema import dead_space, spare_texts, texts, unswept
from bot.store.texts import IS_LIVE

# Text is about a quarter of the file, so at this share a third or more of the text is dead.
DEAD_SHARE = 0.1
FEWEST_DEAD_BYTES = 100_000
STEP_ROWS = 1_000
_STEP_PAGES = 250
_BETWEEN_STEPS_SECONDS = 0.002  # a lock goes to whoever asks first, which would be us again
_BETWEEN_TRIES_SECONDS = 0.05


def clear_erased_text(database: Database) -> bool:
    """Say whether any text was erased. If so, empty SQLite's write-ahead log, which holds pages as they were."""
    with database.reading() as connection:
        newest = connection.scalar(sa.select(sa.func.max(unswept.c.seq)))
    if newest is None:
        return False
    if database.is_sqlite:
        _empty_log(database)
    with database.writing() as connection:
        connection.execute(unswept.delete().where(unswept.c.seq <= newest))
    return True


def _empty_log(database: Database) -> None:
    deadline = time.monotonic() + database.timings.log_patience_seconds
    while not database.try_to_empty_log():
        if time.monotonic() > deadline:
            raise StoreError(
                f"Cannot empty the write-ahead log of {database.name}: another program is reading it."
            )
        time.sleep(_BETWEEN_TRIES_SECONDS)


def reclaim_space(database: Database, stopping: Event) -> None:
    """Once much of SQLite's file is zeros, copy the live text to the spare table, and give the rest back.

    Unlike `VACUUM`, this lets writes through, and needs no temporary file. It may be killed at any step.
    """

    def repeat(step: Callable[[sa.Connection], bool], *, may_stop: bool) -> None:
        is_done = False
        while not is_done and not (may_stop and stopping.is_set()):
            with database.writing() as connection:
                is_done = step(connection)
            time.sleep(_BETWEEN_STEPS_SECONDS)

    if not database.is_sqlite:
        return
    with database.reading() as connection:
        dead_bytes = connection.execute(sa.select(dead_space.c.bytes)).scalar_one()
        file_bytes = _pragma(connection, "page_count") * _pragma(connection, "page_size")
        is_half_done = connection.scalar(sa.select(spare_texts.c.seq).limit(1)) is not None
    is_due = dead_bytes > max(FEWEST_DEAD_BYTES, DEAD_SHARE * file_bytes)
    if is_half_done:
        repeat(_drain_spare, may_stop=False)
    if is_due:
        repeat(_Copy().step, may_stop=True)
        repeat(_drain_spare, may_stop=False)
    if is_due or is_half_done:
        repeat(_shrink_file, may_stop=True)
        database.try_to_empty_log()


class _Copy:
    def __init__(self) -> None:
        self._after = 0

    def step(self, connection: sa.Connection) -> bool:
        last = _end_of_step(connection, texts, self._after)
        in_step = (texts.c.seq > self._after) & (texts.c.seq <= last if last else sa.true())
        live = texts.select().where(in_step, IS_LIVE).order_by(texts.c.seq)
        connection.execute(spare_texts.insert().from_select(texts.c.keys(), live))
        if last:
            self._after = last
            return False
        for old, new in (
            (texts.name, "swapped"),
            (spare_texts.name, texts.name),
            ("swapped", spare_texts.name),
        ):
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")
        connection.execute(dead_space.update().values(bytes=0))
        return True


def _drain_spare(connection: sa.Connection) -> bool:
    """Deleting rows strews copies over the table's own pages, but each page is zeroed as it is freed."""
    last = _end_of_step(connection, spare_texts, 0)
    if last:
        connection.execute(spare_texts.delete().where(spare_texts.c.seq <= last))
        return False
    connection.execute(
        spare_texts.delete()
    )  # with no condition, this also clears the page that is never freed
    connection.execute(unswept.insert())
    return True


def _end_of_step(connection: sa.Connection, table: sa.Table, after: int) -> int | None:
    """None if the table ends within this step."""
    following = sa.select(table.c.seq).where(table.c.seq > after).order_by(table.c.seq)
    last: int | None = connection.scalar(following.offset(STEP_ROWS).limit(1))
    return last


def _shrink_file(connection: sa.Connection) -> bool:
    free_pages = _pragma(connection, "freelist_count")
    for _ in range(min(free_pages, _STEP_PAGES)):  # Python's driver stops the pragma after its first page
        connection.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()
    return free_pages <= _STEP_PAGES or _pragma(connection, "freelist_count") == free_pages


def _pragma(connection: sa.Connection, name: str) -> int:
    return int(connection.exec_driver_sql(f"PRAGMA {name}").scalar_one())
