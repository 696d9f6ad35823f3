"""`/privacy`: what members can do about their own data."""

import asyncio
from contextlib import suppress

from discord import app_commands

from bot.errors import Refusal
from bot.gateway import answers
from bot.gateway.answers import Interaction
from bot.gateway.catalogue import described, words_for
from bot.gateway.confirm import erase_if_confirmed
from bot.services.forgetting.disclosure import member_files
from bot.store.database import StoreError

group = app_commands.Group(name="privacy", description=described("privacy"))


@group.command(description=described("privacy_info"))
async def info(interaction: Interaction) -> None:
    store, lines = interaction.client.services.store, [words_for(interaction.locale, "privacy.notice")]
    with suppress(StoreError):
        if await answers.in_time(interaction, asyncio.to_thread(store.has_opted_out, interaction.user.id)):
            lines.append(words_for(interaction.locale, "privacy.opted_out"))
    await answers.send(interaction, "\n".join(lines))


@group.command(description=described("privacy_forget"))
async def forget(interaction: Interaction) -> None:
    guild, learner = interaction.client.place_of(interaction).guild, interaction.client.services.learner
    await erase_if_confirmed(
        interaction, "privacy.forget", lambda click: learner.erase_member(guild, click.user.id, click.id)
    )


@group.command(description=described("privacy_optout"))
async def optout(interaction: Interaction) -> None:
    learner = interaction.client.services.learner
    await erase_if_confirmed(interaction, "privacy.optout", lambda click: learner.opt_out(click.user.id))


@group.command(description=described("privacy_optin"))
async def optin(interaction: Interaction) -> None:
    interaction.client.services.learner.opt_in(interaction.user.id, interaction.id)
    await answers.tell_when_saved(interaction, "privacy.optin_done")


@group.command(description=described("privacy_export"))
async def export(interaction: Interaction) -> None:
    guild, services = interaction.client.place_of(interaction).guild, interaction.client.services
    channels = {place.channel for place in services.learner.places_in(guild)}

    async def gather() -> tuple[int, dict[str, bytes]]:
        if not await services.journal.saved(within=5):  # it would show what the member has just erased
            raise Refusal("errors.store")
        arguments = services.settings, guild, channels, interaction.user.id, interaction.filesize_limit
        return await services.worker.run(member_files, *arguments)

    count, files = await answers.in_time(interaction, gather())
    if not count:
        await answers.tell(interaction, "privacy.export_empty")
    for name, content in files.items():
        words = words_for(interaction.locale, "privacy.export_done", count=count)
        await answers.send(interaction, words, file=answers.attachment(name, content))


@group.command(description=described("privacy_imitation"))
@app_commands.describe(allowed=described("privacy_imitation_allowed"))
async def imitation(interaction: Interaction, allowed: bool) -> None:
    guild = interaction.client.place_of(interaction).guild
    interaction.client.services.guilds.mark(guild, "imitable", interaction.user.id, allowed)
    await answers.tell_when_saved(interaction, "privacy.imitation_on" if allowed else "privacy.imitation_off")
