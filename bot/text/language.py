"""Which first-class language a text is written in."""

from bot.text import faces, tokens, words
from bot.text.patterns import lazy_re

_HANGUL = lazy_re("[가-힣ㄱ-ㅣ]")
# Typed in Latin letters whatever the language.
_UNIVERSAL = lazy_re(r"[a-z]|gg(?:wp)?|wp|ok|ng|gj|gl|hf|glhf|nt|afk|ez|orz|thx|ty|kk+")
_MARKUP = lazy_re(r"<[^\s<>]{1,80}>|:\w{2,32}:")
_LETTERS = lazy_re(r"[^\W\d_]+")


def language_of(text: str) -> str | None:
    """`ja` or `ko` by script, `en` for any other words, and None if it could be any: `www`, `gg`, `:D`."""
    if not text.isascii():
        text = faces.kaomoji.sub(" ", text)
    text = words.fold(_MARKUP.sub(" ", text))
    if _HANGUL.search(text):
        return "ko"
    if tokens.has_japanese(text):
        return "ja"
    return "en" if any(map(_is_telling, _LETTERS.findall(text))) else None


def _is_telling(word: str) -> bool:
    return not _UNIVERSAL.fullmatch(word) and not words.describe(word)[2] & words.LAUGHTER
