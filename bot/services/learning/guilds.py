"""Each server's settings, held in memory and saved through the journal."""

from typing import Any

from msgspec.structs import replace

from bot.errors import Refusal
from bot.message import MAX_ID
from bot.services.learning.journal import Journal
from bot.store.changes import SaveSettings
from bot.store.records import GuildSettings, Place
from bot.text.blocklist import Blocklist, parse_entries

MOST_BLOCKED = 6_000  # as many as AutoMod's six keyword rules hold
LONGEST_BLOCKED = 100
MOST_SHARES = 5
_DEFAULTS = GuildSettings()


class Guilds:
    def __init__(self, journal: Journal, stored: dict[int, GuildSettings]) -> None:
        self._journal, self._settings = journal, stored
        self._blocklists: dict[int, tuple[tuple[str, ...], Blocklist]] = {}

    def __getitem__(self, guild: int) -> GuildSettings:
        return self._settings.get(guild, _DEFAULTS)

    def joined_by(self, bot_id: int) -> list[int]:
        return [guild for guild, settings in self._settings.items() if settings.bot_id == bot_id]

    def change(self, guild: int, **values: Any) -> None:
        self._settings[guild] = replace(self[guild], **values)
        self._journal.add(SaveSettings(guild, self._settings[guild]))

    def is_learning(self, place: Place, *, is_hidden: bool, at: int = MAX_ID) -> bool:
        """The nearest switch decides. A hidden channel needs one of its own."""
        switches = self[place.guild].learning
        for target in (place.channel,) if is_hidden else (place.channel, place.parent, place.guild):
            for when, enabled in reversed(switches.get(target, ())):
                if when <= at:
                    return enabled
        return not is_hidden

    def switch_learning(self, guild: int, target: int, enabled: bool, at: int) -> None:
        switches = self[guild].learning
        self.change(guild, learning=switches | {target: [*switches.get(target, ()), (at, enabled)]})

    def is_replying(self, place: Place) -> bool:
        switches = self[place.guild].replies
        return next(
            (switches[target] for target in (place.channel, place.parent, place.guild) if target in switches),
            True,
        )

    def mark(self, guild: int, roll: str, member: int, is_on: bool) -> None:
        """Put a member on, or take them off, the roll `ignored` or `imitable`."""
        members: frozenset[int] = getattr(self[guild], roll)
        self.change(guild, **{roll: members | {member} if is_on else members - {member}})

    def share(self, guild: int, channel: int, sources: list[int]) -> None:
        """Set all the channels that `channel` draws on."""
        if len(sources) > MOST_SHARES:
            raise Refusal("share.too_many", most=MOST_SHARES)
        self.change(guild, shares=self[guild].shares | {channel: sources})

    def block(self, guild: int, pasted: str) -> int:
        """Add a pasted list, and return how many entries it had."""
        entries = parse_entries(pasted)
        blocked = tuple(dict.fromkeys([*self[guild].blocked, *entries]))
        if not entries:
            raise Refusal("block.empty")
        if len(blocked) > MOST_BLOCKED or max(map(len, entries)) > LONGEST_BLOCKED:
            raise Refusal("block.too_much", most=MOST_BLOCKED, longest=LONGEST_BLOCKED)
        self.change(guild, blocked=blocked)
        return len(entries)

    def unblock(self, guild: int, pasted: str) -> int:
        """Return how many entries were lifted."""
        lifted = set(parse_entries(pasted)).intersection(self[guild].blocked)
        if not lifted:
            raise Refusal("unblock.unknown")
        self.change(guild, blocked=tuple(entry for entry in self[guild].blocked if entry not in lifted))
        return len(lifted)

    def blocklist(self, guild: int) -> Blocklist:
        """Compiles on first use, so call it off the event loop."""
        entries = self[guild].blocked
        compiled = self._blocklists.get(guild)
        if compiled is None or compiled[0] is not entries:
            compiled = self._blocklists[guild] = entries, Blocklist(entries)
        return compiled[1]
