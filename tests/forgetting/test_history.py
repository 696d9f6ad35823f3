"""`/babble-admin history`."""

from tests.loopback import eventually
from tests.running import learned
from tests.site import numbered


def pages_fetched(site):
    return len(site.discord.requested(f"GET /channels/{site.general.id}/messages"))


async def start_slowly(site):
    """Leave a history of 1,000 messages under way, with a few pages read."""
    site.say_all(numbered("past", 1000))
    await site.start()
    site.timings.request_seconds = 0.1
    interaction = await site.run("babble-admin history")
    await eventually(lambda: pages_fetched(site) >= 3)
    site.discord.hold("GET .*/messages")
    return interaction


def speed_up(site):
    site.timings.request_seconds = 0.001
    site.discord.release()


async def test_history_learns_the_past_with_public_threads_and_nothing_twice(site):
    site.say_all(numbered("past", 250))
    for name, options in [("open", {}), ("archived", {}), ("private", {"private": True})]:
        site.say(name, site.discord.add_thread(site.general, name, **options))
    site.discord.archive(site.server.channel("archived"))
    site.say("beep", author=site.discord.add_user("another bot", bot=True))
    site.say("elsewhere", site.other)
    await site.start()
    site.say("live")

    await site.history()
    await site.history()

    assert await site.texts() == ["archived", "live", "open", *numbered("past", 250)]
    assert await site.texts(site.other) == []


async def test_history_in_a_post_reads_the_whole_forum(site):
    forum = site.discord.add_channel(site.server, kind="forum")
    for text in numbered("post", 120):
        site.say(text, post := site.discord.add_thread(forum))
        site.discord.archive(post)
    site.discord.archive(post, False)
    await site.start()

    await site.history(post)

    assert await site.texts(forum) == numbered("post", 120)


async def test_history_finds_old_deletions_and_edits_that_went_unheard(live):
    said = live.say_all(numbered("line", 300))
    await live.idle()
    live.discord.bulk_delete(said[:150], dispatch=False)
    live.discord.edit(said[150], "edited", dispatch=False)

    await live.history()

    assert await live.texts() == ["edited", *numbered("line", 300)[151:]]


async def test_history_empties_a_channel_whose_messages_are_all_gone(live):
    said = live.say_all(["one", "two"])
    await live.idle()
    live.discord.bulk_delete(said, dispatch=False)

    await live.history()

    assert await live.texts() == []


async def test_history_names_the_missing_permission(live):
    live.discord.overwrite(live.general, live.discord.bot, deny="read_message_history")

    assert "Read Message History" in (await live.answer("babble-admin history")).content


async def test_history_needs_manage_server(live):
    assert "Manage Server" in (await live.answer("babble-admin history", None, live.author)).content


async def test_history_shows_progress_and_leaves_babble_answering(site):
    site.timings.progress_seconds = 0
    interaction = await start_slowly(site)

    await interaction.answer(lambda answer: answer.kind == "edit" and "00." in answer.content)

    assert "past" in (await site.answer("babble", prompt="past")).content
    assert "under way" in (await site.answer("babble-admin status")).content


async def test_history_resumes_after_a_restart_where_it_stopped(site):
    await start_slowly(site)
    await site.stop()
    before = pages_fetched(site)
    site.hold_back_the_audit()
    speed_up(site)

    await site.start()

    assert await site.texts() == numbered("past", 1000)
    assert 1 < pages_fetched(site) - before <= 10


async def test_history_outlives_its_token(site):
    site.timings.progress_seconds = 0
    interaction = await start_slowly(site)
    interaction.expire()
    await eventually(lambda: site.discord.refused)

    speed_up(site)

    assert await site.texts() == numbered("past", 1000)
    assert "finished, 1,00" in (await site.answer("babble-admin status")).content


async def test_forgetting_the_channel_stops_its_history(site):
    await start_slowly(site)

    await site.confirm("babble-admin forget")
    speed_up(site)

    assert await site.texts() == []


async def test_a_thread_that_is_out_of_reach_does_not_keep_history_from_running_again(live):
    thread = live.discord.add_thread(live.general)
    live.discord.fail_next(f"GET /channels/{thread.id}/messages", 403, 50001, times=1000)
    await (await live.run("babble-admin history")).answer()
    general = live.services.learner.places[live.general.id]
    await eventually(lambda: live.discord.refused and not general.history_before)
    live.discord.archive(thread)
    del live.server.channels[thread.id]
    live.say("unheard", dispatch=False)

    await live.history()

    assert await learned(live.discord, live.client, live.general) == ["unheard"]


async def test_history_outlasts_refusals_and_status_says_that_it_is_retrying(site, caplog):
    site.say("past")
    await site.start()
    site.discord.fail_next("GET .*/messages", 403, 50001, times=1000)
    await site.run("babble-admin history")
    await eventually(lambda: len(site.discord.refused) >= 2)

    assert "History: Discord is refusing" in (await site.answer("babble-admin status")).content
    assert f"History of channel {site.general.id} failed" in caplog.text
    site.discord.stop_failing()
    assert await site.texts() == ["past"]


async def test_history_pauses_without_its_permission_and_goes_on_when_that_returns(site):
    interaction = await start_slowly(site)
    site.discord.overwrite(site.general, site.discord.bot, deny="read_message_history")
    await site.discord.delivered()
    speed_up(site)

    await interaction.answer("paused")
    assert "History: paused" in (await site.answer("babble-admin status")).content
    site.discord.overwrite(site.general, site.discord.bot)
    assert await site.texts() == numbered("past", 1000)


async def test_history_of_the_server_covers_where_learning_is_on_and_hidden_channels_only_if_picked(site):
    discord = site.discord
    off, hidden, picked = (
        discord.add_channel(site.server, hidden=name != "off") for name in ("off", "a", "b")
    )
    for channel in site.general, site.other, off, hidden, picked:
        discord.overwrite(channel, discord.bot, allow="view_channel")
        site.say("past", channel)
    await site.start()
    await site.answer("babble-admin learning", off, enabled=False)
    await site.answer("babble-admin learning", picked, enabled=True)

    await (await site.run("babble-admin history", scope="server")).answer("Finished")

    held = [await site.texts(channel) for channel in (site.general, site.other, picked, off, hidden)]
    assert held == [["past"]] * 3 + [[]] * 2
