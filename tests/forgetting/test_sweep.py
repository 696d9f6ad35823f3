"""Erased words leave the raw bytes on disk."""

import random

import pytest

from bot.services.forgetting import sweeper
from bot.services.worker import Worker, worker_process
from bot.timings import Timings
from tests.forgetting.secret_words import secret_word, secret_words_on_disk
from tests.loopback import eventually
from tests.site import numbered

ROWS = 12_000


@pytest.fixture
async def search(settings):
    """In another process: closing a file that SQLite has open in this one would drop its locks."""
    searcher = Worker(worker_process, Timings())
    yield lambda: searcher.run(secret_words_on_disk, settings)
    await searcher.close()


@pytest.mark.parametrize("moment", ["periodic sweep", "start", "clean exit"])
async def test_no_erased_word_is_left_among_thousands_stored_in_shuffled_order(
    bare_site, search, monkeypatch, moment
):
    site, rng = bare_site, random.Random(0)
    if moment == "periodic sweep":
        site.timings.sweep_seconds = 1
    old = site.say_all(f"long ago {secret_word(ROWS + number)}" for number in range(300))
    site.train(site.export_file(old))
    await site.start()
    ids = [site.discord.world.next_id() for _ in range(ROWS)]
    rng.shuffle(ids)
    said = [
        site.say(
            f"{'padding ' * rng.randrange(12)}{secret_word(number)}",
            author=site.bystander if number % 10 == 0 else site.author,
            id=message_id,
        )
        for number, message_id in enumerate(ids)
    ]
    await site.idle()
    assert site.index_files()

    for _ in range(20):
        site.discord.bulk_delete(rng.sample(said + old, 100))
    for message in rng.sample([each for each in said + old if not each.deleted], 200):
        site.discord.edit(message, "edited")
    await site.confirm("privacy forget", None, site.bystander)
    await site.idle()
    surviving = (each for each in said + old if not each.deleted and each.author is site.author)
    kept = {message.content.split()[-1] for message in surviving} - {"edited"}

    if moment == "start":
        with monkeypatch.context() as crash:
            crash.setattr(sweeper.Sweeper, "sweep", lambda self: self._write_queue.saved())
            await site.stop()
        assert await search() > kept
        site.timings.first_hurried_seconds = 3600
        await site.start()
    elif moment == "clean exit":
        await site.stop()

    async def is_swept():
        try:
            return await search() == kept
        except FileNotFoundError:  # a draft has just been renamed
            return False

    assert await eventually(is_swept, 0 if moment == "clean exit" else 60)


async def test_steady_deletions_rebuild_nothing_before_the_sweep(live):
    said = live.say_all(numbered("line", 100))
    await live.texts()
    before = [(path, path.stat().st_mtime_ns) for path in live.index_files()]

    for count, message in enumerate(said[:20], 1):
        live.discord.delete(message)
        assert len(await live.texts()) == 100 - count

    assert before and before == [(path, path.stat().st_mtime_ns) for path in live.index_files()]


async def test_drafts_and_superseded_indexes_that_a_crash_left_are_cleared_at_start(live):
    live.say_all(numbered("line", 20))
    async with live.down():
        folder = live.index_files()[0].parent
        live.settings.models.mkdir()
        for path in (
            folder / "0-1.babble",
            folder / "0-9.babble.x.draft",
            live.settings.models / "1.babble.x.draft",
        ):
            path.write_text("marmalade")

    await eventually(lambda: not live.on_disk("marmalade"))
    assert await live.texts() == numbered("line", 20)


async def test_a_damaged_index_does_not_keep_an_erased_member_s_words(live):
    live.say_all(["marmalade"] * 20)
    await live.idle()
    for path in live.index_files():
        path.write_bytes(path.read_bytes()[:-50])

    await live.confirm("privacy optout")

    assert await live.sweep()
    assert live.on_disk("marmalade") == []


async def test_an_index_that_there_is_no_room_to_rewrite_is_removed(live, monkeypatch):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    doomed, *_ = live.say_all(["marmalade", *numbered("line", 30)])
    await live.idle()
    monkeypatch.setattr("bot.services.files.indexes.write_draft", no_room)

    live.discord.delete(doomed)
    await live.sweep()

    assert live.on_disk("marmalade") == []
    assert await live.texts() == numbered("line", 30)
