"""What happens while the bot is down, off the gateway or shut out."""

import pytest
from msgspec.structs import replace

from bot.gateway.fetcher import Fetcher
from tests.forgetting.site import numbered, stored_texts
from tests.loopback import BOT_DEFAULT, bits, eventually


@pytest.fixture(params=["down", "off_the_gateway"])
def away(request, live):
    return getattr(live, request.param)


async def test_what_was_said_deleted_and_edited_meanwhile_is_caught_up(live, away):
    _, deleted, edited = live.say_all(["kept", "deleted", "typo"])

    async with away():
        live.discord.delete(deleted)
        live.discord.edit(edited, "fixed")
        live.say_all(numbered("missed", 250))

    assert await live.texts() == ["fixed", "kept", *numbered("missed", 250)]


async def test_the_past_from_before_the_bot_is_no_gap(site):
    site.say("before")
    site.say("before, in a thread", site.discord.add_thread(site.general))
    old = site.discord.add_thread(site.general)
    site.say("before, in an archived thread", old)
    site.discord.archive(old)
    await site.start()

    async with site.down():
        site.say("missed")
        site.say("missed in a reopened thread", old)

    assert await site.texts() == ["missed", "missed in a reopened thread"]


async def test_channels_and_threads_made_meanwhile_are_caught_up(live, away):
    async with away():
        channel = live.discord.add_channel(live.server)
        live.say("new channel", channel)
        live.say("its thread", live.discord.add_thread(channel))
        short_lived = live.discord.add_thread(live.general)
        live.say("archived again", short_lived)
        live.discord.archive(short_lived)

    assert await live.texts(channel) == ["its thread", "new channel"]
    assert await live.texts() == ["archived again"]


async def test_an_archived_thread_is_kept_and_checked(live, away):
    thread = live.discord.add_thread(live.general)
    _, deleted = live.say_all(["kept", "deleted"], thread)
    live.discord.archive(thread)

    async with away():
        live.discord.delete(deleted)

    assert await live.texts() == ["kept"]


async def test_the_first_reply_waits_for_the_check(live, monkeypatch):
    async def never(*_):
        pass

    monkeypatch.setattr(Fetcher, "check_when_idle", never)
    doomed = live.say("the marmalade is a secret")
    async with live.down():
        live.discord.delete(doomed)
    assert stored_texts(live.settings, live.general) == ["the marmalade is a secret"]

    assert "marmalade" not in (await live.answer("babble", prompt="marmalade")).content


async def test_a_live_message_does_not_move_the_cursor_past_a_gap(live):
    await live.stop()
    live.say("missed")
    live.discord.fail_next("GET .*/messages", 400, times=1000)
    await live.start(wait=False)
    live.say("live")
    await eventually(lambda: stored_texts(live.settings, live.general) == ["live"])
    await live.stop()
    live.discord._failures.clear()

    await live.start()

    assert await live.texts() == ["live", "missed"]


async def test_catch_up_outlasts_failed_requests(live):
    async with live.down():
        live.say("missed")
        live.discord.fail_next("GET .*/messages", 400, times=3)

    assert await live.texts() == ["missed"]


async def test_what_was_said_while_learning_was_off_is_never_caught_up(live):
    await live.answer("babble-admin learning", enabled=False)
    async with live.down():
        live.say("while off and down")
    live.say("while off")
    await live.answer("babble-admin learning", enabled=True)
    async with live.down():
        live.say("while on")
    await live.history()

    assert await live.texts() == ["while on"]


@pytest.mark.parametrize("what", ["server", "channel", "thread", "archived thread", "private thread"])
async def test_a_removal_or_deletion_made_meanwhile_soon_leaves_the_disk(live, away, what):
    place = live.general
    if "thread" in what:
        place = live.discord.add_thread(live.general, private="private" in what)
    live.say("marmalade", place)
    if "archived" in what:
        live.discord.archive(place)
    elsewhere = live.discord.add_server().channel("general")
    live.say("kept", elsewhere)

    async with away():
        assert live.on_disk("marmalade")
        live.discord.kick(live.server) if what == "server" else live.discord.delete_channel(place)

    await eventually(lambda: not live.on_disk("marmalade"))
    assert await live.texts(elsewhere) == ["kept"]


async def test_an_outage_erases_nothing_and_is_caught_up(live, away):
    live.say("kept")
    live.discord.start_outage(live.server)
    for _ in range(2):
        async with away():
            pass
    live.say("during the outage")

    live.discord.end_outage(live.server)

    assert await live.texts() == ["during the outage", "kept"]


async def test_another_bot_s_token_erases_nothing(live):
    live.say("kept")
    async with live.down():
        live.discord.kick(live.server)
        live.discord.bot.id += 1

    assert stored_texts(live.settings, live.general) == ["kept"]


async def test_a_host_leaves_the_servers_of_other_shards_alone(live):
    live.say("kept")
    async with live.down():
        live.discord.shards = 2
        live.settings = replace(live.settings, shard_ids=str(1 - (live.server.id >> 22) % 2), shard_count=2)

    assert stored_texts(live.settings, live.general) == ["kept"]


@pytest.mark.parametrize("right", ["view_channel", "read_message_history"])
async def test_lost_access_erases_nothing(live, away, right):
    live.say("kept")
    live.say("kept too", live.discord.add_thread(live.general))

    async with away():
        live.discord.overwrite(live.general, live.discord.bot, deny=right)
    await live.answer("babble")

    assert await live.texts() == ["kept", "kept too"]


@pytest.mark.parametrize("by_role", [False, True])
async def test_an_empty_page_is_not_taken_for_deletion_when_the_bot_missed_losing_access(live, by_role):
    live.say("kept")
    await live.idle()
    if by_role:
        for role in live.server.everyone, live.server.bot_role:
            live.discord.set_permissions(role, BOT_DEFAULT & ~bits("read_message_history"), dispatch=False)
    else:
        live.discord.overwrite(live.general, live.discord.bot, deny="read_message_history", dispatch=False)

    assert "Read Message History" in (await live.answer("babble-admin history")).content
    live.client.fetcher.lose_step(live.services.learner.places_in(live.server.id))
    await live.answer("babble", None, live.server.owner)

    assert live.discord.requested("GET .*/messages")
    assert await live.texts() == ["kept"]


@pytest.mark.parametrize("let_in_while_down", [False, True])
async def test_a_bot_let_back_in_drops_what_was_deleted_and_skips_what_it_was_not_to_hear(
    live, let_in_while_down
):
    thread = live.discord.add_thread(live.general)
    _, deleted = live.say_all(["kept", "deleted"])
    await live.idle()
    live.discord.overwrite(live.general, live.discord.bot, deny="view_channel")
    await live.idle()
    live.discord.delete(deleted)
    for place in live.general, thread:
        live.say("not for the bot", place)

    if let_in_while_down:
        async with live.down():
            live.discord.overwrite(live.general, live.discord.bot)
    else:
        live.discord.overwrite(live.general, live.discord.bot)

    assert await live.texts() == ["kept"]
    async with live.down():
        live.say("missed")
    assert await live.texts() == ["kept", "missed"]
