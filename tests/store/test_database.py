import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner
from msgspec.structs import replace

from bot.cli.main import babble
from bot.errors import BabbleError
from bot.message import MAX_ID
from bot.services.hosting.moving import move_to_postgres
from bot.store import changes as ch
from bot.store import database, schema
from bot.store.database import StoreError
from bot.store.reading import Store
from bot.store.records import GuildSettings
from bot.store.unsaved import store_what_was_set_aside
from bot.store.writing import apply_changes
from tests.store.rows import AUTHOR, BASE, BYSTANDER, CHANNEL, GUILD, THREAD, every_row, heard, texts


def test_the_migrations_produce_exactly_the_schema(store):
    with store.reading() as connection:
        context, inspector = MigrationContext.configure(connection), sa.inspect(connection)

        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION
        for table in schema.metadata.sorted_tables:
            assert (
                inspector.get_pk_constraint(table.name)["constrained_columns"]
                == table.primary_key.columns.keys()
            )
            assert [column["name"] for column in inspector.get_columns(table.name)] == table.columns.keys()


def test_a_database_from_a_newer_babble_is_refused_untouched(store, either_settings):
    apply_changes(store, [heard(1, "kept")])
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = every_row(store)

    with pytest.raises(BabbleError, match="newer Babble"):
        Store(either_settings)

    assert every_row(store) == before
    with store.reading() as connection:
        assert MigrationContext.configure(connection).get_current_revision() == "9999"


def test_a_failure_quotes_no_message(store):
    apply_changes(store, [heard(1, "marmalade")])
    with pytest.raises(StoreError) as failure, store.writing() as connection:
        connection.execute(schema.messages.insert().values(content="marmalade"))

    assert "marmalade" not in str(failure.value) and failure.value.__suppress_context__


def test_compacting_is_owed_only_after_text_was_deleted(store):
    apply_changes(store, [heard(1, "one"), heard(2, "two"), ch.Delete(GUILD, [BASE + 3])])
    assert not every_row(store)["unswept"]
    apply_changes(store, [ch.Delete(GUILD, [BASE + 1])])
    assert every_row(store)["unswept"]

    store.compact()

    assert (every_row(store)["unswept"], texts(store)) == ([], ["two"])


def test_compacting_stays_owed_while_another_program_reads_the_old_pages(settings, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with closing(Store(settings)) as store:
        apply_changes(store, [heard(1, "marmalade")])
        with closing(sqlite3.connect(settings.sqlite_file, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM messages").fetchall()
            apply_changes(store, [ch.Delete(GUILD, [BASE + 1])])
            with pytest.raises(StoreError, match="another program"):
                store.compact()

        store.compact()

        assert not any(b"marmalade" in path.read_bytes() for path in settings.data.iterdir())


def test_compacting_waits_for_the_bot_s_own_write_however_long_it_takes(settings, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    with closing(Store(settings)) as store, ThreadPoolExecutor() as threads:
        apply_changes(store, [heard(1, "one"), ch.Delete(GUILD, [BASE + 1])])
        with store.writing():
            compacting = threads.submit(store.compact)
            time.sleep(0.1)

        compacting.result()

        assert not every_row(store)["unswept"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_storing_copies_no_text_to_a_temporary_file_before_or_after_compacting(settings):
    open_at_commits = []

    def note_open_files(connection):
        open_at_commits.extend(str(link.resolve()) for link in Path("/proc/self/fd").iterdir())

    def from_many_authors(first):
        return [heard(first + number, "marmalade", author=AUTHOR + number % 200) for number in range(20_000)]

    with closing(Store(settings)) as store:
        with store.reading() as connection:
            sa.event.listen(connection.engine, "commit", note_open_files)
        for first in 0, 20_000, 40_000:
            apply_changes(store, [*from_many_authors(first), ch.Delete(GUILD, [BASE + first])])
            store.compact()

    assert str(settings.sqlite_file) in open_at_commits
    assert [name for name in open_at_commits if "etilqs" in name] == []  # SQLite's prefix for temporary files


def test_a_file_that_is_no_database_is_named_and_left_alone(settings):
    settings.data.mkdir()
    settings.sqlite_file.write_bytes(b"not a database" * 100)

    with pytest.raises(StoreError, match=r"babble\.sqlite3"):
        Store(settings)

    assert settings.sqlite_file.read_bytes() == b"not a database" * 100


def test_damaged_unsaved_erasures_are_not_skipped_in_silence(settings):
    with closing(Store(settings)) as store:
        (settings.data / "unsaved.json").write_text("[{")

        with pytest.raises(BabbleError, match=r"unsaved\.json is damaged"):
            store_what_was_set_aside(settings.data, store)


def test_move_store_copies_every_table_and_numbering_goes_on(settings, postgres_url):
    changes = [
        *(ch.SavePlaces([CHANNEL]), ch.SaveSettings(GUILD, GuildSettings(blocked=("turnip",)))),
        *(ch.ResetChannel(GUILD, CHANNEL.id, 1), ch.EraseThread(GUILD, THREAD.id)),
        *(heard(1, "猫が好き"), heard(2, "deleted"), ch.Delete(GUILD, [BASE + 2])),
        *(ch.EraseMember(ch.EVERYWHERE, BYSTANDER, MAX_ID), ch.SavePrompt(BASE, CHANNEL, AUTHOR, "a prompt")),
    ]
    with closing(Store(settings)) as source:
        apply_changes(source, changes)

    result = CliRunner().invoke(babble, ["move-store"], env={"BABBLE_DATABASE_URL": postgres_url})

    assert "Moved 1 message" in result.output
    on_postgres = replace(settings, database_url=postgres_url)
    with closing(Store(settings)) as source, closing(Store(on_postgres)) as target:
        assert every_row(target) == every_row(source)
        apply_changes(target, [heard(3, "later"), ch.EraseMember(GUILD, BYSTANDER, 1)])
        assert list(target.ids(CHANNEL.id, 2, MAX_ID)) == [[BASE + 3]]


def test_move_store_refuses_a_database_in_use_and_leaves_it_as_it_was(settings, postgres_url):
    on_postgres = replace(settings, database_url=postgres_url)
    with closing(Store(settings)) as source, closing(Store(on_postgres)) as target:
        apply_changes(source, [heard(1, "one")])
        apply_changes(target, [ch.Delete(GUILD, [5])])
        before = every_row(target)

        with pytest.raises(BabbleError, match="already holds"):
            move_to_postgres(on_postgres, lambda count: None)

        assert every_row(target) == before


@pytest.mark.parametrize(
    ("url", "remedy"), [("", "Set BABBLE_DATABASE_URL"), ("postgresql:///x", "BABBLE_DATA_DIR")]
)
def test_move_store_names_what_is_missing(settings, url, remedy):
    with pytest.raises(BabbleError, match=remedy):
        move_to_postgres(replace(settings, database_url=url), lambda count: None)
