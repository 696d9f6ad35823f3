"""A failing database, a full queue and bad index files."""

import asyncio
import os
import shutil
import time

import psutil
import pytest

from bot.errors import BabbleError
from bot.services import worker
from bot.services.learning import write_queue
from bot.store.changes import Delete
from bot.store.database import StoreError
from bot.store.writing import apply_changes
from bot.timings import Timings
from tests.loopback import eventually
from tests.site import numbered, stored_texts


async def test_a_message_is_stored_though_nobody_waits_for_it(live):
    live.say("hello there")

    assert await eventually(lambda: stored_texts(live.settings, live.general)) == ["hello there"]


async def test_a_locked_database_is_logged_once_and_learning_resumes(live, caplog):
    live.say("before")
    await live.idle()

    with live.locked_database():
        live.say("during")
        await eventually(lambda: live.services.write_queue.problem)
        assert (await live.answer("babble")).content

    assert await live.texts() == ["before", "during"]
    assert caplog.text.count("database is locked") == 1


async def test_deletions_and_edits_leave_replies_at_once_though_the_database_is_locked(live):
    deleted, edited = live.say_all(["the marmalade is a secret", "the porridge is a secret"])
    await live.texts()

    with live.locked_database():
        live.discord.delete(deleted)
        live.discord.edit(edited, "nothing to see")
        for word in "marmalade", "porridge":
            assert word not in (await live.answer("babble", prompt=word)).content
        assert not (await live.answer("privacy export")).files


async def test_erasures_and_settings_outlive_a_stop_while_the_database_is_locked(live):
    deleted, edited, *_ = live.say_all(["deleted", "typo", *numbered("line", 210)])
    live.say("opted out", author=live.bystander)
    live.say("forgotten", live.other)
    await live.idle()

    with live.locked_database():
        live.discord.delete(deleted)
        live.discord.edit(edited, "marmalade")
        live.say("unsaved, then forgotten", live.other)
        live.say_all(numbered("unsaved", 3))
        assert "not stored it yet" in (await live.confirm("privacy optout", None, live.bystander)).content
        await live.confirm("babble-admin forget", live.other)
        await live.answer("babble-admin block", word="turnip")
        await live.stop()
    assert live.on_disk("marmalade", "unsaved 0") == []
    await live.start()

    assert await live.texts() == [*numbered("line", 210), "marmalade", *numbered("unsaved", 3)]
    assert await live.texts(live.other) == []
    assert "turnip" in (await live.answer("babble-admin status")).content


async def test_what_was_set_aside_is_not_applied_again_after_the_database_recovers(live):
    with live.locked_database():
        await live.confirm("privacy optout")
    await live.idle()
    await live.answer("privacy optin")
    live.say("welcome back")

    await live.restart()

    assert await live.texts() == ["welcome back"]


async def test_a_commit_that_only_seemed_to_fail_still_reaches_the_open_model(live, monkeypatch):
    def commit_and_lose_the_connection(database, changes):
        monkeypatch.setattr(write_queue, "apply_changes", apply_changes)
        apply_changes(database, changes)
        raise StoreError("The connection was lost")

    edited = live.say("typo")
    await live.texts()
    monkeypatch.setattr(write_queue, "apply_changes", commit_and_lose_the_connection)

    live.discord.edit(edited, "fixed")

    assert await live.texts() == ["fixed"]


async def test_a_full_queue_leaves_a_gap_for_catch_up_and_drops_no_deletion(live):
    early = live.say_all(numbered("early", 150))
    await live.idle()
    live.settings.sizes.queued_chat = 20

    with live.locked_database():
        live.say_all(numbered("flood", 300))
        live.discord.delete(early[0])
        await live.discord.delivered()
        await eventually(lambda: live.services.write_queue.unsaved_erasures_in(live.server.id))
        assert len(live.services.write_queue) < 30

    assert await live.texts() == [*numbered("early", 150)[1:], *numbered("flood", 300)]


async def test_a_change_that_can_never_be_stored_holds_up_no_other(live, caplog):
    live.say("before")
    live.services.write_queue.add(Delete(live.server.id, [2**64]))
    live.say("after \x00 \ud800")

    assert await live.texts() == ["after \ufffd \ufffd", "before"]
    assert "Dropped a Delete" in caplog.text


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on file sizes")
async def test_a_full_disk_loses_nothing_and_learning_resumes(site):
    async with site.process() as bot:
        await bot.connected()
        doomed, _ = site.say_all(["deleted", "before"])
        await eventually(lambda: stored_texts(site.settings, site.general) == ["before", "deleted"])
        limits = psutil.Process(bot.pid).rlimit(psutil.RLIMIT_FSIZE)

        psutil.Process(bot.pid).rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
        site.say("during")
        site.discord.delete(doomed)
        await bot.logged("Cannot use .*babble.sqlite3.*Learning is delayed")
        psutil.Process(bot.pid).rlimit(psutil.RLIMIT_FSIZE, limits)

        await bot.logged("Learning has resumed")
        assert await bot.terminate() == 0
        assert "Traceback" not in bot.log
    assert stored_texts(site.settings, site.general) == ["before", "during"]


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[content.index(b"line")] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("harm", [os.unlink, flip_a_byte, lambda path: path.write_bytes(b"")])
async def test_a_missing_or_damaged_index_is_rebuilt(live, harm):
    live.say_all(numbered("line", 40))

    async with live.down():
        harm(live.index_files()[0])
        assert stored_texts(live.settings, live.general) == numbered("line", 40)

    assert await live.texts() == numbered("line", 40)
    assert any(name.endswith(".babble") for name in live.on_disk("line"))


async def test_indexes_newer_than_a_restored_database_are_not_believed(live, tmp_path):
    live.say_all(numbered("old", 10))
    async with live.down():
        shutil.copy(live.settings.sqlite_file, tmp_path / "backup")
    gone = live.say_all(["marmalade"] * 40)

    async with live.down():
        shutil.copy(tmp_path / "backup", live.settings.sqlite_file)
        live.discord.bulk_delete(gone)
        live.say_all(numbered("new", 20))

    assert await live.texts() == [*numbered("new", 20), *numbered("old", 10)]
    assert await live.sweep()
    assert live.on_disk("marmalade") == []


def finish_late(path):
    path.with_suffix(".begun").touch()
    while not path.with_suffix(".released").exists():
        time.sleep(0.01)
    path.touch()


async def test_a_job_keeps_its_turn_when_its_caller_is_cancelled(tmp_path):
    pool, path = worker.Worker(worker.worker_process, Timings(worker_idle_seconds=0)), tmp_path / "done"
    caller = asyncio.create_task(pool.run(finish_late, path))
    await eventually(path.with_suffix(".begun").exists, 60)

    caller.cancel()
    await asyncio.wait([caller])
    path.with_suffix(".released").touch()
    await pool.close()

    assert path.exists()


async def test_a_worker_that_died_is_replaced():
    pool = worker.Worker(worker.worker_process, Timings())

    with pytest.raises(BabbleError, match="worker process died"):
        await pool.run(os._exit, 1)

    assert await pool.run(abs, -1) == 1
    await pool.close()


async def test_a_worker_that_was_killed_while_idle_costs_no_job():
    pool = worker.Worker(worker.worker_process, Timings())
    first = await pool.run(os.getpid)

    psutil.Process(first).kill()

    assert await pool.run(os.getpid) != first
    await pool.close()
