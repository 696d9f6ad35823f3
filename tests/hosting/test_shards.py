"""Two processes, each with a shard and a data folder of its own, on one PostgreSQL database."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from bot.sizes import Sizes
from bot.store.changes import USUAL_WEIGHT
from tests.loopback import BotProcess, eventually
from tests.running import babble
from tests.site import numbered, stored_texts

PATIENCE = 60


class Fleet:
    def __init__(self, discord, settings, folder, processes):
        self._discord, self._settings, self._folder, self._processes = discord, settings, folder, processes
        self.channels = [discord.add_server(shard=(shard, 2)).channel("general") for shard in (0, 1)]
        self.member, self.bystander = discord.add_user("member"), discord.add_user("bystander")

    async def start(self, name, shard):
        (folder := self._folder / name).mkdir()
        env = {"BABBLE_DATABASE_URL": self._settings.database_url}
        env |= {"BABBLE_SHARD_IDS": shard, "BABBLE_SHARD_COUNT": 2}
        host = await self._processes.enter_async_context(BotProcess(self._discord, folder, env=env))
        await host.logged("Ready as .* in 1 servers")
        return host

    def say(self, shard, texts, author=None):
        return [self._discord.say(self.channels[shard], author or self.bystander, text) for text in texts]

    async def stores(self, shard, texts):
        async def is_exact():
            return await asyncio.to_thread(stored_texts, self._settings, self.channels[shard]) == sorted(
                texts
            )

        return await eventually(is_exact, PATIENCE, f"{len(texts)} messages from shard {shard}")

    async def reply(self, shard, prompt):
        return (await babble(self._discord, self.channels[shard], self.bystander, prompt=prompt)).content


@pytest.fixture
async def fleet(discord, settings, postgres_url, tmp_path):
    async with AsyncExitStack() as processes:
        fleet = Fleet(discord, replace(settings, database_url=postgres_url), tmp_path, processes)
        # At once, so that both find the database empty and want to create its tables.
        fleet.hosts = await asyncio.gather(fleet.start("first", 0), fleet.start("second", 1))
        yield fleet


async def test_each_process_serves_its_own_servers_and_one_registers_the_commands(discord, fleet):
    fleet.say(0, numbered("marmalade on toast", 60))
    fleet.say(1, numbered("porridge with salt", 60))

    first, second = [await fleet.reply(shard, "marmalade porridge") for shard in (0, 1)]

    assert "marmalade" in first and "porridge" not in first
    assert "porridge" in second and "marmalade" not in second
    assert sorted(session.shard for session in discord.gateway.identifies) == [(0, 2), (1, 2)]
    assert len(discord.requested("PUT .*/commands")) == 1
    assert [await host.terminate() for host in fleet.hosts] == [0, 0]
    assert not any("ERROR" in host.log for host in fleet.hosts)


async def test_an_opt_out_at_one_process_takes_effect_at_the_other(discord, fleet):
    kept = numbered("porridge with salt", 60)
    fleet.say(1, kept)
    fleet.say(1, numbered("marmalade on toast", 60), fleet.member)
    assert "marmalade" in await fleet.reply(1, "marmalade")

    asked = await discord.command("privacy optout", fleet.channels[0], fleet.member)
    await (await discord.click(await asked.answer(), "Confirm", fleet.member)).answer()

    async def has_forgotten():
        return "marmalade" not in await fleet.reply(1, "marmalade")

    assert await eventually(has_forgotten, PATIENCE)
    fleet.say(1, ["marmalade again"], fleet.member)
    fleet.say(1, ["still learning"])
    assert await fleet.stores(1, [*kept, "still learning"])


async def test_a_fresh_process_takes_over_a_killed_one_s_shard_with_nothing_lost(discord, fleet, tmp_path):
    indexed = numbered("porridge with salt", Sizes().smallest_index // USUAL_WEIGHT)
    *_, deleted, edited = fleet.say(1, indexed)
    await fleet.stores(1, indexed)

    fleet.say(1, in_flight := numbered("heard at the last moment", 20))
    await fleet.hosts[1].kill()
    fleet.say(1, unheard := numbered("marmalade while nobody listened", 150))
    fleet.say(0, elsewhere := ["the other shard goes on"])
    discord.delete(deleted)
    discord.edit(edited, "edited unheard")
    await fleet.start("third", 1)

    assert await fleet.stores(1, [*indexed[:-2], "edited unheard", *in_flight, *unheard])
    assert await fleet.stores(0, elsewhere)
    assert "marmalade" in await fleet.reply(1, "marmalade")
    assert await eventually(lambda: list(tmp_path.glob("third/data/indexes/*/*.babble")), PATIENCE)
