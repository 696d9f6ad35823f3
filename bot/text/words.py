"""What the engine needs to know of a token: its folded form, its match key and its traits."""

import threading
import unicodedata

import regex
import Stemmer

from bot.text import japanese, korean, markup, tokens

# Raise this when a change gives any text other tokens, forms, keys or traits: saved models then reindex.
TOKENIZER_VERSION = 1

WORD = 1
FUNCTION = 2  # a word of grammar, which makes a poor topic
DEPENDENT = 4  # leans on the token before it, so it cannot open a sentence
STOP = 8  # ends a sentence
MUTE = 16  # never said
UNSPACED = 32  # what follows it stands apart even without a space
UNFINISHED = 64  # leans on the token after it, so it cannot end a sentence
PART_OF_SPEECH_SHIFT = 8
PART_OF_SPEECH = 7 << PART_OF_SPEECH_SHIFT
PAIR_SHIFT = 11  # the bits from here up are `markup.PAIR_BITS`

_PARTS_OF_SPEECH = {"名詞": 1, "動詞": 2, "形容詞": 3, "助詞": 4, "助動詞": 5, "接尾辞": 6, "接頭辞": 7}
_JAPANESE_TRAITS = {
    **dict.fromkeys(["助詞", "助動詞", "接尾辞"], FUNCTION | DEPENDENT),
    **dict.fromkeys(["代名詞", "接続詞"], FUNCTION),
    **dict.fromkeys(["接頭辞", "連体詞"], FUNCTION | UNFINISHED),
}
_UNFINISHED_WORDS = "a an the and or but of my your our their its if because than i'm i've"
_FUNCTION_WORDS = """
    i me you he him his she her it we us they them this that these those there here what which who how why
    when where am is are was were be been do does did have has had can could will would should not no so
    to in on at by for from with about as into up out any some all just very too also then it's don't
    為る 有る 居る 成る 言う 事 物 無い そう 様
    나 너 저 내 제 그 이 것 거 수 좀 잘 더 안 또 너무
"""
_WORD_TRAITS = {
    **dict.fromkeys(_FUNCTION_WORDS.split(), FUNCTION),
    **dict.fromkeys(_UNFINISHED_WORDS.split(), FUNCTION | UNFINISHED),
}
_WORD = regex.compile(r"_*[\p{L}\p{N}](?!\ufe0f|\u20e3)")
_STOP = regex.compile(r"(?!\.\.)[.!?。]+|\s*[\n\r]\s*")
# A smiley's bracket has no partner, and a stray bar or backtick could lay a spoiler bare.
_STRAY = regex.compile(rf"{tokens.SMILEY}|\|\||`")

_per_thread = threading.local()


def fold(spelling: str) -> str:
    """The spelling without case, width or a curly apostrophe."""
    if spelling.isascii():
        return spelling.lower()
    return unicodedata.normalize("NFKC", spelling).casefold().replace("’", "'")


def _stem(word: str) -> str:
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer("english", 0)
    stem: str = _per_thread.stemmer.stemWord(word)
    return stem


def describe(label: str) -> tuple[str, str, int]:
    """A label's folded form, its key (the same for every inflection) and its traits."""
    if label.isascii() and label.isalnum():
        form = label.lower()
        return form, _stem(form), WORD | _WORD_TRAITS.get(form, 0)
    spelling, lemma, part_of_speech = tokens.parts_of(label)
    form = fold(spelling)
    if markup.is_unspeakable(spelling) or _STRAY.fullmatch(spelling):
        return form, form, MUTE
    if not _WORD.match(spelling):
        return form, form, _mark_traits(spelling, form)
    if not part_of_speech:
        key = _stem(korean.without_particles(form).strip("_"))
        return form, key, WORD | _WORD_TRAITS.get(form, 0)
    if not lemma and form != spelling and len(widened := japanese.analyse(form)) == 1:
        lemma = tokens.parts_of(widened[0])[1]  # UniDic lacks half-width katakana
    traits = _JAPANESE_TRAITS.get(part_of_speech, 0) | _WORD_TRAITS.get(lemma, 0)
    traits |= _PARTS_OF_SPEECH.get(part_of_speech, 0) << PART_OF_SPEECH_SHIFT
    return form, lemma or form, WORD | UNSPACED | traits


def _mark_traits(spelling: str, form: str) -> int:
    if _STOP.fullmatch(form):
        return STOP | DEPENDENT | (0 if spelling.isascii() and not spelling.isspace() else UNSPACED)
    if form in {",", ":", ";", "、"}:
        return DEPENDENT | UNFINISHED
    if spelling in markup.PAIR_BITS:
        return markup.PAIR_BITS[spelling] << PAIR_SHIFT
    return 0
