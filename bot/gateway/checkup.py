"""Checks the token, the intent and the permissions, over REST alone, so it is safe beside a running bot."""

import aiohttp
import discord

from bot.gateway import access
from bot.services.health import Finding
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
NETWORK_ERRORS = (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound, TimeoutError)


def token_of(settings: Settings) -> str:
    """Empty if it could not even be sent."""
    token = settings.token.removeprefix("Bot ")
    return token if token.isascii() and token.isprintable() else ""


def has_content_intent(application: discord.AppInfo) -> bool:
    return application.flags.gateway_message_content or application.flags.gateway_message_content_limited


async def check_discord(settings: Settings) -> list[Finding]:
    if not token_of(settings):
        return [Finding("Token", False, BAD_TOKEN if settings.token else NO_TOKEN)]
    async with discord.Client(intents=access.INTENTS) as client:
        try:
            await client.login(token_of(settings))
            application = await client.application_info()
            guilds = [guild async for guild in client.fetch_guilds(limit=None, with_counts=False)]
            granted = [await _permissions_in(client, guild.id) for guild in guilds[:_MOST_SERVERS]]
        except discord.LoginFailure:
            return [Finding("Token", False, BAD_TOKEN)]
        except NETWORK_ERRORS as error:
            return [Finding("Token", False, UNREACHABLE.format(error=error))]
    has_intent = has_content_intent(application)
    findings = [
        Finding("Token", True, f"accepted for {client.user}"),
        Finding("Intents", has_intent, "Message Content is on" if has_intent else NO_INTENT),
    ]
    for guild, permissions in zip(guilds, granted, strict=False):
        missing = ", ".join(access.missing_permissions(permissions))
        detail = f"give the bot's role {missing}" if missing else "has all that it needs"
        findings.append(Finding(f"Permissions in {guild.name}", not missing, detail))
    if len(guilds) > _MOST_SERVERS:
        findings.append(
            Finding("Permissions", True, f"checked in {_MOST_SERVERS} of {len(guilds):,} servers")
        )
    return [*findings, Finding("Invite link", True, access.invite_link(application.id))]


async def _permissions_in(client: discord.Client, guild_id: int) -> discord.Permissions:
    guild = await client.fetch_guild(guild_id, with_counts=False)
    return (await guild.fetch_member(client.user.id if client.user else 0)).guild_permissions
