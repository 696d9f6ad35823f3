"""Checks the token, the intent and the permissions, over REST alone, so it is safe beside a running bot."""

import discord

from bot.errors import BabbleError
from bot.gateway import access
from bot.services.hosting.health import Finding
from bot.settings import Settings

_MOST_SERVERS = 25
_PORTAL = "https://discord.com/developers/applications"
NO_TOKEN = f"DISCORD_TOKEN is not set. Get a token from your application's Bot page at {_PORTAL}, and put it in .env."
BAD_TOKEN = (
    f"Discord refused DISCORD_TOKEN. Press Reset Token on your application's Bot page at {_PORTAL}, "
    "and put the new one in .env."
)
NO_INTENT = f"Message Content Intent is off. Turn it on, on your application's Bot page at {_PORTAL}."
UNREACHABLE = "Cannot reach Discord ({error}). Check the network, and try again."


def token_of(settings: Settings) -> str:
    token = settings.token.removeprefix("Bot ")
    if not token:
        raise BabbleError(NO_TOKEN)
    if not (token.isascii() and token.isprintable()):  # it could not even be sent
        raise BabbleError(BAD_TOKEN)
    return token


def has_content_intent(application: discord.AppInfo) -> bool:
    return application.flags.gateway_message_content or application.flags.gateway_message_content_limited


async def check_discord(settings: Settings) -> list[Finding]:
    async with discord.Client(intents=access.INTENTS) as client:
        try:
            await client.login(token_of(settings))
            application = await client.application_info()
            guilds = [
                guild async for guild in client.fetch_guilds(limit=_MOST_SERVERS + 1, with_counts=False)
            ]
        except BabbleError as error:
            return [Finding("Token", False, str(error))]
        except discord.LoginFailure:
            return [Finding("Token", False, BAD_TOKEN)]
        except access.NETWORK_ERRORS as error:
            return [Finding("Token", False, UNREACHABLE.format(error=error))]
        has_intent = has_content_intent(application)
        findings = [
            Finding("Token", True, f"accepted for {client.user}"),
            Finding("Intents", has_intent, "Message Content is on" if has_intent else NO_INTENT),
            *[await _check_permissions(client, guild) for guild in guilds[:_MOST_SERVERS]],
        ]
    if not guilds:
        findings.append(Finding("Permissions", True, "in no server yet; open the invite link"))
    elif len(guilds) > _MOST_SERVERS:
        findings.append(Finding("Permissions", True, f"checked in the first {_MOST_SERVERS} servers only"))
    return [*findings, Finding("Invite link", True, access.invite_link(application.id))]


async def _check_permissions(client: discord.Client, listed: discord.Guild) -> Finding:
    subject = f"Permissions in {listed.name}"
    try:
        guild = await client.fetch_guild(listed.id, with_counts=False)  # the list has no roles
        member = await guild.fetch_member(client.user.id if client.user else 0)
    except access.NETWORK_ERRORS as error:
        return Finding(subject, False, UNREACHABLE.format(error=error))
    missing = access.missing_permissions(member.guild_permissions, discord.Locale.american_english)
    return Finding(
        subject, not missing, f"give the bot's role {missing}" if missing else "has all that it needs"
    )
