"""Splits chat into tokens that rejoin to exactly the text that they came from.

A token is a *label*, with a leading space if one stood before it. A label is the token's spelling;
for a word from MeCab, its lemma and part of speech follow, after tabs.
"""

import regex

from bot.text import japanese, markup

_KANA_KANJI = r"[\p{Hiragana}\p{Katakana}\p{Han}ー〆ｰﾞﾟ]"
_UNSPACED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[\w--{_KANA_KANJI}--{_UNSPACED}--[\u200c\u200d\ufe0f\u20e3]]"
# Bounded, because MeCab fails on very long input.
JAPANESE_RUN = rf"{_KANA_KANJI}[{_KANA_KANJI}、\u3099\u309a]{{0,2000}}。?"
SMILEY = r"[:;=]['-]?[()]+"

_FLAGS = regex.VERBOSE | regex.V1
_TOKEN = regex.compile(
    rf"""([ ]?)(?:
        ({JAPANESE_RUN})
      | {markup.UNDERSCORED}
      | ( {markup.ESCAPE} | {markup.SEALED}
        | <[^\s<>|`()\[\]{{}}"*]{{1,300}}>                  # mention, custom emoji, timestamp
        | {markup.LINK_START}(?:[^\s<>|`]*[^\s<>|`.,;:!?)\]"'*])?
        | (?<!\w):\w{{2,32}}: | (?<![\w)])(?:{SMILEY}|[:;]-?[DPpOo](?!\w))
        | (?i:e\.g|i\.e|mrs?|ms|dr|vs)\.(?!\w)
        | [\#*0-9]\ufe0f?\u20e3
        | {_LETTER}+(?:(?!.{markup.LINK_START})(?:['’.-]|(?<=\d)[,:](?=\d)){_LETTER}+)*
        | [เ-ไເ-ໄ]?(?={_UNSPACED})\X[ะาำະາ]?                # about a syllable
        | [.!?！？。]+ | \*{{1,3}} | ~~ | \|\| | -+>? | [^\S ]+
        | (?![ ])\X
        | (?<=[ ])                                          # a second or a last space
      ))""",
    _FLAGS,
)
_SPACE_OUTSIDE_MARKUP = regex.compile(
    rf"(?:{markup.ESCAPE} | {markup.SEALED} | {markup.UNDERSCORED})(*SKIP)(*FAIL) | [ ]", _FLAGS
)
_JAPANESE = regex.compile(_KANA_KANJI, _FLAGS)


def chunks(text: str) -> list[str]:
    """Cut at spaces into parts that tokenize alone. Chat repeats them, so callers can cache."""
    if "`" in text or "||" in text or "](" in text or text.count("_") > 1:
        return _SPACE_OUTSIDE_MARKUP.split(text)[::3]
    return text.split(" ")


def split_chunk(chunk: str) -> list[str]:
    """The tokens of one chunk; at least one, which may be empty."""
    if not chunk or (chunk.isascii() and chunk.isalnum()):
        return [chunk]
    tokens: list[str] = []
    for space, run, underscores, inner, other in _TOKEN.findall(chunk):
        if run:
            first, *rest = japanese.analyse(run)
            tokens += (space + first, *rest)
        elif underscores:
            tokens += (space + underscores, *tokenize(inner), underscores)
        elif space or other:
            tokens.append(space + other)
    return tokens


def tokenize(text: str) -> list[str]:
    tokens: list[str] = []
    for chunk in chunks(text):
        first, *rest = split_chunk(chunk)
        tokens += (" " + first if tokens else first, *rest)
    return tokens


def parts_of(label: str) -> tuple[str, str, str]:
    """A label's spelling, and for a word from MeCab its lemma and part of speech."""
    if "\t" in label and (label[0] in "、。\u3099\u309a" or _JAPANESE.match(label)):
        spelling, lemma, part_of_speech = label.split("\t")
        return spelling, lemma, part_of_speech
    return label, "", ""


def spelling_of(label: str) -> str:
    return parts_of(label)[0]


def has_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None
