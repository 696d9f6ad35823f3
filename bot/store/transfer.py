"""Copies an SQLite store into PostgreSQL."""

from collections.abc import Callable

import sqlalchemy as sa

from bot.errors import BabbleError
from bot.store.database import Database
from bot.store.schema import metadata


def copy_store(source: Database, target: Database, on_rows: Callable[[int], object]) -> None:
    """Copy every table in one transaction. Rows keep their `seq`, so index files stay valid."""
    with source.reading() as reader, target.writing() as writer:
        for table in metadata.sorted_tables:
            if writer.execute(table.select().limit(1)).first():
                raise BabbleError(f"{target.name} already holds Babble's data. Move into an empty database.")
            for rows in reader.execute(table.select()).mappings().partitions(10_000):
                writer.execute(table.insert(), [dict(row) for row in rows])
                on_rows(len(rows))
        for name, last in reader.execute(sa.text("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")):
            writer.execute(sa.select(sa.func.setval(sa.func.pg_get_serial_sequence(name, "seq"), last)))
