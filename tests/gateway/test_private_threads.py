from tests.running import running_bot


async def test_a_member_is_told_that_a_private_thread_without_the_bot_is_not_learned(discord, settings):
    server = discord.add_server()
    member = discord.add_member(server, "member")
    thread = discord.add_thread(server.channel("general"), "aside", private=True, with_bot=False)
    async with running_bot(discord, settings):
        interaction = await discord.command("babble", thread, member, permissions=server.everyone.permissions)
        assert (await interaction.answer("Learning is off")).ephemeral
