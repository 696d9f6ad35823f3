"""DiscordChatExporter's JSON."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from bot.corpus.exporter import ExporterFile
from bot.corpus.files import InputFile, Progress
from bot.corpus.ids import WrittenId, parse_author, parse_id
from bot.corpus.json_stream import read_value, read_values
from bot.message import MAX_ID, Message, id_from_time

_CHAT_TYPES = {"Default", "Reply", "0", "19"}
_PUBLIC_THREADS = {"GuildPublicThread", "GuildNewsThread"}
_DMS = {"DirectTextChat", "DirectGroupTextChat"}


class _Guild(msgspec.Struct):
    id: WrittenId = None


class _Channel(msgspec.Struct, rename="camel"):
    id: WrittenId
    type: str = ""
    name: str | None = None
    category_id: WrittenId = None
    category: str | None = None


class _Author(msgspec.Struct, rename="camel", gc=False):
    id: WrittenId = None
    is_bot: bool | None = None


class _Entry(msgspec.Struct, rename="camel", gc=False):
    content: str | None
    author: _Author
    id: WrittenId = None
    type: str | int = "Default"
    timestamp_edited: str | None = None
    attachments: object = None
    stickers: object = None
    forwarded_message: object = None


def _edited_id(entry: _Entry) -> int:
    """0 where the time cannot be read: the text then counts as older than any edit that the bot has seen."""
    try:
        edited_id = id_from_time(
            round(datetime.fromisoformat(entry.timestamp_edited or "").timestamp() * 1000)
        )
    except (ValueError, OverflowError, OSError):
        return 0
    return edited_id if 0 < edited_id < MAX_ID else 0


class ExporterJson(ExporterFile):
    def __init__(self, file: InputFile, on_bytes: Progress) -> None:
        super().__init__(file, on_bytes)
        channel = read_value(file, "channel", _Channel)
        self.guild_id = parse_id(read_value(file, "guild", _Guild).id, file)
        self.is_dm = channel.type in _DMS
        self.channel_id, self.channel_name = parse_id(channel.id, file), channel.name or ""
        self._thread = 0
        if channel.type in _PUBLIC_THREADS and (parent := parse_id(channel.category_id, file)):
            self._thread = self.channel_id
            self.channel_id, self.channel_name = parent, channel.category or ""

    def _entries(self) -> Iterator[Message | str]:
        file = self._file
        for entry in read_values(file, "messages.item", _Entry, self._on_bytes):
            if entry.author.is_bot:
                yield "bots"
            elif str(entry.type) not in _CHAT_TYPES:
                yield "system messages"
            elif entry.forwarded_message:
                yield "forwards"
            else:
                self._has_attachments |= bool(entry.attachments or entry.stickers)
                author = parse_author(entry.author.id, file)
                yield Message(
                    entry.content or "", author, parse_id(entry.id, file), self._thread, _edited_id(entry)
                )
