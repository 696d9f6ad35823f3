"""Age limits, with Discord's time given as an id."""

import json
import random
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

from bot.message import Message, id_from_time
from bot.ngram.index.builder import build_segments
from bot.ngram.index.file import read_model, write_draft
from bot.services.forgetting.expiry import DAY
from bot.services.hosting.runtime import running_services
from bot.services.training import trainer
from bot.store import changes as ch
from tests.site import files_holding
from tests.store.rows import AUTHOR, CHANNEL, ELSEWHERE, GUILD, THREAD
from tests.texts import small_talk

NOW = id_from_time(1_700_000_000_000)  # years from the host's clock, which must not matter


def aged(days, content, place=CHANNEL):
    return ch.Heard(place, NOW - days * DAY + place.id % 100, AUTHOR, content)


@asynccontextmanager
async def running(settings, *changes):
    async with running_services(settings) as services:
        for change in ch.SavePlaces([CHANNEL, THREAD, ELSEWHERE]), *changes:
            services.write_queue.add(change)
        yield services


async def said(services, place=CHANNEL):
    await services.write_queue.saved()
    opened = await services.model_cache.open(place.guild, place.channel)
    return sorted(message.content for message in opened.current().messages())


async def test_a_limit_erases_older_discord_messages_and_nothing_else(either_settings):
    settings = either_settings
    imported = [
        Message("zqexported", str(AUTHOR), NOW - 50 * DAY),
        Message("new export", str(AUTHOR), NOW - DAY),
        Message("a book"),
        Message("another app", str(AUTHOR), -5),
    ]
    settings.models.mkdir()
    path = settings.models / f"{CHANNEL.id}.babble"
    write_draft(path, build_segments([imported])).replace(path)
    chat = aged(40, "zqold"), aged(31, "zqthread", THREAD), aged(29, "recent"), aged(40, "far", ELSEWHERE)
    async with running(settings, *chat) as services:
        assert len(await said(services)) == 7
        assert await services.expiry.count(GUILD, {CHANNEL.id}, 30, NOW) == 3

        services.expiry.set_limit(GUILD, 30, NOW)
        services.write_queue.add(aged(45, "zqhistory"))

        assert await said(services) == ["a book", "another app", "new export", "recent"]
        assert await said(services, ELSEWHERE) == ["far"]
    assert files_holding(settings, "zqold", "zqthread", "zqexported", "zqhistory") == []


@pytest.mark.parametrize(
    ("admin_days", "host_days", "days"), [(0, 0, 0), (5, 0, 5), (0, 5, 5), (9, 5, 5), (3, 5, 3)]
)
async def test_the_shorter_limit_wins_and_moves_daily(settings, admin_days, host_days, days):
    chat = [aged(age, str(age)) for age in range(10)]
    async with running(replace(settings, keep_days=host_days), *chat) as services:
        services.expiry.set_limit(GUILD, admin_days, NOW)
        assert len(await said(services)) == (days + 1 if days else 10)

        services.expiry.apply(GUILD, NOW + DAY // 2)
        assert services.expiry.cutoff(GUILD) == (NOW - days * DAY if days else 0)
        services.expiry.apply(GUILD, NOW + DAY)
        assert len(await said(services)) == (days or 10)


async def test_after_a_limit_is_lifted_history_may_learn_again_but_no_import_may(settings, tmp_path):
    deleted = aged(41, "deleted")
    rows = [{"id": str(each.id), "content": each.content} for each in (deleted, aged(1, "recent"))]
    async with running(settings, deleted, ch.Delete(GUILD, [deleted.id])) as services:
        services.expiry.set_limit(GUILD, 30, NOW)
        services.expiry.set_limit(GUILD, 0, NOW)
        services.write_queue.add(aged(40, "still on Discord"))
        assert await said(services) == ["still on Discord"]

    export = tmp_path / "export.jsonl"
    export.write_text("\n".join(map(json.dumps, rows)))
    targets = trainer.plan(settings, trainer.sources_in([export], lambda size: None), CHANNEL.id, None)
    trainer.train(settings, targets, replace=False)

    assert [message.content for message in read_model(targets[0].path).messages()] == ["recent"]


async def test_under_a_limit_the_data_folder_levels_off_over_a_year(settings):
    settings.sizes.smallest_index, settings.sizes.largest_index = 64_000, 150_000
    rng, lines, sizes = random.Random(0), small_talk(2_000), []
    async with running(replace(settings, keep_days=30)) as services:
        for day in range(0, 365, 10):
            ids = [NOW + day * DAY + number for number in range(1_000)]
            for message_id in ids:
                services.write_queue.add(
                    ch.Heard(CHANNEL, message_id, AUTHOR + rng.randrange(20), rng.choice(lines))
                )
            services.write_queue.add(ch.Delete(GUILD, rng.sample(ids, 100)))
            services.expiry.apply(GUILD, ids[0])
            assert await services.sweeper.sweep()
            await services.sweeper.reclaim_space()
            services.store.try_to_empty_log()
            sizes.append(
                sum(path.stat().st_size for path in settings.data.rglob("*.*") if path.suffix != ".draft")
            )
        assert len(await said(services)) == 4 * 900
        assert 1 < len(list(settings.data.glob("indexes/*/*"))) < 8

    assert max(sizes[-9:]) < 1.1 * max(sizes[6:15])
