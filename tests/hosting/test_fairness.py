"""One server's work goes in turn with the others', and what is heard is safe however long the writer takes."""

import asyncio
import logging
from contextlib import closing
from threading import Event

import pytest

from bot.message import MAX_ID
from bot.services.channels import channel
from bot.services.files.indexes import Indexes
from bot.services.hosting.runtime import running_services
from bot.store import changes as ch
from bot.store.reading import Store
from bot.store.records import Place
from bot.store.unsaved import Reserve
from bot.store.writing import apply_changes, erase_a_step
from bot.timings import Timings
from tests.loopback import eventually
from tests.running import SMALL_INDEX
from tests.store.rows import AUTHOR, BASE, CHANNEL, ELSEWHERE, GUILD, OTHER_GUILD, heard, texts


@pytest.fixture
async def services(settings):
    async with running_services(settings) as running:
        yield running


def fill(store, count, text="line"):
    apply_changes(store, [heard(number, text) for number in range(count)])


@pytest.mark.parametrize(
    "burst",
    [
        [heard(number, "flood") for number in range(20_000, 40_000)],
        [ch.Delete(GUILD, [BASE + number]) for number in range(10_000)],
        [ch.Delete(GUILD, list(range(BASE, BASE + 10_000)))],
        [ch.ResetChannel(GUILD, CHANNEL.id, 1)],
        [ch.EraseMember(ch.EVERYWHERE, AUTHOR, MAX_ID)],
    ],
    ids=["flood", "deletions", "one large deletion", "fresh start", "opt-out"],
)
async def test_another_server_s_changes_overtake_a_burst(services, burst):
    services.timings.erasing_step_seconds = 0
    services.settings.sizes.smallest_index = 10**9
    fill(services.store, 10_000)
    for change in *burst, heard(50_000, "mine", place=ELSEWHERE, author=7), ch.Delete(OTHER_GUILD, [5]):
        services.write_queue.add(change)

    assert await services.write_queue.saved(server=OTHER_GUILD, member=7)

    assert len(services.write_queue) > 0 and texts(services.store, ELSEWHERE) == ["mine"]
    await services.write_queue.saved()
    assert len(texts(services.store)) in (0, 30_000)


async def test_a_flood_of_long_messages_fills_only_its_own_server_s_queue(services):
    services.settings.sizes.queued_chat = 1_000

    for number in range(10):
        services.write_queue.add(heard(number, "あ" * 4_000))

    assert services.write_queue.is_full_for(GUILD) and not services.write_queue.is_full_for(OTHER_GUILD)


async def test_an_erasure_is_set_aside_while_the_writer_is_busy_and_health_notices(services, settings):
    services.timings.stalled_seconds = 0
    deletion = ch.Delete(GUILD, [BASE])

    with services.store.writing():
        services.write_queue.add(deletion)
        await eventually(lambda: Reserve(settings.data).read() == [deletion])
        assert services.write_queue.is_stalled and not services.write_queue.problem

    await eventually(lambda: Reserve(settings.data).read() == [])


async def test_a_wide_erasure_that_a_crash_cut_short_is_finished_at_the_next_start(settings):
    with closing(Store(settings, Timings(erasing_step_seconds=0))) as store:
        fill(store, 1_000)
        assert not erase_a_step(store, ch.ResetChannel(GUILD, CHANNEL.id, 1))

    async with running_services(settings) as services:
        assert services.store.message_count() == 0


@pytest.mark.parametrize("step", ["load", "fold_in"])
async def test_a_server_with_many_slow_channels_leaves_a_thread_for_the_others(services, monkeypatch, step):
    may_finish, real = Event(), getattr(channel.ChannelModel, step)

    def slowly(model, *arguments, **options):
        if model.guild == GUILD:
            may_finish.wait(60)
        real(model, *arguments, **options)

    async def hear_and_open(place):
        await services.model_cache.open(place.guild, place.channel)
        services.write_queue.add(ch.Heard(place, place.id, AUTHOR, "hello"))
        return len((await services.model_cache.open(place.guild, place.channel)).current())

    monkeypatch.setattr(channel.ChannelModel, step, slowly)
    crowd = asyncio.gather(*(hear_and_open(Place(number, GUILD, number)) for number in range(1, 9)))

    assert await hear_and_open(ELSEWHERE) == 1 and not crowd.done()
    may_finish.set()
    assert await crowd == [1] * 8


async def test_another_server_s_export_waits_for_one_of_a_crowd_at_most(services):
    finished = []

    async def export(guild):
        await services.exports.of_member(AUTHOR, guild, 10**6)
        finished.append(guild)

    await asyncio.gather(*map(export, [GUILD] * 20), export(OTHER_GUILD))

    assert finished.index(OTHER_GUILD) <= 1


async def test_few_long_messages_are_indexed_by_the_worker_and_not_in_the_bot(settings, monkeypatch):
    with closing(Store(settings)) as store:
        fill(store, 300, "marmalade " * 400)
    tokenized = []
    build = channel.build_segments
    monkeypatch.setattr(
        channel, "build_segments", lambda batches: build(tokenized.extend(batches) or tokenized)
    )

    async with running_services(settings) as services:
        assert len((await services.model_cache.open(GUILD, CHANNEL.id)).current()) == 300

    assert tokenized == [] and list(settings.data.glob("indexes/*/*.babble"))


async def test_one_deletion_rewrites_one_small_index_file(services, settings):
    settings.sizes.smallest_index, settings.sizes.largest_index = SMALL_INDEX, 500 * ch.USUAL_WEIGHT
    fill(services.store, 2_000)
    await services.model_cache.open(GUILD, CHANNEL.id)
    before = {path: path.stat().st_ino for path in settings.data.glob("indexes/*/*")}

    services.write_queue.add(ch.Delete(GUILD, [BASE + 700]))
    await services.sweeper.sweep()

    assert sorted(path.stat().st_ino == inode for path, inode in before.items()) == [False, True, True, True]
    assert len((await services.model_cache.open(GUILD, CHANNEL.id)).current()) == 1_999


def test_an_edit_during_indexing_does_not_put_its_message_in_the_file_twice(settings):
    class Edited(Store):
        def messages(self, *span):
            yield from super().messages(*span)
            apply_changes(self, [ch.Heard(CHANNEL, BASE, AUTHOR, "edited", version=BASE + 10**6)])

    with closing(Edited(settings)) as store:
        fill(store, 300, "marmalade " * 400)
        files = Indexes(store, settings, CHANNEL.id)
        files.extend()

        assert [len(part) for file in files.files() for part in files.load(file)] == [299]


async def test_the_log_tells_of_erasures_sweeps_and_each_hour_but_quotes_nobody(settings, caplog):
    caplog.set_level(logging.INFO, "bot")
    async with running_services(settings, Timings(summary_seconds=0.01)) as services:
        for change in heard(1, "marmalade"), heard(2, "marmalade"), ch.Delete(GUILD, [BASE + 1]):
            services.write_queue.add(change)
        await eventually(lambda: "2 learned, 0 replies, 1 deletions" in caplog.text)
        services.learner.opt_out(AUTHOR)

    assert f"user {AUTHOR}, who opted out" in caplog.text and "Swept" in caplog.text
    assert "marmalade" not in caplog.text
