"""Reads a place's messages backwards, a page at a time, learning them and dropping what is gone."""

import asyncio
from typing import cast

import discord

from bot.gateway import access
from bot.gateway.messages import last_message_id, said_in
from bot.gateway.pacer import Pacer, Urgency
from bot.message import MAX_ID
from bot.services.channels.pretrained import model_path
from bot.services.forgetting.reconciling import PretrainedIds
from bot.services.hosting.runtime import Services
from bot.store.changes import ORIGINAL
from bot.store.records import Place

PAGE = 100


class Unreadable(Exception):
    """The place was reset or removed, or the bot may no longer read it."""


async def wait_for_room(services: Services) -> None:
    while services.journal.is_full or services.journal.problem:
        await services.journal.saved()


class Pages:
    def __init__(
        self, services: Services, pacer: Pacer, channel: access.Channel, place: Place, before: int = MAX_ID
    ) -> None:
        self.before = before  # the oldest id read so far
        self.is_finished = False
        self._services, self._pacer, self._channel, self._place = services, pacer, channel, place
        self._pretrained: PretrainedIds | None = None

    async def read(self, urgency: Urgency, *, learn_after: int, is_history: bool = False) -> list[int]:
        """Take in the next page, and return its ids."""
        services, place = self._services, self._place
        await wait_for_room(services)
        self._check_readable()  # or it would use up a turn for nothing
        await self._pacer.turn(urgency)
        # A message newer than this may have been written after Discord made up the page.
        high = self.before if self.before != MAX_ID else max(place.cursor, last_message_id(self._channel)) + 1
        self._check_readable()
        before = discord.Object(self.before) if self.before != MAX_ID else None
        history = cast(discord.abc.Messageable, self._channel).history(limit=PAGE, before=before)
        page = [message async for message in history]
        ids = [message.id for message in page]
        low = min(ids) if len(ids) == PAGE else 0
        deleted, deleted_from_file = await asyncio.to_thread(self._missing, low, high, ids)
        if not ids and (deleted or deleted_from_file):
            await self._confirm_access(urgency)
        self._check_readable()
        services.learner.delete(place.guild, deleted)
        services.learner.delete(place.guild, deleted_from_file, ORIGINAL)
        channel = self._channel
        is_hidden = access.is_hidden(channel)
        if is_history and services.guilds.is_learning(place, is_hidden=is_hidden):
            is_hidden = False  # the admin who enabled it asked for its past
        for message in reversed(page):
            services.learner.take(place, said_in(message, channel.guild), learn_after, is_hidden=is_hidden)
        self.before, self.is_finished = min(ids, default=0), len(ids) < PAGE
        return ids

    def _check_readable(self) -> None:
        is_current = self._services.learner.places.get(self._place.id) is self._place
        if (
            not is_current
            or isinstance(self._channel, discord.ForumChannel)
            or not access.can_read_history(self._channel)
        ):
            raise Unreadable

    async def _confirm_access(self, urgency: Urgency) -> None:
        """Discord also sends an empty page when it withholds history, and our cache may not know that yet."""
        guild = self._channel.guild
        await self._pacer.turn(urgency)
        roles = {role.id: role.permissions for role in await guild.fetch_roles()}
        await self._pacer.turn(urgency)
        fresh = await guild.fetch_channel(self._place.parent or self._place.id)
        if not access.can_read_history(fresh) or any(
            roles.get(role.id) != role.permissions for role in guild.me.roles
        ):
            raise Unreadable

    def _missing(self, low: int, high: int, present: list[int]) -> tuple[list[int], list[int]]:
        services, place = self._services, self._place
        self._pretrained = self._pretrained or PretrainedIds(
            model_path(services.settings.models, place.channel), place
        )
        stored = set(services.store.ids_between(place, low, high)).difference(present)
        in_file = set(self._pretrained.missing(low, high, present))
        # A file may mix in messages from other places, which are missing here without being deleted.
        return list(stored), list(in_file - services.store.holds(in_file))
