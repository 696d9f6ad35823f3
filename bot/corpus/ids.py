"""Reads Discord ids, which other programs like to round."""

import re

from bot.message import MAX_ID

WrittenId = int | float | str | None

_FLOATING_POINT = re.compile(r"\d[.,]?\d*e\+?\d+|\d{15,}[.,]0+|\d{1,3}([,. ]\d{3}){4,}", re.IGNORECASE)


class BadIdError(ValueError):
    """Gives the cause and the remedy. The reader that catches it adds the place."""


def parse_id(written: WrittenId) -> int:
    """The id, or 0 if it is left empty."""
    # ="1" and '1 are how people keep a spreadsheet from rounding a number.
    text = "" if written is None else str(written).strip(" \t\xa0='\"")
    if not text:
        return 0
    if text.isdecimal() and len(text) < 20 and int(text) <= MAX_ID:
        return int(text)
    if _FLOATING_POINT.fullmatch(text):
        raise rounded(text)
    raise BadIdError(f"{text[:40]!r} is not an id. Use a whole number from 0 to {MAX_ID}, or leave it out.")


def rounded(written: str) -> BadIdError:
    return BadIdError(
        f"the id {written[:40]} was rounded, as a spreadsheet does to long numbers, and its last digits "
        "are lost. Use the original export, or import the id column as text before saving."
    )
