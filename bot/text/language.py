"""Which first-class language a text is written in."""

from bot.text import korean, tokens


def language_of(text: str) -> str | None:
    """`ja` or `ko` by script, `en` for any other letters, and None without letters."""
    if any(map(korean.is_syllable, text)):
        return "ko"
    if tokens.has_japanese(text):
        return "ja"
    return "en" if any(map(str.isalpha, text)) else None
