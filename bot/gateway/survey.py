"""Compares a server, as Discord shows it on connecting, with what the store remembers of it."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

import discord

from bot.gateway import access
from bot.gateway.catalogue import words_for
from bot.gateway.fetcher import Fetcher
from bot.gateway.messages import last_message_id, new_place
from bot.gateway.pacer import Urgency
from bot.message import MAX_ID
from bot.services.hosting.runtime import Services
from bot.store.records import Place

log = logging.getLogger(__name__)


class Surveyor:
    def __init__(self, services: Services, fetcher: Fetcher) -> None:
        self._services, self._learner, self._fetcher = services, services.learner, fetcher
        # By server: the newest id known there before the bot connected. What is newer and unheard was missed.
        self._heard_through: dict[int, int] = {}
        self._first_seen: dict[int, Place] = {}  # in this run; a fresh start makes another object

    def place_of(self, channel: access.Channel, live_message: int = 0) -> Place:
        """The channel's place, which is registered on first sight."""
        place = self._learner.places.get(channel.id)
        if place is None or place.is_left:
            newest = live_message - 1 if live_message else last_message_id(channel)
            place = self._first_sight(channel, newest)
            self._learner.save(place)
            self._follow(place, newest)
        elif 0 < live_message <= place.since and self._first_seen.get(place.id) is place:
            # discord.py had already counted this live message as the channel's last when we first looked.
            place.since = live_message - 1
            self._learner.save(place)
        return place

    def _first_sight(self, channel: access.Channel, newest: int) -> Place:
        """Learning starts now, unless the channel was made, or the thread was used, while the bot was away."""
        guild = channel.guild.id
        if guild not in self._heard_through:
            self._heard_through[guild] = self._newest_known(guild)
        since = self._heard_through[guild]
        if isinstance(channel, discord.Thread):
            parent = self._learner.places.get(channel.parent_id)
            was_missed = not channel.is_private() and not (parent and parent.is_shut_out)
            since = max(since, parent.since if parent else 0)
        else:
            was_missed = channel.id > since
        was_missed &= channel.id not in self._learner.places  # what was said before a removal stays forgotten
        since = min(max(since, channel.id - 1), newest) if was_missed else newest
        place = self._first_seen[channel.id] = new_place(channel, since)
        return place

    def _newest_known(self, guild: int) -> int:
        known = (max(place.id, place.cursor) for place in self._learner.places_in(guild) if not place.is_left)
        return max(known, default=MAX_ID)

    def _follow(self, place: Place, newest: int) -> None:
        if newest > place.cursor or place.is_shut_out:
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

        remembered = [place for place in learner.places_in(guild.id) if not place.is_left]
        known = {place.id for place in remembered}
        channels = [channel for channel in guild.channels if not isinstance(channel, discord.CategoryChannel)]
        shown: dict[int, access.Channel] = {channel.id: channel for channel in (*channels, *guild.threads)}
        self._heard_through.setdefault(guild.id, self._newest_known(guild.id))
        new = [
            self._first_sight(channel, last_message_id(channel))
            for channel in shown.values()
            if channel.id not in known
        ]
        if new:
            learner.save(*new)
        if not remembered:
            self._heard_through[guild.id] = self._newest_known(guild.id)
        granted = {channel.id: access.own_permissions(channel) for channel in shown.values()}
        self._note_lost_sight(
            guild, {channel.id for channel in channels if not granted[channel.id].view_channel}
        )
        for place in learner.places_in(guild.id):
            if channel := shown.get(place.id):
                self._resume(place, channel, granted[place.id])
            if place.history_before:
                self._fetcher.read_history(place)
        if remembered:
            services.tasks.start(f"Checking server {guild.id}", self._check_the_rest(remembered, shown))

    def forget_gap(self, guild: int) -> None:
        """Call when the bot stops hearing a server, so that the next gap is measured from there."""
        self._heard_through.pop(guild, None)

    def _resume(self, place: Place, channel: access.Channel, granted: discord.Permissions) -> None:
        if access.allows_history(channel, granted) and not isinstance(channel, discord.ForumChannel):
            self._follow(place, last_message_id(channel))
        elif granted.view_channel:  # nothing can be fetched, so go on from now
            if place.is_shut_out:
                place.is_shut_out = False
                self._learner.save(place)
            self._learner.in_step.add(place.id)

    def review_access(self, guild: discord.Guild, channels: Sequence[discord.abc.GuildChannel]) -> None:
        """Permissions changed. Where the bot is let back in, messages may have been deleted unheard."""
        if guild.unavailable or not self._services.guilds[guild.id].bot_id:
            return
        visible = {channel.id for channel in channels if access.own_permissions(channel).view_channel}
        self._note_lost_sight(guild, {channel.id for channel in channels} - visible)
        places = self._learner.places_in(guild.id)
        if regained := {place.id for place in places if place.is_shut_out and place.id in visible}:
            self._fetcher.lose_step([place for place in places if (place.parent or place.id) in regained])
            self._heard_through[guild.id] = MAX_ID  # threads that come into view were not missed
            self.survey(guild)

    def _note_lost_sight(self, guild: discord.Guild, hidden: set[int]) -> None:
        places = self._learner.places_in(guild.id) if hidden else []
        if lost := [
            place for place in places if (place.parent or place.id) in hidden and not place.is_shut_out
        ]:
            for place in lost:
                place.is_shut_out = True
            self._learner.save(*lost)
            self._fetcher.lose_step(lost)

    async def _check_the_rest(self, remembered: list[Place], shown: dict[int, access.Channel]) -> None:
        unseen = {place.id: place for place in remembered if place.id not in shown}
        listed = {place.parent for place in unseen.values()} & shown.keys()
        for parent_id in listed:
            for thread_id in await self._follow_archived(shown[parent_id], Urgency.CATCH_UP):
                unseen.pop(thread_id, None)
        for place in unseen.values():
            self._fetcher.catch_up(place)  # which finds out whether it was deleted
        await self._fetcher.check_when_idle(
            [place for place in remembered if place.cursor or place.history_read]
        )
        self._services.sweeper.hurry()
        # A thread may have been opened and archived again while the bot was away.
        away_since = self._heard_through.get(remembered[0].guild, MAX_ID)
        for parent_id in shown.keys() - listed if away_since != MAX_ID else ():
            await self._follow_archived(shown[parent_id], Urgency.IDLE, away_since)

    async def _follow_archived(self, parent: access.Channel, urgency: Urgency, after: int = 0) -> list[int]:
        """Catch up on the threads that were archived after a time, and return their ids."""
        found = []
        with suppress(*access.NETWORK_ERRORS):  # a remembered thread is then asked for by itself
            async for thread in self.archived_threads(parent, urgency):
                if discord.utils.time_snowflake(thread.archive_timestamp, high=True) < after:
                    break
                found.append(thread.id)
                self._follow(self.place_of(thread), last_message_id(thread))
        return found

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
