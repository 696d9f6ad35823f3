"""Reads a place's messages a page at a time, learning what is new and dropping what is gone."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import NamedTuple, cast

import discord

from bot.gateway import access
from bot.gateway.bot_commands import answered_commands
from bot.gateway.fetching.held import Held
from bot.gateway.messages import last_message_id, said_in
from bot.gateway.pacer import Pacer, Urgency
from bot.message import MAX_ID
from bot.services.hosting.runtime import Services
from bot.store.changes import ORIGINAL
from bot.store.records import Place

_THREADS_A_PAGE = 100


class Unreadable(Exception):
    """The bot may not read the place's history."""


class Outdated(Exception):
    """The place was reset or removed meanwhile, or its server is in an outage."""


class Page(NamedTuple):
    messages: Sequence[discord.Message] = ()  # oldest first
    next_before: int = MAX_ID  # where the next older page ends; 0 if there is none

    @property
    def newest(self) -> int:
        return self.messages[-1].id if self.messages else 0


class Reader:
    def __init__(
        self, services: Services, pacer: Pacer, get_guild: Callable[[int], discord.Guild | None]
    ) -> None:
        self.held, self.page_size = Held(services, get_guild), services.settings.sizes.history_page
        self._services, self._places = services, services.learner.places
        self._pacer, self._get_guild = pacer, get_guild

    async def channel_of(self, place: Place, urgency: Urgency) -> access.Channel:
        guild = self._get_guild(place.guild)
        if guild is None or guild.unavailable:
            raise Outdated
        if cached := guild.get_channel_or_thread(place.id):
            return cached
        parent = guild.get_channel(place.parent)
        if parent and not access.can_read_history(parent):
            raise Unreadable
        await self._pacer.turn(urgency, place.guild)  # archived, hidden or deleted: only asking tells
        return await guild.fetch_channel(place.id)

    async def read(
        self,
        place: Place,
        channel: access.Channel,
        before: int,
        urgency: Urgency,
        *,
        learn_after: int = MAX_ID,
        following: Sequence[discord.Message] = (),
        model: int = 0,
    ) -> Page:
        """Take in the page below `before`.

        `following` is the page above it, where a bot may have answered its last message.
        `model` names another channel, whose pretrained file holds messages from here.
        """
        learner, model = self._services.learner, model or place.channel
        await self.wait_for_room(place.guild)
        self._check_readable(place, channel)  # or it would use up a turn for nothing
        await self._pacer.turn(urgency, place.guild)
        file = await self.held.in_file(place.guild, model)
        note_compared = self._places.start_comparing(place, model)
        newest_known = max(place.cursor, last_message_id(channel))
        self._check_readable(place, channel)
        anchor = discord.Object(before) if before != MAX_ID else None
        history = cast(discord.abc.Messageable, channel).history(limit=self.page_size, before=anchor)
        messages = [message async for message in history][::-1]
        ids = [message.id for message in messages]
        low = ids[0] if len(ids) == self.page_size else 0
        # A message newer than all of these may have been written after Discord made up the page.
        high = before if anchor else max([newest_known, *ids]) + 1
        deleted, deleted_from_file = await self.held.missing(place, file, low, high, ids)
        if not ids and (deleted or deleted_from_file):
            await self._confirm_access(place, channel.guild, urgency)
        self._check_readable(place, channel)

        learner.delete(place.guild, deleted)
        learner.delete(place.guild, deleted_from_file, ORIGINAL)
        if deleted or deleted_from_file:
            self._services.sweeper.hurry()
        is_hidden = access.is_hidden(channel)
        if urgency is Urgency.HISTORY and self._services.guilds.is_learning(place, is_hidden=is_hidden):
            is_hidden = False  # the admin who enabled it asked for its past
        commands = answered_commands([*messages, *following], channel.guild.me.id)
        for message in messages:
            said = said_in(message, channel.guild)
            if said.id in commands:
                said = said._replace(content=None)
            is_in_file = said.is_edited and model == place.channel and file.holds(place, said.id)
            learner.take(place, said, 0 if is_in_file else learn_after, is_hidden=is_hidden)
        note_compared(low, high)
        return Page(messages, low)

    async def wait_for_room(self, guild: int) -> None:
        write_queue = self._services.write_queue
        while write_queue.is_full_for(guild) or write_queue.problem:
            await write_queue.saved()

    async def archived_threads(
        self, parent: access.Channel, urgency: Urgency
    ) -> AsyncIterator[discord.Thread]:
        if isinstance(parent, discord.TextChannel | discord.ForumChannel) and access.can_read_history(parent):
            await self._pacer.turn(urgency, parent.guild.id)
            count = 0
            async for thread in parent.archived_threads(limit=None):
                yield thread
                count += 1
                if count % _THREADS_A_PAGE == 0:  # the next one costs a request
                    await self._pacer.turn(urgency, parent.guild.id)

    def _check_readable(self, place: Place, channel: access.Channel) -> None:
        if not self._places.is_current(place):
            raise Outdated
        if not access.has_readable_messages(channel):
            raise Unreadable

    async def _confirm_access(self, place: Place, guild: discord.Guild, urgency: Urgency) -> None:
        """Discord also sends an empty page when it withholds history, and our cache may not know that yet."""
        await self._pacer.turn(urgency, guild.id)
        roles = {role.id: role.permissions for role in await guild.fetch_roles()}
        await self._pacer.turn(urgency, guild.id)
        fresh = await guild.fetch_channel(place.parent or place.id)
        if not access.can_read_history(fresh) or any(
            roles.get(role.id) != role.permissions for role in guild.me.roles
        ):
            raise Unreadable
