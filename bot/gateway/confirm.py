"""Asks before anything is erased."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import discord

from bot.gateway.answers import Interaction, report, send, words_when_saved
from bot.gateway.catalogue import words_for

_CONFIRM_SECONDS = 120


class _Question(discord.ui.View):
    def __init__(self, asker: Interaction) -> None:
        super().__init__(timeout=_CONFIRM_SECONDS)
        self.confirmation: Interaction | None = None
        self._asker = asker
        self.confirm.label = words_for(asker.locale, "buttons.confirm")
        self.cancel.label = words_for(asker.locale, "buttons.cancel")

    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        return interaction.user.id == self._asker.user.id

    @discord.ui.button(style=discord.ButtonStyle.danger)
    async def confirm(self, interaction: Interaction, _: discord.ui.Button[Any]) -> None:
        self.confirmation = interaction
        self.stop()

    @discord.ui.button()
    async def cancel(self, interaction: Interaction, _: discord.ui.Button[Any]) -> None:
        self.stop()
        await interaction.response.edit_message(
            content=words_for(interaction.locale, "buttons.cancelled"), view=None
        )


async def erase_if_confirmed(
    interaction: Interaction, key: str, erase: Callable[[Interaction], object], **values: object
) -> None:
    """Ask the question `key`; on Confirm, call `erase` with that click, and answer with `key` + `_done`."""
    question = _Question(interaction)
    await send(interaction, words_for(interaction.locale, key, **values), view=question)
    if await question.wait():
        with suppress(discord.NotFound):  # the question was dismissed
            await interaction.edit_original_response(
                content=words_for(interaction.locale, "buttons.cancelled"), view=None
            )
    if click := question.confirmation:
        try:
            erase(click)
            await click.response.defer()  # a large erasure can take longer to store than Discord waits
            done = await words_when_saved(click, f"{key}_done", **values)
            await click.edit_original_response(content=done, view=None)
        except Exception as error:
            await report(click, error)
