"""The changes that the store accepts. Each may be applied twice without harm."""

from msgspec import Struct

from bot.message import MAX_ID, Message
from bot.store.records import GuildSettings, Place

EVERYWHERE = 0  # in place of a server's id

# A message's version is the time of its last edit, or one of these.
ORIGINAL = 0
UPDATED = 1  # from an update that names no edit, as when a link gains its embed
DELETED = MAX_ID

USUAL_WEIGHT = 64  # bytes


def weight(content: str) -> int:
    """What a message counts for in every threshold: its bytes, but at least those of a usual message."""
    return max(USUAL_WEIGHT, len(content.encode(errors="surrogatepass")))


def edited_id(version: int) -> int:
    return version if version > UPDATED else 0


class Heard(Struct, gc=False):
    """A message, new or edited. Its content is None if it must not be learned, though old text must still go."""

    place: Place
    id: int
    author: int
    content: str | None
    version: int = ORIGINAL
    reply_to: int = 0
    is_revision: bool = False  # its text is wanted only in place of a stored one


class Advance(Struct, gc=False):
    """Every message of a place up to `cursor` has been heard."""

    place: int
    cursor: int
    guild: int = EVERYWHERE


class Delete(Struct, tag=True):
    guild: int
    ids: list[int]
    version: int = DELETED  # text older than this version goes; with ORIGINAL, only that in model files


class EraseMember(Struct, frozen=True, tag=True):
    guild: int
    member: int
    before: int  # their messages up to this id go; MAX_ID while they have opted out
    is_echo: bool = False  # of an opt-out that is already on record


class OptIn(Struct, tag=True):
    member: int
    at: int


class EraseThread(Struct, tag=True):
    guild: int
    thread: int


class ResetChannel(Struct, frozen=True, tag=True):
    """A fresh start: unlike other erasures, it does not stop the same messages being learned again."""

    guild: int
    channel: int
    at_ms: int  # by the host's clock: a model file trained later is left alone


class Expire(Struct, tag=True):
    """A server's messages older than `before` go, and are not learned again while that cutoff stands."""

    guild: int
    before: int


class SavePlaces(Struct, tag=True):
    places: list[Place]


class DropPlaces(Struct, tag=True):
    ids: list[int]
    guild: int = EVERYWHERE


class SaveSettings(Struct, tag=True):
    guild: int
    settings: GuildSettings


class SavePrompt(Struct):
    id: int
    place: Place
    author: int
    content: str


class ExpirePrompts(Struct):
    before: int


class Learned(Struct):
    """Not a change but a result: messages that the store took."""

    guild: int
    channel: int
    messages: list[Message]


Chat = Heard | Advance
WideErasure = EraseMember | EraseThread | ResetChannel | Expire  # these may reach any number of rows
Erasure = Delete | WideErasure
Other = Erasure | OptIn | SavePlaces | DropPlaces | SaveSettings | ExpirePrompts
Addition = Chat | SavePrompt
Change = Addition | Other
Effect = Learned | Erasure
