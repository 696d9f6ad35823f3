"""What the engine needs to know of a token: its folded form, its match key and its traits."""

import threading

import Stemmer

from bot.text import faces, japanese, korean, lexicon, markup, tokens
from bot.text.patterns import lazy_re, lazy_regex

# Raise this when a change gives any text other tokens, forms, keys or traits: saved models then reindex.
TOKENIZER_VERSION = 2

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
EMOJI = 1 << 12  # an emoji, a custom emoji, a smiley or a kaomoji
SMILEY = 1 << 13  # an EMOJI typed from punctuation
MENTION = 1 << 14  # of a member, a role or a channel
LAUGHTER = 1 << 15  # a WORD such as lol, www or ㅋㅋ, and also the tears ㅠㅠ
MATCHABLE = WORD | EMOJI | MENTION  # what a prompt can be about
PAIR_SHIFT = 16  # the bits from here up are `markup.PAIR_BITS`

SUFFIX_MARK = "-"  # opens the form and the key of a Japanese suffix

_PARTS_OF_SPEECH = {"動詞": 1, "形容詞": 2, "助詞": 3, "助動詞": 3, "名詞": 4, "接尾辞": 5, "接頭辞": 6}
_JAPANESE_TRAITS = {
    **dict.fromkeys(["助詞", "助動詞", "接尾辞"], FUNCTION | DEPENDENT),
    **dict.fromkeys(["代名詞", "接続詞"], FUNCTION),
    **dict.fromkeys(["接頭辞", "連体詞"], FUNCTION | UNFINISHED),
}
_WORD_TRAITS = {
    **dict.fromkeys(lexicon.FUNCTION_WORDS, FUNCTION),
    **dict.fromkeys(lexicon.UNFINISHED_WORDS, FUNCTION | UNFINISHED),
    **dict.fromkeys(lexicon.CLAUSE_WORDS, FUNCTION | UNFINISHED | CLAUSE),
}
# Each group is named for the key that laughter of any length shares.
_LAUGHTER = lazy_re(
    r"(?P<haha>a?(?:ha|he){2,}h?)|(?P<lol>l(?:o+l)+)|(?P<lmao>lmf?ao+)|(?P<www>w{2,})|(?P<xd>xd+)"
    r"|(?P<ㅋㅋ>ㅋ[ㅋㅎ]*)|(?P<ㅎㅎ>ㅎ[ㅋㅎ]*)|(?P<ㅠㅠ>[ㅠㅜ]+)"
)
_NAMED_EMOJI = lazy_re(r"<a?:(\w+):\d+>|:(\w{2,32}):")
_MENTION = lazy_re(r"<(?:@[!&]?|#)\d+>")
_EMOJI = lazy_regex(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]|.\ufe0f?\u20e3")
_EMOJI_VARIANT = lazy_re("[\ufe0f\U0001f3fb-\U0001f3ff]")  # the style and the skin tones
_WORD = lazy_regex(r"_*[\p{L}\p{N}](?!\ufe0f|\u20e3)")
_JOINED = lazy_regex(r"\w[./-]\w|^`|^<[A-Za-z]")
_PIECE = lazy_regex(r"[A-Za-z0-9]{2,}")
_LINK_FILLERS = {"http", "https", "www", "com", "org", "html"}
_STOP = lazy_regex(r"(?!\.\.)[.!?。]+|\s*[\n\r]\s*")
_STRAYS = ("||", "`")  # either could lay a spoiler bare

_per_thread = threading.local()


def fold(spelling: str) -> str:
    """The spelling without case, width or a curly apostrophe."""
    if spelling.isascii():
        return spelling.lower()
    return korean.normalize(spelling).casefold().replace("’", "'")


def pieces_of(label: str) -> list[str]:
    """The words within a link, inline code or a compound. Those of a spoiler or a secret stay hidden."""
    if "://" in label and "@" not in label:
        label = tokens.spelling_of(label).partition("?")[0]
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
        return _plain_word(label.lower())
    if label.startswith(tokens.HIDDEN):  # all alike, so that no prompt can probe for one
        return tokens.HIDDEN, tokens.HIDDEN, MUTE
    spelling, lemma, part_of_speech = tokens.parts_of(label)
    form = fold(spelling)
    if markup.has_forbidden_markup(spelling) or spelling in _STRAYS:
        return form, form, MUTE
    if len(spelling) > 1 and not spelling.isalnum() and faces.face.fullmatch(spelling):
        return form, form, EMOJI | SMILEY
    if not _WORD.match(spelling):
        return form, *_symbol(spelling, form)
    if not part_of_speech:
        return _plain_word(form)
    if not lemma and form != spelling and len(widened := japanese.analyse(form)) == 1:
        lemma = tokens.parts_of(widened[0])[1]  # UniDic lacks half-width katakana
    traits = _JAPANESE_TRAITS.get(part_of_speech, 0) | _WORD_TRAITS.get(lemma, 0)
    traits |= _PARTS_OF_SPEECH.get(part_of_speech, 0) << PART_OF_SPEECH_SHIFT
    if part_of_speech == "接尾辞":  # the 草 of ほうれん草 is not the word 草
        form, lemma = SUFFIX_MARK + form, SUFFIX_MARK + (lemma or form)
    return form, lemma or form, WORD | UNSPACED | traits


def _plain_word(form: str) -> tuple[str, str, int]:
    if laughter := _LAUGHTER.fullmatch(form):
        return form, str(laughter.lastgroup), WORD | LAUGHTER
    stem = form if form.isascii() else korean.stem(form)
    return form, _stem(stem.strip("_")), WORD | _WORD_TRAITS.get(form, 0)


def _symbol(spelling: str, form: str) -> tuple[str, int]:
    """The key and traits of a token that is no word."""
    if named := _NAMED_EMOJI.fullmatch(form):
        return _plain_word(named[1] or named[2])[1], EMOJI
    if _MENTION.fullmatch(spelling):
        return form.replace("!", ""), MENTION
    if _EMOJI.match(spelling) and not _STOP.fullmatch(form):
        return _EMOJI_VARIANT.sub("", form) or form, EMOJI
    return form, _mark_traits(spelling, form)


def _mark_traits(spelling: str, form: str) -> int:
    if _STOP.fullmatch(form):
        needs_space = spelling.isascii() and not spelling.isspace()
        return STOP | DEPENDENT | QUESTION * ("?" in form) | UNSPACED * (not needs_space)
    if form in {",", ":", ";", "、"}:
        return DEPENDENT | UNFINISHED | CLAUSE
    if spelling in markup.PAIR_BITS:
        return markup.PAIR_BITS[spelling] << PAIR_SHIFT
    return 0
