"""Finds and charts a channel's or a member's phrases for `/phrases`, in the worker process."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal
from bot.ngram.index.model import Model
from bot.services.channels.sources import Source
from bot.services.channels.stored import read_channel
from bot.services.learning.guilds import Guilds
from bot.services.learning.write_queue import WriteQueue
from bot.services.worker import Worker
from bot.settings import Settings
from bot.store.records import Place
from bot.text.blocklist import Blocklist

# In one server, whose own exports and indexing wait behind its charts.
MOST_WAITING = 4


class Study(NamedTuple):
    phrases: list[tuple[str, int, str | None]]  # text, count and author
    chart: bytes  # a PNG
    sources: list[Source]  # a message that holds each phrase


class Phrasebook:
    def __init__(self, settings: Settings, write_queue: WriteQueue, guilds: Guilds, worker: Worker) -> None:
        self._settings, self._write_queue, self._guilds, self._worker = settings, write_queue, guilds, worker
        self._waiting: Counter[int] = Counter()  # by server

    async def study(
        self, place: Place, names: dict[str, str], title: str, unit: str, shared: Sequence[int] = ()
    ) -> Study:
        """`names` has the display names of none, one or two members, by their ids. `shared` channels count too."""
        guild = place.guild
        if self._waiting[guild] >= MOST_WAITING:
            raise Refusal("phrases.busy")
        self._waiting[guild] += 1
        try:
            # The worker reads the store, so erasures must be in it.
            if not await self._write_queue.saved(within=10, server=guild):
                raise Refusal("errors.store")
            arguments = [place.channel, *shared], self._guilds[guild].blocked, names, title, unit
            study = await self._worker.run(_study, self._settings, *arguments, server=guild)
        finally:
            self._waiting[guild] -= 1
        if not study.phrases:
            raise Refusal("phrases.too_little")
        return study


def _study(
    settings: Settings,
    channels: Sequence[int],
    blocked: Sequence[str],
    names: dict[str, str],
    title: str,
    unit: str,
) -> Study:
    from bot.study.phrases import characteristic_phrases, draw_phrases

    models = {channel: read_channel(settings, channel, in_the_bot=True) for channel in channels}
    model = Model([part for each in models.values() for part in each.parts])
    found = characteristic_phrases(model, Blocklist(blocked), *names)
    chart = draw_phrases(found, title, names, unit) if found else b""
    owners = {part.segment: channel for channel, each in models.items() for part in each.parts}
    sources = [Source.of(owners[phrase.source[0]], *phrase.source) for phrase in found if phrase.source]
    return Study([(phrase.text, phrase.count, phrase.author) for phrase in found], chart, sources)
