"""What happens while the bot is down, off the gateway or shut out."""

import pytest
from msgspec.structs import replace

from tests.loopback import BOT_DEFAULT, bits, eventually, payloads
from tests.site import numbered, stored_texts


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


async def test_the_first_reply_waits_for_the_check(live):
    live.hold_back_the_audit()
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
    live.discord.stop_failing()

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
    places = live.services.learner.places
    places.lose_step(places.in_server(live.server.id))
    await live.answer("babble", None, live.server.owner, prompt="kept")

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


@pytest.mark.parametrize("status", [403, 503])
async def test_catch_up_outlasts_refusals_and_logs_them(live, caplog, status):
    async with live.down():
        live.say("missed")
        live.discord.fail_next("GET .*/messages", status, times=4)

    assert await live.texts() == ["missed"]
    assert f"Catch-up of channel {live.general.id} failed" in caplog.text


async def test_removal_and_a_new_invitation_within_one_gap_are_a_fresh_start(live, away):
    thread = live.discord.add_thread(live.general)
    live.say("marmalade from before")
    await live.answer("babble-admin chime", percent=0.001)
    async with away():
        live.discord.kick(live.server)
        live.say("marmalade while out")
        live.say("marmalade while out", thread)
        live.discord.archive(thread)
        live.discord.join(live.server)
    live.say("after")
    live.say("after, in the thread", thread)

    assert await live.texts() == ["after", "after, in the thread"]
    assert len(live.discord.posts) == 2
    assert "Chime: 0%" in (await live.answer("babble-admin status")).content
    await live.sweep()
    assert not live.on_disk("marmalade")


@pytest.mark.parametrize("unknown_to", ["the store", "Discord"])
async def test_a_missing_time_of_joining_erases_nothing(live, monkeypatch, unknown_to):
    live.say("kept")
    if unknown_to == "the store":  # as the first release left it
        live.services.guilds.change(live.server.id, joined_at=0)
    with monkeypatch.context() as patch:
        if unknown_to == "Discord":
            member = payloads.partial_member
            patch.setattr(payloads, "partial_member", lambda *about: member(*about) | {"joined_at": None})
        await live.restart()
    await live.restart()

    assert await live.texts() == ["kept"]
    assert live.services.guilds[live.server.id].joined_at >> 22 == live.server.joined_at >> 22


async def test_a_new_session_erases_nothing_where_the_library_reuses_its_objects(live, monkeypatch):
    live.say("kept")
    state = live.client._connection
    add = state._add_guild_from_data
    monkeypatch.setattr(
        state, "_add_guild_from_data", lambda data: state._get_guild(int(data["id"])) or add(data)
    )

    async with live.off_the_gateway():
        pass

    assert await live.texts() == ["kept"]


@pytest.mark.parametrize("change", ["edit", "pin", "edit unheard"])
@pytest.mark.parametrize("before", ["the bot arrived", "it was let in", "an admin's forget"])
async def test_touching_a_message_that_was_not_for_the_bot_teaches_it_nothing(site, before, change):
    discord = site.discord
    if before == "the bot arrived":
        message = site.say("old")
    await site.start()
    if before == "it was let in":
        discord.overwrite(site.general, discord.bot, deny="view_channel")
        message = site.say("old")
        await site.idle()
        discord.overwrite(site.general, discord.bot)
    elif before == "an admin's forget":
        message = site.say("old")
        site.train(site.export_file([message]))
        await site.confirm("babble-admin forget")
    await site.idle()
    site.say("new")

    if change == "edit unheard":
        async with site.down():
            discord.edit(message, "old, edited")
    else:
        discord.pin(message) if change == "pin" else discord.edit(message, "old, edited")

    assert await site.texts() == ["new"]


@pytest.mark.parametrize("held_by", ["history", "a model file"])
async def test_an_edit_of_an_old_message_that_is_held_replaces_it(site, held_by):
    message = site.say("a typo")
    await site.start()
    await site.history() if held_by == "history" else site.train(site.export_file([message]))

    site.discord.edit(message, "a fix")

    async def is_replaced():
        return await site.texts() == ["a fix"]

    assert await eventually(is_replaced)
