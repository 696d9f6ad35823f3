from pathlib import Path

from bot.corpus.discover import find_sources
from bot.services.channels.stored import read_channel
from bot.services.training import trainer
from bot.services.training.exporting import export_model
from tests.running import running_bot, settled


async def test_an_export_keeps_an_edit_s_new_text_but_never_its_old_text(discord, settings):
    server = discord.add_server()
    channel, member = server.channel("general"), discord.add_member(server, "member")
    async with running_bot(discord, settings) as client:
        message = discord.say(channel, member, "old words")
        await settled(discord, client)
        export_model(read_channel(settings, channel.id), Path("before.jsonl"))
        discord.edit(message, "new words")
        await settled(discord, client)
        export_model(read_channel(settings, channel.id), Path("after.jsonl"))

    sources = find_sources([Path("before.jsonl"), Path("after.jsonl")])
    trainer.train(settings, trainer.plan(settings, sources, 5, None), replace=False)
    async with running_bot(discord, settings):
        pass  # which sweeps

    assert [message.content for message in read_channel(settings, 5).messages()] == ["new words"]
