"""Erasing in place rests on how SQLite behaves, not on a promise of its own, so these read the raw bytes."""

import random
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from threading import Event

import psutil
import pytest
import sqlalchemy as sa

from bot.message import MAX_ID
from bot.store import changes as ch
from bot.store import upkeep
from bot.store.database import StoreError
from bot.store.reading import Store
from bot.store.upkeep import clear_erased_text, reclaim_space
from bot.store.writing import apply_changes, erase_a_step
from tests.store.rows import AUTHOR, BASE, CHANNEL, GUILD, every_row, heard, texts


@pytest.fixture
def sqlite(settings):
    with closing(Store(settings)) as store:
        yield store


def numbers_on_disk(settings):
    content = b"".join(path.read_bytes() for path in settings.data.iterdir() if path.is_file())
    return set(map(int, re.findall(rb"zq(\d+)qz", content)))


def marked(number, rng):
    """Some are longer than a page, with their mark at the start."""
    return f"zq{number}qz" + " padding" * (1_000 if number % 500 == 0 else rng.randrange(12))


def fill(store, numbers, rng):
    for first in range(0, len(numbers), 10_000):
        some = numbers[first : first + 10_000]
        apply_changes(store, [heard(each, marked(each, rng), author=AUTHOR + each % 50) for each in some])


def delete(store, numbers):
    apply_changes(store, [ch.Delete(GUILD, [BASE + number for number in numbers])])


def test_none_of_90_000_erased_among_300_000_is_left(sqlite, settings):
    rng, alive = random.Random(0), set()
    numbers = rng.sample(range(300_000), 300_000)
    for first in range(0, 300_000, 50_000):
        fill(sqlite, numbers[first : first + 50_000], rng)
        alive.update(numbers[first : first + 50_000])
        doomed = rng.sample(sorted(alive), 15_000)
        delete(sqlite, doomed)
        alive.difference_update(doomed)

    assert clear_erased_text(sqlite)

    assert len(alive) == 210_000 and numbers_on_disk(settings) == alive


def test_erased_and_expired_prompts_leave_no_bytes(sqlite, settings):
    rng = random.Random(0)
    numbers = rng.sample(range(1_500), 1_500)
    apply_changes(
        sqlite,
        [ch.SavePrompt(BASE + each, CHANNEL, AUTHOR + each % 3, marked(each, rng)) for each in numbers],
    )

    apply_changes(sqlite, [ch.EraseMember(GUILD, AUTHOR, MAX_ID), ch.ExpirePrompts(BASE + 500)])
    clear_erased_text(sqlite)

    assert numbers_on_disk(settings) == {each for each in range(500, 1_500) if each % 3}


@pytest.mark.skipif(sys.platform != "linux", reason="counts the bytes that Linux was asked to write")
def test_a_deletion_writes_no_more_in_a_large_database(sqlite, settings):
    fill(sqlite, range(30_000), random.Random(0))
    sqlite.try_to_empty_log()
    before = psutil.Process().io_counters().write_chars

    delete(sqlite, [15_001])
    clear_erased_text(sqlite)
    reclaim_space(sqlite, Event())

    assert (
        psutil.Process().io_counters().write_chars - before
        < 200_000
        < settings.sqlite_file.stat().st_size / 20
    )


@pytest.mark.parametrize("crash_at", [None, 3, 25])
def test_space_is_given_back_amid_writes_and_crashes_and_leaves_no_copies(
    sqlite, settings, monkeypatch, crash_at
):
    rng, alive, steps = random.Random(0), set(range(0, 20_000, 5)), []
    fill(sqlite, range(20_000), rng)
    delete(sqlite, set(range(20_000)) - alive)
    clear_erased_text(sqlite)
    full_size = settings.sqlite_file.stat().st_size

    def between_steps(_):
        steps.append(new := 20_001 + len(steps))
        if len(steps) == crash_at:
            raise KeyboardInterrupt
        fill(sqlite, [new], rng)
        delete(sqlite, doomed := rng.sample(sorted(alive), 20))
        alive.difference_update(doomed)
        alive.add(new)

    with monkeypatch.context() as patch:
        patch.setattr(upkeep.time, "sleep", between_steps)
        if crash_at:
            with pytest.raises(KeyboardInterrupt):
                reclaim_space(sqlite, Event())
        reclaim_space(sqlite, Event())
    delete(sqlite, doomed := rng.sample(sorted(alive), 1_000))
    clear_erased_text(sqlite)

    assert numbers_on_disk(settings) == alive - set(doomed)
    assert {int(re.match(r"zq(\d+)", text)[1]) for text in texts(sqlite)} == alive - set(doomed)
    assert settings.sqlite_file.stat().st_size < 0.7 * full_size


def test_the_log_is_owed_a_sweep_only_after_text_was_erased(store):
    apply_changes(store, [heard(1, "one"), heard(2, "two"), ch.Delete(GUILD, [BASE + 3])])
    assert not clear_erased_text(store)

    delete(store, [1])

    assert [clear_erased_text(store), clear_erased_text(store), texts(store)] == [True, False, ["two"]]


def test_the_sweep_stays_owed_while_another_program_reads_the_old_pages(sqlite, settings):
    sqlite.timings.log_patience_seconds = 0.01
    apply_changes(sqlite, [heard(1, "zq1qz")])
    with closing(sqlite3.connect(settings.sqlite_file, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM texts").fetchall()
        delete(sqlite, [1])
        with pytest.raises(StoreError, match="another program"):
            clear_erased_text(sqlite)

    assert clear_erased_text(sqlite) and not numbers_on_disk(settings)


def test_a_wide_erasure_goes_in_steps_and_is_on_record_from_the_first(store):
    store.timings.erasing_step_seconds = 0
    apply_changes(store, [heard(number, "line") for number in range(250)])
    opt_out = ch.EraseMember(ch.EVERYWHERE, AUTHOR, MAX_ID)

    assert not erase_a_step(store, opt_out)
    assert (store.message_count(), store.has_opted_out(AUTHOR)) == (150, True)
    assert store.unfinished_erasures([1], 2) == [opt_out]

    assert [erase_a_step(store, opt_out) for _ in range(2)] == [False, True]
    assert (store.message_count(), store.unfinished_erasures(None, None)) == (0, [])
    assert len(every_row(store)["erased_members"]) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_text_is_copied_to_a_temporary_file(sqlite, settings):
    open_at_commits = []

    def note_open_files(connection):
        open_at_commits.extend(str(link.resolve()) for link in Path("/proc/self/fd").iterdir())

    with sqlite.reading() as connection:
        sa.event.listen(connection.engine, "commit", note_open_files)
    fill(sqlite, range(30_000), random.Random(0))
    delete(sqlite, range(25_000))
    reclaim_space(sqlite, Event())

    assert str(settings.sqlite_file) in open_at_commits
    assert [name for name in open_at_commits if "etilqs" in name] == []  # SQLite's prefix for temporary files
