"""Discord's markup: what must stay in one piece, what pairs up, and what a reply may not hold."""

from collections.abc import Sequence

from bot.text import faces, hidden
from bot.text.patterns import lazy_re, lazy_regex

ESCAPE = r"\\[*_~`\\]"
# These may hold spaces. A spoiler is one token, so that no reply can show a part of it bare.
SEALED = r"""
    ```(?s:.*?)(?:```|\Z) | ``[^`]+`` | `[^`]+`
  | \|\|(?s:.+?)\|\|
  | \[[^\[\]|`]*\]\(<?https?://[^()|`]*\)
"""
# Underscores are marks only where they pair up; elsewhere they belong to a name.
UNDERSCORED = r"(?<!\w)(?P<underscores>_{1,3})(?P<inner>[^\s_|`][^_\n|`]*)(?<=\S)(?P=underscores)(?!\w)"
LINK_START = r"(?i:[a-z][a-z0-9+]{1,15}://|www\.(?=\w))"

_CONTROLS = r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_FORBIDDEN = lazy_re(rf"```|{_CONTROLS}|<sticker:\d+>")
# At the start of a message these make a heading, small print, a quote or a list.
_LINE_MARK = lazy_regex(r"^(?:(?:#{1,3}|-#|>{1,3}|[-*+]|\d+\.)(?:\s+|$)|#+|>+(?![_.]+<|[:;=]))+")

_BRACKETS = ["()", "[]", "{}", "“”", "‘’", "「」", "『』", "（）", "【】", "《》", "〈〉", "«»"]
_TWINS = ['"', "'", "*", "**", "***", "_", "__", "___", "~~"]
_CLOSER_OF = {pair[0]: pair[1] for pair in _BRACKETS} | {mark: mark for mark in _TWINS}
# One of 16 bits for each kind of pair: a stretch of text can only be balanced if its bits cancel out.
PAIR_BITS = {mark: 1 << kind % 16 for kind, pair in enumerate(_CLOSER_OF.items()) for mark in pair}


def is_unspeakable(text: str) -> bool:
    """Whether a finished text holds a link, a secret or anything else that is never said."""
    return has_forbidden_markup(text) or bool(hidden.spans(text)) or _opens_code_by_accident(text)


def has_forbidden_markup(text: str) -> bool:
    """Whether `text` holds a code block, a control character or a stored sticker."""
    return _FORBIDDEN.search(text) is not None


def _opens_code_by_accident(text: str) -> bool:
    """A kaomoji's backtick would pair with a later one, and lay bare any spoiler between them."""
    return text.count("`") > 1 and any(
        "`" in face for face in faces.kaomoji.findall(text[: text.rindex("`")])
    )


def unpaired(spellings: Sequence[str]) -> list[int]:
    """The places of brackets, quotes and emphasis marks that lack a partner."""
    opened: list[int] = []
    strays = []
    for place, spelling in enumerate(spellings):
        if spelling not in PAIR_BITS:
            continue
        if opened and _CLOSER_OF[spellings[opened[-1]]] == spelling:
            opened.pop()
        elif spelling in _CLOSER_OF:
            opened.append(place)
        else:
            strays.append(place)
    return strays + opened


def as_plain_line(text: str) -> str:
    """`text` on one line, with no leading mark that Discord would turn into a block."""
    return _LINE_MARK.sub("", " ".join(text.split()))
