"""Splits chat into tokens that rejoin to exactly the text that they came from.

A token is a *label*, with a leading space if one stood before it. A label is the token's spelling;
for a word from MeCab, its lemma and part of speech follow, after tabs. A link or a secret is one token,
however many words it has, and its label is its spelling after the prefix `HIDDEN`.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate

from bot.text import faces, hidden, japanese, markup
from bot.text.patterns import LARGE, lazy_re, lazy_regex

# No other label starts so: a tab is otherwise part of a token of white space.
HIDDEN = "\t#"
# `\X` alone counts back through a whole row of flags at each one of them.
GRAPHEME = r"(?:\p{Regional_Indicator}{1,2}|\X)"

_KANA_KANJI = r"[\p{Hiragana}\p{Katakana}\p{Han}ー〆ｰﾞﾟ]"
_UNSPACED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[\w--{_KANA_KANJI}--{_UNSPACED}--[ㅋㅎㅠㅜ\u200c\u200d\ufe0f\u20e3]]"
# Bounded, because MeCab is quadratic in a row of katakana.
JAPANESE_RUN = rf"{_KANA_KANJI}[{_KANA_KANJI}、\u3099\u309a]{{0,500}}(?<![ヽヾ](?=[(（]))。?"

_TOKEN = lazy_regex(
    rf"""([ ]?)(?:
        ({JAPANESE_RUN})
      | {markup.UNDERSCORED}
      | ( [A-Za-z]++(?![\w('’.:+-])
        | {faces.FACE} | {markup.ESCAPE} | {markup.SEALED}
        | <[^\s<>|`()\[\]{{}}"*]{{1,300}}>                  # mention, custom emoji, timestamp
        | {markup.LINK_START}(?:[^\s<>|`]*[^\s<>|`.,;:!?)\]"'*])?
        | (?<!\w):\w{{2,32}}:
        | (?i:e\.g|i\.e|mrs?|ms|dr|vs)\.(?!\w)
        | [\#*0-9]\ufe0f?\u20e3
        | {_LETTER}+(?:(?!.{markup.LINK_START})(?:['’.-]|(?<=\d)[,:](?=\d)){_LETTER}+)*
        | [ㅋㅎ]+ | [ㅠㅜ]+                                 # laughter and tears, often typed onto a word
        | [เ-ไເ-ໄ]?(?={_UNSPACED})\X[ะาำະາ]?                # about a syllable
        | [.!?！？。]+ | \*{{1,3}} | ~~ | \|\| | -+>? | [^\S ]+
        | (?![ ]){GRAPHEME}
        | (?<=[ ])                                          # a second or a last space
      ))""",
    LARGE,
)
_SPACE_OUTSIDE_MARKUP = lazy_regex(
    rf"(?:{faces.KAOMOJI} | {markup.ESCAPE} | {markup.SEALED} | {markup.UNDERSCORED})(*SKIP)(*FAIL) | [ ]",
    LARGE,
)
_JAPANESE = lazy_regex(_KANA_KANJI)
_MARKUP_WITH_SPACES = lazy_re(r"[`|(（_](?:(?<=[`（])|(?<=\|)\||(?<=\()[^A-Za-z0-9]|(?<=\]\()|(?<=_)[^_]*_)")
# Most distinct chunks of English are this, and skip the long way. A longer row of letters may be a key,
# and (T-T) is a face.
_WORD_IN_MARKS = lazy_re(
    r"""("?|\((?!.*T)) (?!(?i:mrs?|ms|dr|vs)\.|[\w'-]{15})
        ([A-Za-z]+(?:['-][A-Za-z]+)*[0-9]{0,4}|[A-Za-z]{2,}_[A-Za-z_]*|[0-9]{1,5})
        ([")]?) ([,:]|[.!?]*)""",
    re.VERBOSE,
)


def chunks(text: str) -> list[str]:
    """Cut at spaces into parts that tokenize alone. Chat repeats them, so callers can cache."""
    if " " not in text or hidden.crosses_spaces(text):
        return [text]
    if _MARKUP_WITH_SPACES.search(text):
        return _SPACE_OUTSIDE_MARKUP.split(text)[::3]
    return text.split(" ")


def unusual_chunks(texts: Sequence[str]) -> dict[str, list[str]]:
    """The `chunks` of each text that is not simply cut at every space.

    One search of them all for each hint costs half as much as calling `chunks` on each.
    """
    joined, ends = "\n".join(texts), list(accumulate(len(text) + 1 for text in texts))
    hinted = set()
    for hint in _MARKUP_WITH_SPACES, *hidden.CROSSING_HINTS:
        start = 0
        while found := hint.search(joined, start):
            hinted.add(texts[number := bisect(ends, found.start())])
            start = ends[number]
    return {text: cut for text in hinted if len(cut := chunks(text)) <= text.count(" ")}


def split_chunks(chunks: Sequence[str]) -> list[list[str]]:
    """The tokens of each chunk; at least one, which may be empty.

    Each step is taken for all of them before the next, since MeCab is faster with the processor's cache to itself.
    """
    split, others = [], []
    for number, chunk in enumerate(chunks):
        plain = _WORD_IN_MARKS.fullmatch(chunk)
        split.append(list(filter(None, plain.groups())) if plain and plain[2] != chunk else [chunk])
        if chunk and not plain:
            others.append(number)
    if not others:
        return split
    matches = [_TOKEN.findall(chunks[number]) for number in others]
    runs = sorted({match[1] for some in matches for match in some if match[1]})
    analysed = dict(zip(runs, map(japanese.analyse, runs), strict=True))
    for number, some in zip(others, matches, strict=True):
        tokens, spans = _tokens_of(some, analysed.__getitem__), hidden.spans(chunks[number])
        split[number] = _with_hidden(tokens, spans) if spans else tokens
    return split


def split_openly(text: str) -> list[str]:
    """The tokens of `text`, with links and secrets cut up like anything else."""
    return _tokens_of(_TOKEN.findall(text), japanese.analyse)


def _tokens_of(matches: list[tuple[str, ...]], analyse: Callable[[str], list[str]]) -> list[str]:
    tokens: list[str] = []
    for space, run, underscores, inner, other in matches:
        if run:
            first = len(tokens)
            tokens += analyse(run)
            tokens[first] = space + tokens[first]
        elif underscores:
            tokens += (space + underscores, *split_openly(inner), underscores)
        elif space or other:
            tokens.append(space + other)
    return tokens


def _with_hidden(tokens: list[str], spans: list[tuple[int, int]]) -> list[str]:
    """Make one token of each row of tokens that `spans` touch."""
    touched = bytearray(max(end for _, end in spans))
    for start, end in spans:
        touched[start:end] = b"\1" * (end - start)
    merged: list[str] = []
    end, was_hidden = 0, False
    for token in tokens:
        label = token.removeprefix(" ")
        space, spelling = token[: len(token) - len(label)], spelling_of(label)
        start = end + len(space)
        end = start + len(spelling)
        is_hidden = any(touched[start:end])
        if is_hidden and was_hidden:
            merged[-1] += space + spelling
        else:
            merged.append(space + HIDDEN + spelling if is_hidden else token)
        was_hidden = is_hidden
    return merged


def tokenize(text: str) -> list[str]:
    tokens: list[str] = []
    distinct = list(dict.fromkeys(found := chunks(text)))
    split = dict(zip(distinct, split_chunks(distinct), strict=True))
    for chunk in found:
        first, *rest = split[chunk]
        tokens += (" " + first if tokens else first, *rest)
    return tokens


def parts_of(label: str) -> tuple[str, str, str]:
    """A label's spelling, and for a word from MeCab its lemma and part of speech."""
    if "\t" not in label:
        return label, "", ""
    if label.startswith(HIDDEN):
        return label.removeprefix(HIDDEN), "", ""
    if label[0] in "、。\u3099\u309a" or _JAPANESE.match(label):
        spelling, lemma, part_of_speech = label.split("\t")
        return spelling, lemma, part_of_speech
    return label, "", ""


def spelling_of(label: str) -> str:
    return parts_of(label)[0]


def has_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None
