"""After a gap, a reply's sources are compared with Discord before it is sent."""

import pytest

from tests.loopback import eventually
from tests.site import numbered

SECRETS = [f"{who} hid the marmalade {where}" for who in ("we", "they") for where in ("upstairs", "outside")]


@pytest.fixture(autouse=True)
def no_audit(site):
    site.hold_back_the_audit()


async def heard(site, channel=None, **options):
    replies = [await site.answer("babble", channel, prompt="marmalade", **options) for _ in range(3)]
    assert not any(reply.ephemeral for reply in replies)
    return " ".join(reply.content for reply in replies)


def pages_read(site):
    return len(site.discord.requested("GET .*/messages"))


async def buried(site, channel=None):
    """The secrets, under more messages than one page holds."""
    said = site.say_all(SECRETS, channel)
    site.say_all(numbered("filler", 150), channel)
    assert "marmalade" in await heard(site)
    return said


@pytest.mark.parametrize("gap", ["down", "off_the_gateway"])
@pytest.mark.parametrize("change", ["delete", "edit"])
async def test_what_changed_in_a_gap_is_never_said_and_then_erased(live, gap, change):
    said = await buried(live)

    async with getattr(live, gap)():
        for message in said:
            live.discord.delete(message) if change == "delete" else live.discord.edit(message, "nothing here")

    assert "marmalade" not in await heard(live)
    await live.sweep()
    assert not live.on_disk("hid the marmalade")


@pytest.mark.parametrize("way", ["archived thread", "shared channel", "imitation"])
async def test_sources_are_checked_wherever_they_come_from(live, way):
    where = {"archived thread": live.discord.add_thread(live.general), "shared channel": live.other}.get(way)
    await live.answer("babble-admin share", channel=live.other)
    said = await buried(live, where)
    async with live.down():
        live.discord.bulk_delete(said)
        if way == "archived thread":
            live.discord.archive(where)

    assert "marmalade" not in await heard(live, like=live.author if way == "imitation" else None)


@pytest.mark.parametrize("origin", ["this channel", "a thread never seen", "another channel"])
async def test_a_model_file_put_in_place_later_is_checked_too(site, origin):
    thread = site.discord.add_thread(site.general)
    where = {"this channel": site.general, "a thread never seen": thread}.get(origin, site.other)
    said = site.say_all([*SECRETS, *numbered("filler", 20)], where)
    site.discord.bulk_delete(said[: len(SECRETS)])
    site.discord.archive(thread)
    await site.start()
    if origin == "this channel":
        await site.history()  # which compares every page, though not with the file

    site.train(site.export_file(said, with_origin=True))

    assert "marmalade" not in await heard(site)
    assert "filler" in (await site.answer("babble", prompt="filler")).content


async def test_a_model_file_from_elsewhere_speaks_and_loses_nothing(live):
    elsewhere = live.discord.add_server(joined=False).channel("general")
    live.train(live.export_file(live.say_all(SECRETS, elsewhere), with_origin=True))

    assert "marmalade" in await heard(live)
    assert len(live.discord.refused) <= len(SECRETS)
    assert await live.texts() == sorted(SECRETS)


async def test_what_still_stands_is_said_and_its_page_is_not_read_again(live):
    await buried(live)
    assert pages_read(live) == 0
    await live.restart()

    for _ in range(5):
        assert "marmalade" in await heard(live)

    assert 0 < pages_read(live) <= len(SECRETS) + 10


@pytest.mark.parametrize("trouble", ["refusing", "failing", "slow"])
async def test_when_checks_fail_it_speaks_from_what_needs_none(live, trouble):
    await buried(live)
    await live.restart()
    live.train(live.prose_file("The marmalade was made of quinces. Quinces grow by the wall."))
    live.timings.check_seconds = 0.05
    if trouble == "slow":
        live.discord.rest_delay = 600
    else:
        live.discord.fail_next("GET .*/messages", 403 if trouble == "refusing" else 503, times=1000)

    said = await heard(live)

    assert "marmalade" in said
    assert not any(word in said for word in ("hid", "upstairs", "filler"))
    assert set(SECRETS) <= {message.content for message in await live.messages()}


async def test_where_history_is_withheld_it_speaks_unchecked_and_status_says_so(live):
    await buried(live)
    live.discord.overwrite(live.general, live.discord.bot, deny="read_message_history")
    async with live.down():
        live.timings.audit_delay_seconds = 0

    assert "marmalade" in await heard(live)
    assert pages_read(live) == 0
    assert "impossible without Read Message History" in (await live.answer("babble-admin status")).content


async def test_checks_begin_once_history_is_allowed_again(live):
    said = await buried(live)
    live.discord.overwrite(live.general, live.discord.bot, deny="read_message_history")
    async with live.down():
        live.discord.bulk_delete(said)

    live.discord.overwrite(live.general, live.discord.bot)

    assert "marmalade" not in await heard(live)


async def test_a_forum_post_s_first_message_goes_with_the_post(site):
    forum = site.discord.add_channel(site.server, kind="forum")
    posts = [site.discord.add_thread(forum) for _ in range(3)]
    firsts = [site.say(text, post, id=post.id) for text, post in zip(SECRETS, posts, strict=False)]
    for first in firsts:
        first.channel = forum  # as an export gives it
    site.train(site.export_file(firsts, with_origin=True), channel=forum)
    site.discord.delete_channel(posts[0])
    await site.start()

    site.discord.delete_channel(posts[1])

    async def only_the_last_is_left():
        await heard(site, posts[2])
        return await site.texts(forum) == [SECRETS[2]]

    assert await eventually(only_the_last_is_left)


@pytest.mark.parametrize("deleted", ["thread", "channel"])
async def test_a_thread_deleted_since_its_export_is_not_said_but_a_channel_imported_on_purpose_is(
    site, deleted
):
    gone = site.discord.add_thread(site.general) if deleted == "thread" else site.other
    said = site.say_all(SECRETS, gone) + site.say_all(numbered("filler", 20) if deleted == "thread" else [])
    site.train(site.export_file(said, with_origin=True))
    site.discord.delete_channel(gone)
    await site.start()

    assert ("marmalade" in await heard(site)) == (deleted == "channel")
    assert set(SECRETS) <= set(await site.texts())
