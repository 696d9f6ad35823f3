"""Compares a server, as Discord shows it on connecting, with what the store remembers of it."""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress

import discord

from bot.gateway import access
from bot.gateway.catalogue import words_for
from bot.gateway.fetcher import Fetcher
from bot.gateway.messages import last_message_id, new_place
from bot.gateway.pacer import Urgency
from bot.message import MAX_ID
from bot.services.runtime import Services
from bot.store.records import Place

log = logging.getLogger(__name__)


class Surveyor:
    def __init__(self, services: Services, fetcher: Fetcher) -> None:
        self._services, self._learner, self._fetcher = services, services.learner, fetcher

    def place_of(self, channel: access.Channel, first_message: int = 0) -> Place:
        """The channel's place, which is registered on first sight."""
        place = self._learner.places.get(channel.id)
        if place is None or place.since == MAX_ID:
            newest = first_message - 1 if first_message else last_message_id(channel)
            place = self._first_sight(channel, newest)
            self._learner.save(place)
            self._follow(place, newest)
        return place

    def _first_sight(self, channel: access.Channel, newest: int) -> Place:
        """Learning starts now, unless this is a thread that was opened, unheard, in a channel being learned."""
        parent = self._learner.places.get(getattr(channel, "parent_id", 0))
        is_private = isinstance(channel, discord.Thread) and channel.is_private()
        was_missed = parent is not None and not is_private and parent.since < channel.id < newest
        return new_place(channel, channel.id - 1 if was_missed else newest)

    def _follow(self, place: Place, newest: int) -> None:
        if newest > place.cursor:
            self._learner.in_step.discard(place.id)
            self._fetcher.catch_up(place)
        else:
            self._learner.in_step.add(place.id)

    def survey(self, guild: discord.Guild) -> None:
        services, learner = self._services, self._learner
        settings = services.guilds[guild.id]
        if settings.bot_id != guild.me.id:
            services.guilds.change(guild.id, bot_id=guild.me.id)
        if not settings.is_greeted:
            services.tasks.start(f"Greeting server {guild.id}", self._greet(guild))

        remembered = [place for place in learner.places_in(guild.id) if place.since != MAX_ID]
        known = {place.id for place in remembered}
        channels = [channel for channel in guild.channels if not isinstance(channel, discord.CategoryChannel)]
        shown: dict[int, access.Channel] = {channel.id: channel for channel in (*channels, *guild.threads)}
        # In one go, and all before any is registered: a new server's threads are no gap to catch up on.
        new = [
            self._first_sight(channel, last_message_id(channel))
            for channel in shown.values()
            if channel.id not in known
        ]
        if new:
            learner.save(*new)
        for place in learner.places_in(guild.id):
            channel = shown.get(place.id)
            if channel is not None:
                is_readable = access.can_read_history(channel) and not isinstance(
                    channel, discord.ForumChannel
                )
                self._follow(place, last_message_id(channel) if is_readable else 0)
            if place.history_before:
                self._fetcher.read_history(place)
        services.tasks.start(f"Checking server {guild.id}", self._check_the_rest(guild, remembered, shown))

    async def _check_the_rest(
        self, guild: discord.Guild, remembered: list[Place], shown: dict[int, access.Channel]
    ) -> None:
        unseen = {place.id: place for place in remembered if place.id not in shown}
        for parent_id in {place.parent for place in unseen.values()} & shown.keys():
            with suppress(discord.HTTPException):  # each thread is then asked for by itself
                async for thread in self.archived_threads(shown[parent_id], Urgency.CATCH_UP):
                    unseen.pop(thread.id, None)
                    self._follow(self.place_of(thread), last_message_id(thread))
        for place in unseen.values():
            self._fetcher.catch_up(place)  # which finds out whether it was deleted
        await self._fetcher.check_when_idle(
            [place for place in remembered if place.cursor or place.history_read]
        )

    async def archived_threads(
        self, parent: access.Channel, urgency: Urgency
    ) -> AsyncIterator[discord.Thread]:
        if isinstance(parent, discord.TextChannel | discord.ForumChannel) and access.can_read_history(parent):
            await self._fetcher.pacer.turn(urgency)
            count = 0
            async for thread in parent.archived_threads(limit=None):
                yield thread
                count += 1
                if count % 100 == 0:  # the next one costs a request
                    await self._fetcher.pacer.turn(urgency)

    async def _greet(self, guild: discord.Guild) -> None:
        await self._fetcher.pacer.turn(Urgency.CATCH_UP)
        everyone = guild.default_role
        by_audience = sorted(
            guild.text_channels, key=lambda channel: not channel.permissions_for(everyone).view_channel
        )
        channel = next(filter(access.can_post, filter(None, [guild.system_channel, *by_audience])), None)
        if channel is None:
            log.warning(
                "Cannot post the privacy notice in server %d: no channel allows Send Messages.", guild.id
            )
        elif not self._services.guilds[guild.id].is_greeted:
            self._services.guilds.change(guild.id, is_greeted=True)
            try:
                await channel.send(words_for(guild.preferred_locale, "privacy.notice"))
            except BaseException:
                self._services.guilds.change(guild.id, is_greeted=False)
                raise
