"""`/babble-admin history`: starts the reading of a channel's past, and shows its progress."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import cast

import discord

from bot.errors import Refusal
from bot.gateway import access, answers
from bot.gateway.answers import Interaction
from bot.gateway.catalogue import words_for
from bot.gateway.pacer import Urgency
from bot.message import MAX_ID
from bot.services.learning.learner import Learner
from bot.store.records import Place

PROGRESS_SECONDS = 2.0
_POLL_SECONDS = 0.25
_TOKEN_SECONDS = 14 * 60  # Discord lets us edit the answer for 15 minutes


def history_progress(learner: Learner, place: Place) -> tuple[bool, int]:
    """Whether any of the channel's past is still to be read, and how many messages have been."""
    places = [other for other in learner.places_in(place.guild) if other.channel == place.channel]
    return any(other.history_before for other in places), sum(other.history_read for other in places)


async def learn_history(interaction: Interaction, place: Place) -> None:
    client, here = interaction.client, cast(access.Channel, interaction.channel)
    channel = here.guild.get_channel_or_thread(place.channel) or here
    if not access.can_read_history(channel):
        is_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
        raise Refusal("history.no_permission_voice" if is_voice else "history.no_permission")
    if not client.is_learning(channel, place):
        raise Refusal("history.not_learning")
    await answers.in_time(interaction, _start(interaction, channel, place))
    await answers.tell_when_saved(
        interaction, "history.running", count=history_progress(client.services.learner, place)[1]
    )
    client.services.tasks.start("Showing the progress of history", _show_progress(interaction, place))


async def _start(interaction: Interaction, channel: access.Channel, place: Place) -> None:
    client, learner = interaction.client, interaction.client.services.learner
    try:
        archived = [thread async for thread in client.surveyor.archived_threads(channel, Urgency.REPLY)]
    except discord.Forbidden:  # the news of it has yet to arrive
        raise Refusal("history.no_permission") from None
    public = [thread for thread in getattr(channel, "threads", ()) if not thread.is_private()]
    # A forum holds only threads.
    readable = [*public, *archived, *([] if isinstance(channel, discord.ForumChannel) else [channel])]
    places = list(map(client.surveyor.place_of, readable))
    if not any(each.history_before for each in places):
        ids = {each.id for each in places}
        # Those out of reach too, or an unfinished one would keep the reading "under way" for ever.
        everywhere = [each for each in learner.places_in(place.guild) if each.channel == place.channel]
        for each in everywhere:
            each.history_before, each.history_read = MAX_ID if each.id in ids else 0, 0
        learner.save(*everywhere)
    for each in places:
        client.fetcher.read_history(each)


async def _show_progress(interaction: Interaction, place: Place) -> None:
    services = interaction.client.services

    async def show(key: str) -> None:
        count = history_progress(services.learner, place)[1]
        await interaction.edit_original_response(content=words_for(interaction.locale, key, count=count))

    with suppress(discord.HTTPException):  # dismissed or expired; `status` still shows the progress
        started = shown = monotonic()
        while monotonic() < started + _TOKEN_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
            if not history_progress(services.learner, place)[0]:
                await services.journal.saved()
                return await show("history.done")
            if monotonic() >= shown + PROGRESS_SECONDS:
                await show("history.running")
                shown = monotonic()
