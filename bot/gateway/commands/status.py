"""`/babble-admin status`."""

from typing import cast

import discord

from bot.gateway import access, answers
from bot.gateway.answers import Interaction
from bot.gateway.catalogue import words_for
from bot.gateway.commands.history import history_progress
from bot.store.records import Place

_LONGEST_LIST = 500  # characters; a longer one is attached


async def show_status(interaction: Interaction, place: Place) -> None:
    client, services, channel = (
        interaction.client,
        interaction.client.services,
        cast(access.Channel, interaction.channel),
    )
    settings = services.guilds[place.guild]
    files = []

    def words(key: str, **values: object) -> str:
        return words_for(interaction.locale, f"status.{key}", **values)

    def on_off(enabled: bool) -> str:
        return words("on" if enabled else "off")

    def listed(name: str, shown: list[str], plain: list[str]) -> str:
        if len(text := ", ".join(shown)) <= _LONGEST_LIST:
            return text or words("none")
        files.append(answers.attachment(f"{name}.txt", "\n".join(plain).encode()))
        return words("attached", count=len(shown))

    def shared(source_id: int) -> str:
        source = channel.guild.get_channel(source_id)
        mention = f"<#{source_id}>"
        return mention if source and access.may_draw_on(channel, source) else words("paused", channel=mention)

    counts = await answers.in_time(interaction, services.library.counts(place.guild, place.channel))
    server_switches = settings.learning.get(place.guild, [(0, True)])
    is_reading, read = history_progress(services.learner, place)
    blocked, ignored = list(settings.blocked), list(map(str, sorted(settings.ignored)))
    lines = [
        words("learned", channel=f"<#{place.channel}>", learned=counts.learned, pretrained=counts.pretrained),
        words(
            "learning", here=on_off(client.is_learning(channel, place)), server=on_off(server_switches[-1][1])
        ),
        words(
            "replies",
            here=on_off(services.guilds.is_replying(place)),
            server=on_off(settings.replies.get(place.guild, True)),
        ),
        words("chime", percent=f"{settings.chime_percent.get(place.channel, 0):g}"),
        words("history_running" if is_reading else "history_done" if read else "history_never", count=read),
        words(
            "shares", channels=", ".join(map(shared, settings.shares.get(place.channel, ()))) or words("none")
        ),
        words("ignored", members=listed("ignored", [f"<@{member}>" for member in ignored], ignored)),
        words("blocked", words=listed("blocked", list(map(discord.utils.escape_markdown, blocked)), blocked)),
        words(
            "missing",
            permissions=", ".join(access.missing_permissions(interaction.app_permissions)) or words("none"),
        ),
    ]
    if access.is_hidden(channel) and place.channel not in settings.learning:
        lines.append(words("hidden"))
    if counts.has_bad_file:
        lines.append(words("bad_file", name=f"{place.channel}.babble"))
    await answers.send(interaction, "\n".join(lines), files=files)
