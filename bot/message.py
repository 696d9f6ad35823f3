"""The unit that Babble learns and forgets."""

import msgspec

DISCORD_EPOCH_MS = 1_420_070_400_000
MAX_ID = 2**63 - 1
# The bits of a Discord id below its timestamp. All ones marks an id made from a time alone.
TIME_ONLY = 2**22 - 1


class Message(msgspec.Struct, gc=False):
    """A chat message or a sentence of prose. An unknown author is "", an unknown id 0."""

    content: str
    author: str = ""
    id: int = 0
    thread: int = 0  # the public thread it was said in, which shares its parent's model


def id_from_time(unix_ms: int) -> int:
    """An id that matches whichever message a channel got in that millisecond."""
    return (unix_ms - DISCORD_EPOCH_MS) << 22 | TIME_ONLY
