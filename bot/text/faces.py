"""Patterns for smileys and kaomoji, whose brackets and marks belong to the face and pair with nothing."""

from bot.text.patterns import LARGE, lazy_regex

_STRONG_FEATURE = r"[\^_´ω∀▽дД°ﾟ゜≧＾◕‿□益ツ˘◡ᴗ•╥￣∇ε๑ㅠㅜʖ・･艸] | [>＞].?[<＜] | [;；T].[;；T]"
_FEATURE = r"(?:[^\w\s()（）|]|[ _\p{M}oOTxXvuUwωдДεзツロノﾉェ益皿艸ーｰﾟㅠㅜㅅㅇㅂʖᴗ๑˘])"
_HEAD = rf"[(（] (?=[^()（）]{{0,14}}?(?:{_STRONG_FEATURE})) {_FEATURE}{{2,15}} [)）]"
KAOMOJI = rf"""
    ¯[\\_]{{1,4}} {_HEAD.replace("{2,15}", "{1,15}")} [\\_]{{0,3}}/¯
  | m\(_[ ]?_\)m
  | [ヽヾ\\＼٩ლ┐╰Σ]? {_HEAD} (?: ╯︵[ ]?┻━+┻ | [ﾉノ](?!\p{{Katakana}}) | [/／۶ლ┌╯ゞ] )?
"""
SMILEY = r"""
    (?<![\w)]) >?[:;=]['-]? (?: \)+ | \(+(?!\w) | [DPpOoS3/\\|\]\[](?![\w/\\|.~*`-]\S|[\w/|]) )
  | (?<=\w) [:;]['-]? (?:\)+|\(+) (?![^\s.,!?])
  | (?<!\S) (?: \([:;] | </?3+ ) (?![^\s.,!?])
  | [\^＾][_.o-]{0,3}[\^＾]+;* | -_+- | >[_.]+< | ;_+; | \._+\.(?!\w)
  | (?<!\w) (?: T[_.]T | [oO0][_][oO0] | [oO]\.[oO] ) (?!\.?\w)
"""
# The first test saves trying every face at every token.
FACE = rf"(?![^\W_mToO0ヽヾლΣ٩])(?:{KAOMOJI}|{SMILEY})"

face = lazy_regex(FACE, LARGE)
kaomoji = lazy_regex(KAOMOJI, LARGE)
