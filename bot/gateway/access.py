"""What the bot needs of Discord, and who can read what."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, product
from operator import or_
from typing import NamedTuple

import discord

INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
)
_READING = discord.Permissions(view_channel=True, read_message_history=True).value
# Beyond this many kinds of role and member, the comparison would hold up the event loop.
_MOST_READERS_COMPARED = 20_000

Channel = discord.abc.GuildChannel | discord.Thread


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def missing_permissions(granted: discord.Permissions) -> list[str]:
    if granted.administrator:
        return []
    return [
        name.replace("_", " ").title().replace("Read Messages", "View Channel")
        for name, is_missing in PERMISSIONS & ~granted
        if is_missing
    ]


def may_babble(permissions: discord.Permissions) -> bool:
    return permissions.administrator or (
        permissions.read_message_history and permissions.use_application_commands
    )


def own_permissions(channel: Channel) -> discord.Permissions:
    try:
        return channel.permissions_for(channel.guild.me)
    except discord.ClientException:  # a thread whose parent is gone
        return discord.Permissions.none()


def can_read_history(channel: Channel) -> bool:
    granted = own_permissions(channel)
    needs_connect = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return granted.value & _READING == _READING and (granted.connect or not needs_connect)


def can_post(channel: Channel) -> bool:
    granted = own_permissions(channel)
    may_send = (
        granted.send_messages_in_threads if isinstance(channel, discord.Thread) else granted.send_messages
    )
    return granted.view_channel and may_send


def is_hidden(channel: Channel) -> bool:
    """Whether Administrator shows the bot a channel that @everyone cannot see."""
    if not channel.guild.me.guild_permissions.administrator:
        return False
    if isinstance(channel, discord.Thread):
        return channel.is_private() or channel.parent is None or is_hidden(channel.parent)
    return not channel.permissions_for(channel.guild.default_role).view_channel


class _Grant(NamedTuple):
    """What one role or member contributes to reading each of two channels."""

    base: int
    allows: tuple[int, ...]
    denies: tuple[int, ...]


def may_draw_on(here: Channel, source: discord.abc.GuildChannel) -> bool:
    """Whether everyone who can read `here` can read `source`, whatever roles they hold."""
    reader = here.parent if isinstance(here, discord.Thread) else here
    if reader is None or not own_permissions(source).view_channel:
        return False
    if getattr(source, "nsfw", False) and not getattr(reader, "nsfw", False):
        return False
    guild = here.guild
    overwrites = [
        {target.id: rule.pair() for target, rule in channel.overwrites.items()}
        for channel in (reader, source)
    ]

    def grant(target: int, base: int = 0) -> _Grant:
        rules = [found.get(target, (discord.Permissions.none(),) * 2) for found in overwrites]
        allows, denies = (tuple(rule[side].value & _READING for rule in rules) for side in (0, 1))
        return _Grant(base & _READING, allows, denies)

    everyone = grant(guild.id, guild.default_role.permissions.value)
    ordinary = (
        role for role in guild.roles[1:] if not role.permissions.administrator and role != guild.self_role
    )
    roles = {grant(role.id, role.permissions.value | everyone.base) for role in ordinary}
    named = {target for found in overwrites for target in found if guild.get_role(target) is None}
    members = {grant(0), *map(grant, named - {guild.me.id, guild.owner_id})}
    if len(members) * len(roles) ** 3 > 6 * _MOST_READERS_COMPARED:
        return overwrites[0] == overwrites[1]
    # If any set of roles is a leak, so is a set of three: one for each right to read here, one to deny there.
    role_sets = (held for size in range(4) for held in combinations(roles, size))
    return not any(
        _reads(0, everyone, held, member) and not _reads(1, everyone, held, member)
        for held, member in product(role_sets, members)
    )


def _reads(channel: int, everyone: _Grant, roles: Sequence[_Grant], member: _Grant) -> bool:
    """Discord's order: server permissions, then overwrites for @everyone, for all roles at once, for the member."""
    rights = reduce(or_, (role.base for role in roles), everyone.base)
    for layer in [everyone], roles, [member]:
        rights &= ~reduce(or_, (grant.denies[channel] for grant in layer), 0)
        rights |= reduce(or_, (grant.allows[channel] for grant in layer), 0)
    return rights == _READING
