"""Connects to SQLite or PostgreSQL, migrates it, and words its failures."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import resources
from threading import Lock

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from bot.errors import BabbleError
from bot.settings import Settings
from bot.store import schema, sqlite
from bot.timings import Timings

log = logging.getLogger(__name__)

_MIGRATION_LOCK = 0xBABB1E
_CHECKPOINT_WAIT_MS = 20  # for readers to finish, while writes wait
# A server that vanishes is noticed within half a minute, even while we only wait for its answer.
_PATIENCE = {
    "connect_timeout": 5,
    "tcp_user_timeout": 15_000,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}


class StoreError(BabbleError):
    """The database cannot be used just now."""

    database = ""  # its name
    cause = ""  # in its own words


class Database:
    def __init__(self, settings: Settings, timings: Timings | None = None) -> None:
        """Open the database, creating or upgrading it if need be."""
        self.is_sqlite = not settings.database_url
        self.timings = timings or Timings()
        self._busy_seconds = self.timings.busy_seconds
        self._file = settings.sqlite_file
        if self.is_sqlite:
            self._engine, self.name = sqlite.sqlite_engine(self._file, self._busy_seconds), str(self._file)
        else:
            self._engine = _postgres_engine(settings.database_url)
            self.name = f"PostgreSQL database {self._engine.url.database}"
        # Our own writers take turns here, rather than poll SQLite's lock and give up.
        self._write_turn = Lock()
        try:
            with self.reading() as connection:
                is_ready = self._is_current(connection) and not self._needs_rewrite(connection)
            if not is_ready:
                with sqlite.setting_up(self._file) if self.is_sqlite else nullcontext():
                    self._migrate()
                    self._rewrite()
        except BaseException:
            self.close()
            raise

    def _is_current(self, connection: sa.Connection) -> bool:
        revision = _revision(connection)
        if revision > schema.REVISION:
            raise BabbleError(f"{self.name} is from a newer Babble. Upgrade Babble to use it.")
        return revision == schema.REVISION

    def _needs_rewrite(self, connection: sa.Connection) -> bool:
        """Whether the file predates erasing in place, so that stray copies of text may lie anywhere in it."""
        return (
            self.is_sqlite and connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() != sqlite.INCREMENTAL
        )

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (SQLAlchemyError, self._engine.dialect.loaded_dbapi.Error) as error:
            # Only the first line, and no chain: the rest may quote a message.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            failure = StoreError(f"Cannot use {self.name}: {cause}")
            failure.database, failure.cause = self.name, cause
            raise failure from None

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._write_turn, self.reading() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """A connection that sees the database as it was at one moment, whatever is written meanwhile."""
        with self.reading() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option(
            "script_location", str(resources.files("bot.store") / "migrations").replace("%", "%%")
        )
        with self.reading() as connection, self._spilling_into_data_folder(connection):
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:  # several hosts may start at once
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if not self._is_current(connection):
                if _revision(connection):
                    log.warning("Upgrading %s. This happens once, and is safe to interrupt.", self.name)
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
            connection.commit()

    @contextmanager
    def _spilling_into_data_folder(self, connection: sa.Connection) -> Iterator[None]:
        """For work on whole tables, whose copies are too large for memory and hold message text."""
        if not self.is_sqlite:
            yield
            return
        folder = str(self._file.parent).replace("'", "''")
        connection.exec_driver_sql(f"PRAGMA temp_store_directory = '{folder}'")
        connection.exec_driver_sql("PRAGMA temp_store = FILE")
        try:
            yield
        finally:
            connection.rollback()  # these cannot be set within a transaction that failed
            connection.exec_driver_sql(sqlite.TEMPORARY_IN_MEMORY)
            connection.exec_driver_sql("PRAGMA temp_store_directory = ''")

    def _rewrite(self) -> None:
        with self.reading() as connection:
            if not self._needs_rewrite(connection):
                return
            with self._spilling_into_data_folder(connection):
                connection.exec_driver_sql(f"PRAGMA auto_vacuum = {sqlite.INCREMENTAL}")
                connection.exec_driver_sql("VACUUM")
        self.try_to_empty_log()

    def try_to_empty_log(self) -> bool:
        """Move SQLite's write-ahead log into the database and truncate it, unless a reader still needs it."""
        with self.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()  # writes go on meanwhile
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
            try:
                with self._write_turn:
                    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {int(self._busy_seconds * 1000)}")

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
            connect_args={name: value for name, value in _PATIENCE.items() if name not in url.query},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise BabbleError(
            'PostgreSQL needs its driver. In the checkout, run: pip install ".[postgres]"'
        ) from None
