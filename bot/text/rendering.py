"""Text as a reader sees it in Discord, where styling can neither break up a link nor disguise one."""

from collections.abc import Sequence

import regex

from bot.text.patterns import lazy_re, lazy_regex

_UNSEEN = lazy_regex(
    r"[*`\p{Default_Ignorable_Code_Point}] | ~~ | \|\| | \\(?![^\W_]) | __+ | (?<!\w)_ | _(?!\w)",
    regex.VERBOSE,
)
_ANY_MARKUP = lazy_re(r"[*`~|\\_<]")
# Their ids are long numbers that nobody sees.
_DRAWN = lazy_regex(r"<(?:(?:@[!&]?|#|a?:\w{2,32}:|/[\w -]{1,100}:)\d{1,20}|t:-?\d{1,13}(?::\w)?)>")
_FULL_WIDTH_OFFSET = ord("！") - ord("!")
_NARROWED = {code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)}
_NARROWED |= str.maketrans("\u3000\u00a0‐‑–−’", "  ----'")


def rendered(text: str) -> tuple[str, Sequence[int]]:
    """What shows of `text`, in half width, and the index in `text` of each of its characters."""
    if text.isascii() and not _ANY_MARKUP.search(text):
        return text, range(len(text))
    if "<" in text:
        text = _DRAWN.sub(lambda drawn: "\ufffc" * len(drawn[0]), text)
    shown = _UNSEEN.sub("", text)
    indexes: Sequence[int] = range(len(text))
    if len(shown) < len(text):
        unseen = {index for match in _UNSEEN.finditer(text) for index in range(*match.span())}
        indexes = [index for index in indexes if index not in unseen]
    return shown if shown.isascii() else shown.translate(_NARROWED), indexes
