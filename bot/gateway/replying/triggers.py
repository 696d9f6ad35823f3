"""The messages that make the bot speak: those that address it, and those that it chimes in on."""

import random
from collections import deque
from functools import partial

import discord

from bot.errors import Refusal
from bot.gateway import access, media
from bot.gateway.catalogue import language
from bot.gateway.coverage import Coverage
from bot.gateway.messages import is_addressed_to_us, is_from_a_person, own_mentions
from bot.gateway.rates import RateLimit, admit
from bot.gateway.replying.composing import Composing
from bot.gateway.replying.cooldown import Cooldown
from bot.gateway.replying.posting import SMALL_PRINT, post_answer
from bot.gateway.server_language import locale_of
from bot.ngram.reply.compose import Reply
from bot.services.hosting.runtime import Services
from bot.services.replying.replies import Conversation, Request
from bot.store.records import Place
from bot.text.commands import is_bot_command

_REMEMBERED_MESSAGES = 200


class Triggers:
    def __init__(
        self, services: Services, coverage: Coverage, composing: Composing, cooldown: Cooldown
    ) -> None:
        self._guilds, self._tasks = services.guilds, services.tasks
        self._coverage, self._composing, self._cooldown = coverage, composing, cooldown
        self._answered: deque[int] = deque(maxlen=_REMEMBERED_MESSAGES)  # since Discord can repeat an event
        self._owed_a_chime: set[int] = set()  # channels where the dice chose a message with no apt answer
        self._chime_tries = RateLimit(services.timings.chime_tries)

    def on_message(self, message: discord.Message, channel: access.Channel, place: Place) -> None:
        if is_addressed_to_us(message, channel.guild):
            self._tasks.start("Answering a message", self._answer(message, channel, place))
        elif highest := max(self._guilds[place.guild].chime_percent.values(), default=0):
            # The dice come first, since they rule out most messages at no cost.
            roll = random.random() * 100
            if roll < highest or place.channel in self._owed_a_chime:
                self._tasks.start("Chiming in", self._chime(message, channel, place, roll))

    async def _compose(self, channel: access.Channel, place: Place, request: Request) -> Reply | None:
        try:
            return await self._composing.reply(channel, place, request)
        except Refusal:  # there is no private way to explain one
            return None

    def _may_answer(self, message: discord.Message, channel: access.Channel, place: Place) -> bool:
        return (
            is_from_a_person(message)
            and message.id not in self._answered
            and not is_bot_command(message.content)
            and self._guilds.is_served(place.guild)
            and self._guilds.is_replying(place)
            and access.can_post(channel)
            and isinstance(message.author, discord.Member)
            and access.may_babble(channel.permissions_for(message.author))
        )

    async def _answer(self, message: discord.Message, channel: access.Channel, place: Place) -> None:
        if not self._may_answer(message, channel, place) or self._cooldown.admit(place, message.author.id):
            return
        self._answered.append(message.id)
        if reply := await self._compose(channel, place, self._request(message, channel, place)):
            await post_answer(reply, message, channel, as_reply=True)

    async def _chime(
        self, message: discord.Message, channel: access.Channel, place: Place, roll: float
    ) -> None:
        percent = self._guilds.chime_percent(place, is_covered=self._coverage.covers(channel))
        if not percent:
            return self._owed_a_chime.discard(place.channel)
        is_chosen = roll < percent
        if not (is_chosen or place.channel in self._owed_a_chime) or not self._may_answer(
            message, channel, place
        ):
            return None
        if not self._cooldown.allows_chime(place) or admit((self._chime_tries, place.guild)):
            return None
        self._answered.append(message.id)
        if not is_chosen:
            self._owed_a_chime.remove(place.channel)
        request = self._request(message, channel, place, is_chime=True)
        reply = await self._compose(channel, place, request)
        if reply is None:
            self._owed_a_chime.add(place.channel)
        elif not self._cooldown.admit(place):
            await post_answer(reply, message, channel, as_reply=False)
        return None

    def _request(
        self, message: discord.Message, channel: access.Channel, place: Place, *, is_chime: bool = False
    ) -> Request:
        guild, prompt = channel.guild, message.content
        for mention in own_mentions(guild):
            prompt = prompt.replace(mention, " ")
        answered = message.reference and message.reference.resolved
        context = (
            [answered.content.partition(SMALL_PRINT)[0]] if isinstance(answered, discord.Message) else []
        )
        is_postable = partial(
            media.is_postable, guild=guild, may_embed=access.own_permissions(channel).embed_links
        )
        conversation = Conversation(
            message.id, context, is_chime, is_postable if self._guilds.allows_media(place) else None
        )
        return Request(prompt.strip(), locale=language(locale_of(guild)), conversation=conversation)
