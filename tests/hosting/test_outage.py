"""PostgreSQL goes away, and comes back."""

import pytest
from msgspec.structs import replace

from tests.hosting.relay import Relay
from tests.loopback import eventually
from tests.site import Site, numbered


@pytest.fixture
async def relay(postgres_url):
    async with Relay(postgres_url) as opened:
        yield opened


@pytest.fixture
async def site(discord, settings, relay):
    site = Site(discord, replace(settings, database_url=relay.url))
    await site.start()
    yield site
    relay.mend()
    await site.stop()


@pytest.mark.parametrize("failure", ["cut", "freeze"])
async def test_an_outage_delays_learning_but_not_replies_and_loses_nothing(site, relay, failure):
    before = numbered("marmalade on toast", 60)
    site.say_all(before)
    regretted = site.say("marmalade is my password")
    await site.answer("babble")

    getattr(relay, failure)()
    site.say("said in the dark")
    site.discord.delete(regretted)
    replies = [await site.answer("babble", prompt="marmalade password") for _ in range(3)]
    waiting = len(site.services.write_queue)
    relay.mend()

    assert all("marmalade" in reply.content and "password" not in reply.content for reply in replies)
    assert waiting >= 2
    assert await site.texts() == [*before, "said in the dark"]


async def test_what_overflows_the_queue_in_an_outage_is_fetched_afterwards(site, relay):
    site.settings.sizes.queued_chat = 20
    await site.texts()

    relay.cut()
    site.say_all(said := numbered("overflow", 250))
    await site.discord.delivered()
    await eventually(lambda: site.services.write_queue.problem)
    queued = len(site.services.write_queue)
    relay.mend()

    assert queued < 30
    assert await site.texts() == said


async def test_a_channel_that_is_not_open_gets_a_private_apology_until_the_database_is_back(site, relay):
    relay.cut()
    during = await site.answer("babble", site.other)
    relay.mend()
    after = await site.answer("babble", site.other)

    assert during.ephemeral and not after.ephemeral
