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
CLAUSE = 128  # a new clause tends to follow it
QUESTION = 256
PART_OF_SPEECH_SHIFT = 9
PART_OF_SPEECH = 7 << PART_OF_SPEECH_SHIFT
NOMINAL = 4 << PART_OF_SPEECH_SHIFT  # set in the parts of speech that compound nouns are made of
PAIR_SHIFT = 12  # the bits from here up are `markup.PAIR_BITS`

_PARTS_OF_SPEECH = {"動詞": 1, "形容詞": 2, "助詞": 3, "助動詞": 3, "名詞": 4, "接尾辞": 5, "接頭辞": 6}
_JAPANESE_TRAITS = {
    **dict.fromkeys(["助詞", "助動詞", "接尾辞"], FUNCTION | DEPENDENT),
    **dict.fromkeys(["代名詞", "接続詞"], FUNCTION),
    **dict.fromkeys(["接頭辞", "連体詞"], FUNCTION | UNFINISHED),
}
_CLAUSE_WORDS = "and or but because if since although unless while whether"
_UNFINISHED_WORDS = "a an the of my your our their its than i i'm i've we they very"
# Too usual to be a topic, which a small channel's own counts cannot tell.
_FUNCTION_WORDS = """
    me you he him his she her it us them this that these those there here what which who how why when where
    am is are was were be been being do does did have has had can could will would should may might must
    not no so to in on at by for from with about as into up out off over after before any some all one
    just too also then now only still even well really much more other same way thing something anyone
    get got go going make know think want need like see say try trying use using ok okay yes yeah oh please
    it's don't can't didn't doesn't isn't won't that's there's what's you're i'll i'd im dont u
    為る 有る 居る 成る 言う 思う 来る 行く 見る 遣る 出来る 御座る 事 物 時 無い 良い そう どう もう 様 はい ー
    나 너 저 내 제 그 이 것 거 게 건 걸 수 좀 잘 더 다 안 못 또 너무 많이 진짜 정말 그냥 어떻게
    나는 내가 나를 있어 있어요 있는 있을 같아 같아요 거예요 하는 해 수도
"""
_WORD_TRAITS = {
    **dict.fromkeys(_FUNCTION_WORDS.split(), FUNCTION),
    **dict.fromkeys(_UNFINISHED_WORDS.split(), FUNCTION | UNFINISHED),
    **dict.fromkeys(_CLAUSE_WORDS.split(), FUNCTION | UNFINISHED | CLAUSE),
}
_WORD = regex.compile(r"_*[\p{L}\p{N}](?!\ufe0f|\u20e3)")
_JOINED = regex.compile(r"\w[./-]\w|^`|^<[A-Za-z]")
_PIECE = regex.compile(r"[A-Za-z0-9]{2,}")
_LINK_FILLERS = {"http", "https", "www", "com", "org", "html"}
_STOP = regex.compile(r"(?!\.\.)[.!?。]+|\s*[\n\r]\s*")
# A smiley's bracket has no partner, and a stray bar or backtick could lay a spoiler bare.
_STRAY = regex.compile(rf"{tokens.SMILEY}|\|\||`")

_per_thread = threading.local()


def fold(spelling: str) -> str:
    """The spelling without case, width or a curly apostrophe."""
    if spelling.isascii():
        return spelling.lower()
    return unicodedata.normalize("NFKC", spelling).casefold().replace("’", "'")


def pieces_of(label: str) -> list[str]:
    """The words within a link, inline code or a compound. A spoiler's words stay hidden."""
    if label.isalnum() or "||" in label or "\t" in label:
        return []
    return (
        [piece for piece in _PIECE.findall(label) if piece not in _LINK_FILLERS]
        if _JOINED.search(label)
        else []
    )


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
        needs_space = spelling.isascii() and not spelling.isspace()
        return STOP | DEPENDENT | QUESTION * ("?" in form) | UNSPACED * (not needs_space)
    if form in {",", ":", ";", "、"}:
        return DEPENDENT | UNFINISHED | CLAUSE
    if spelling in markup.PAIR_BITS:
        return markup.PAIR_BITS[spelling] << PAIR_SHIFT
    return 0
