"""Connects to SQLite or PostgreSQL, migrates it, and words its failures."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib import resources
from threading import Lock
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from bot.errors import BabbleError
from bot.settings import Settings
from bot.store import schema

BUSY_SECONDS = 2.0  # how long SQLite waits for another program's lock
_MIGRATION_LOCK = 0xBABB1E
# Otherwise each batch copies the pages that it changes, text and all, to a file in the temporary folder.
_TEMPORARY_IN_MEMORY = "PRAGMA temp_store = MEMORY"


class StoreError(BabbleError):
    """The database cannot be used just now."""


class Database:
    def __init__(self, settings: Settings) -> None:
        """Open the database, creating or upgrading it if need be."""
        self.is_sqlite = not settings.database_url
        self._engine = _sqlite_engine(settings) if self.is_sqlite else _postgres_engine(settings.database_url)
        # Our own writers take turns here, or a long compaction would pass for a locked database.
        self._write_turn = Lock()
        url = self._engine.url
        self.name = str(settings.sqlite_file) if self.is_sqlite else f"PostgreSQL database {url.database}"
        try:
            with self.reading() as connection:
                is_current = self._is_current(connection)
            if not is_current:
                self._migrate()
        except BaseException:
            self.close()
            raise

    def _is_current(self, connection: sa.Connection) -> bool:
        revision = _revision(connection)
        if revision > schema.REVISION:
            raise BabbleError(f"{self.name} is from a newer Babble. Upgrade Babble to use it.")
        return revision == schema.REVISION

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (SQLAlchemyError, self._engine.dialect.loaded_dbapi.Error) as error:
            # Only the first line, and no chain: the rest may quote a message.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(f"Cannot use {self.name}: {cause}") from None

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._write_turn, self.reading() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option(
            "script_location", str(resources.files("bot.store") / "migrations").replace("%", "%%")
        )
        with self.writing() as connection:
            if not self.is_sqlite:  # several hosts may start at once
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if not self._is_current(connection):
                config.attributes["connection"] = connection
                command.upgrade(config, "head")

    def compact(self) -> None:
        """Rewrite SQLite's files if any text was deleted, since freed pages still hold it."""
        with self.reading() as connection:
            newest = connection.scalar(sa.select(sa.func.max(schema.unswept.c.seq)))
            if newest is None:
                return
            if self.is_sqlite:
                self._vacuum(connection)
                self._empty_log(connection)
        with self.writing() as connection:
            connection.execute(schema.unswept.delete().where(schema.unswept.c.seq <= newest))

    def _vacuum(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("PRAGMA temp_store = FILE")  # its copy is as large as the database
        try:
            with self._write_turn:
                connection.exec_driver_sql("VACUUM")
        finally:
            connection.exec_driver_sql(_TEMPORARY_IN_MEMORY)

    def _empty_log(self, connection: sa.Connection) -> None:
        for _ in range(10):
            with self._write_turn:
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            if not is_busy:
                return
            time.sleep(BUSY_SECONDS / 4)
        raise StoreError(f"Cannot empty the write-ahead log of {self.name}: another program is reading it.")

    def close(self) -> None:
        self._engine.dispose()


def in_groups(ids: Iterable[int]) -> Iterator[list[int]]:
    """Databases limit the parameters of one statement."""
    distinct = list(set(ids))
    for first in range(0, len(distinct), 5_000):
        yield distinct[first : first + 5_000]


def _revision(connection: sa.Connection) -> str:
    if not sa.inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""


def _sqlite_engine(settings: Settings) -> sa.Engine:
    if sqlite3.sqlite_version_info < (3, 33):  # for UPDATE ... FROM
        raise BabbleError(
            f"This Python has SQLite {sqlite3.sqlite_version}. Install one with 3.33 or later, or use PostgreSQL."
        )
    settings.data.mkdir(0o700, parents=True, exist_ok=True)
    if not settings.sqlite_file.exists():  # closing a file that SQLite has open would drop its locks
        settings.sqlite_file.touch(0o600)
    url = sa.URL.create("sqlite", database=str(settings.sqlite_file))
    # `writing` begins its own transactions: the driver's would leave out schema changes.
    engine = sa.create_engine(
        url,
        connect_args={"isolation_level": None, "timeout": BUSY_SECONDS},
        pool_use_lifo=True,  # a write empties the page cache of every other connection
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        with closing(connection.cursor()) as cursor:
            cursor.execute("PRAGMA journal_mode = WAL")
            cursor.execute("PRAGMA synchronous = FULL")  # a power cut must not undo an erasure
            cursor.execute(_TEMPORARY_IN_MEMORY)

    return engine


def _postgres_engine(address: str) -> sa.Engine:
    remedy = "BABBLE_DATABASE_URL must look like postgresql://user:password@host/database."
    try:
        url = sa.make_url(address)
    except (ArgumentError, ValueError):
        raise BabbleError(remedy) from None
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise BabbleError(f"{remedy} For SQLite, leave it unset.")
    try:
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 5, "tcp_user_timeout": 15_000},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise BabbleError(
            'PostgreSQL needs its driver. In the checkout, run: pip install ".[postgres]"'
        ) from None
