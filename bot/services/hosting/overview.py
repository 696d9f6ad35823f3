"""What `babble servers` shows. Safe while the bot runs."""

from collections import defaultdict
from contextlib import closing
from typing import Literal

from msgspec import Struct

from bot.message import MAX_ID
from bot.services.channels.counting import Counts, count_channels
from bot.services.files.pretrained import model_path
from bot.services.forgetting.expiry import shorter_limit
from bot.services.hosting.data_folder import require_installation
from bot.services.learning.guilds import Guilds
from bot.services.learning.write_queue import WriteQueue
from bot.settings import Settings
from bot.store.reading import Store
from bot.store.records import Place
from bot.store.unsaved import Reserve


class Model(Struct):
    path: str
    messages: int
    is_damaged: bool


class History(Struct):
    read: int
    is_under_way: bool


class Channel(Struct):
    id: str  # many JSON readers round large numbers
    name: str
    messages: int
    model: Model | None
    # Only Discord knows whether a channel is hidden from @everyone.
    learning: Literal["on", "unless hidden", "off"]
    replies: bool
    chime_percent: float
    media: bool
    shares: list[str]
    history: History


class Server(Struct):
    id: str
    name: str
    is_member: bool
    is_allowed: bool  # by BABBLE_SERVERS
    messages: int
    keep_days: int
    is_one_voice: bool  # its channels share with one another
    channels: list[Channel]


def list_servers(settings: Settings) -> list[Server]:
    require_installation(settings)
    if not settings.has_store:
        return []
    with closing(Store(settings)) as store:
        stored = store.guild_settings(None, None)
        # The write queue is never run, so nothing can be changed through it.
        guilds = Guilds(
            WriteQueue(store, Reserve(settings.data), settings.sizes, lambda effects: None), stored
        )
        feeding: defaultdict[int, defaultdict[int, list[Place]]] = defaultdict(lambda: defaultdict(list))
        for place in store.places(None, None):
            feeding[place.guild][place.channel].append(place)
        return [_server(settings, guilds, guild, feeding[guild]) for guild in sorted({*stored, *feeding})]


def _server(settings: Settings, guilds: Guilds, guild: int, feeding: dict[int, list[Place]]) -> Server:
    counts = count_channels(settings, guild, feeding, MAX_ID)
    is_member = bool(guilds[guild].bot_id)
    listed = sorted(feeding) if is_member else []
    return Server(
        id=str(guild),
        name=guilds[guild].name,
        is_member=is_member,
        is_allowed=settings.allows(guild),
        messages=sum(each.learned for each in counts.values()),
        keep_days=shorter_limit(guilds[guild].keep_days, settings.keep_days),
        is_one_voice=guilds[guild].is_one_voice,
        channels=[_channel(settings, guilds, feeding[channel], counts[channel]) for channel in listed],
    )


def _channel(settings: Settings, guilds: Guilds, places: list[Place], counts: Counts) -> Channel:
    """`places` are a channel and its public threads."""
    place = min(places, key=lambda each: each.id != each.channel)
    path = model_path(settings.models, place.channel)
    if_hidden, if_visible = (guilds.is_learning(place, is_hidden=is_hidden) for is_hidden in (True, False))
    return Channel(
        id=str(place.channel),
        name=place.name,
        messages=counts.learned,
        model=Model(str(path), counts.pretrained, counts.has_bad_file) if path.exists() else None,
        learning="on" if if_hidden else "unless hidden" if if_visible else "off",
        replies=guilds.is_replying(place),
        chime_percent=guilds.chime_percent(place, is_covered=if_visible),
        media=guilds.allows_media(place),
        shares=list(map(str, guilds[place.guild].shares.get(place.channel, ()))),
        history=History(
            sum(each.history_read for each in places), any(each.history_before for each in places)
        ),
    )
