"""What the bot needs of Discord, and who can read what."""

from itertools import product
from operator import or_
from typing import NamedTuple

import aiohttp
import discord

from bot.gateway.catalogue import words_for

INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
)
NETWORK_ERRORS = (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError)
_VIEW = discord.Permissions(view_channel=True).value
_HISTORY = discord.Permissions(read_message_history=True).value
_CONNECT = discord.Permissions(connect=True).value

Channel = discord.abc.GuildChannel | discord.Thread


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def missing_permissions(granted: discord.Permissions, locale: discord.Locale) -> str:
    """Their names, separated by commas."""
    missing = discord.Permissions.none() if granted.administrator else PERMISSIONS & ~granted
    return ", ".join(words_for(locale, f"permissions.{name}") for name, is_missing in missing if is_missing)


def may_babble(permissions: discord.Permissions) -> bool:
    return permissions.administrator or (
        permissions.read_message_history and permissions.use_application_commands
    )


def own_permissions(channel: Channel) -> discord.Permissions:
    try:
        return channel.permissions_for(channel.guild.me)
    except discord.ClientException:  # a thread whose parent is gone
        return discord.Permissions.none()


def _rights_to_read(channel: Channel) -> int:
    is_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return _VIEW | _HISTORY | (_CONNECT if is_voice else 0)


def allows_history(channel: Channel, granted: discord.Permissions) -> bool:
    return not _rights_to_read(channel) & ~granted.value


def can_read_history(channel: Channel) -> bool:
    return allows_history(channel, own_permissions(channel))


def can_hear(channel: Channel) -> bool:
    granted = own_permissions(channel)
    if isinstance(channel, discord.Thread) and channel.is_private() and not granted.manage_threads:
        # Discord tells the bot of a private thread only once it is a member.
        return granted.view_channel and channel.guild.get_thread(channel.id) is not None
    return granted.view_channel


def can_post(channel: Channel) -> bool:
    granted = own_permissions(channel)
    if isinstance(channel, discord.Thread):
        is_open = granted.manage_threads or not channel.locked
        return granted.view_channel and granted.send_messages_in_threads and is_open
    return granted.view_channel and granted.send_messages


def is_hidden(channel: Channel) -> bool:
    """Whether Administrator shows the bot a channel that @everyone cannot see."""
    if not channel.guild.me.guild_permissions.administrator:
        return False
    if isinstance(channel, discord.Thread):
        return channel.is_private() or channel.parent is None or is_hidden(channel.parent)
    return not channel.permissions_for(channel.guild.default_role).view_channel


class _Grant(NamedTuple):
    """What a set of roles, or a member's own overwrites, contribute to the rights in two channels."""

    base: int = 0
    allow_here: int = 0
    deny_here: int = 0
    allow_there: int = 0
    deny_there: int = 0


def may_draw_on(here: Channel, source: discord.abc.GuildChannel) -> bool:
    """Whether everyone who can read `here` can read `source`, whatever roles they hold."""
    reader = here.parent if isinstance(here, discord.Thread) else here
    if reader is None or not own_permissions(source).view_channel:
        return False
    if getattr(source, "nsfw", False) and not getattr(reader, "nsfw", False):
        return False
    # Those who can only watch a channel, without its history, still see each reply as it is posted.
    if _may_lack(reader, _VIEW, source, _VIEW):
        return False
    rights = (right for right in (_HISTORY, _CONNECT) if right & _rights_to_read(source))
    return not any(_may_lack(reader, _rights_to_read(reader), source, right) for right in rights)


def _may_lack(here: discord.abc.GuildChannel, held: int, there: discord.abc.GuildChannel, right: int) -> bool:
    """Whether anyone could have all the rights `held` in one channel, yet lack `right` in the other."""
    guild = here.guild
    rules_here, rules_there = _overwrites(here, held), _overwrites(there, right)

    def grant(target: int, base: int = 0) -> _Grant:
        return _Grant(
            base & (held | right), *rules_here.get(target, (0, 0)), *rules_there.get(target, (0, 0))
        )

    # Administrators and the owner can read everything, and nobody else can hold the bot's own role.
    everyone, own_role = guild.default_role, guild.self_role
    if everyone.permissions.administrator:
        return False
    roles = {
        grant(role.id, role.permissions.value)
        for role in guild.roles
        if role not in (everyone, own_role) and not role.permissions.administrator
    }
    # Roles add up bit by bit, so however many there are, their sets come to at most 512 different grants.
    role_sets = {_Grant(everyone.permissions.value & (held | right))}
    for role in roles:
        role_sets |= {_Grant(*map(or_, role, others)) for others in role_sets}
    named = {target for target in (*rules_here, *rules_there) if guild.get_role(target) is None}
    members = {_Grant(), *map(grant, named - {guild.me.id, guild.owner_id})}
    rights = (_rights(grant(guild.id), *holder) for holder in product(role_sets, members))
    return any(
        rights_here & held == held and not rights_there & right for rights_here, rights_there in rights
    )


def _overwrites(channel: discord.abc.GuildChannel, rights: int) -> dict[int, tuple[int, int]]:
    """Which of `rights` the channel allows and denies, by the id of the role or member."""
    pairs = ((target.id, *rule.pair()) for target, rule in channel.overwrites.items())
    return {target: (allow.value & rights, deny.value & rights) for target, allow, deny in pairs}


def _rights(everyone: _Grant, roles: _Grant, member: _Grant) -> tuple[int, int]:
    """Discord's order: server permissions, then overwrites for @everyone, for all roles at once, for the member."""
    here = there = roles.base
    for layer in everyone, roles, member:
        here = here & ~layer.deny_here | layer.allow_here
        there = there & ~layer.deny_there | layer.allow_there
    return here, there
