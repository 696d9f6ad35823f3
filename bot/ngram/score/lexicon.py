"""The classes of words that scoring tells apart. Japanese is listed by UniDic lemma."""

from functools import cache
from itertools import count, islice
from typing import Protocol

import numpy as np

from bot.ngram.index import packing
from bot.ngram.index.arrays import Array, hash_string, look_up
from bot.ngram.search.tape import Tape
from bot.text import lexicon, tokens, words

_bits = (1 << number for number in count())
# The parts of speech that can be listed.
SUBJECT, AUXILIARY, ASKING, SUBORDINATING, COORDINATING = islice(_bits, 5)
DETERMINER, PREPOSITION, INFINITIVE, DEGREE, INTERJECTION = islice(_bits, 5)
GRAMMAR = 2 * INTERJECTION - 1  # all the bits so far
# The verb that a short answer must repeat: "do you?" takes "I do".
BE, DO, HAVE, MODAL, PAST = islice(_bits, 5)
VERB_FAMILY = BE | DO | HAVE | MODAL | PAST
# Whom a sentence is about.
FIRST_PERSON, SECOND_PERSON, THIRD_PERSON, KIN = islice(_bits, 4)
# What a sentence does.
ASSENT, DENIAL, NEGATION, GREETING, ACKNOWLEDGING, CONNECTING = islice(_bits, 6)
NEUTRAL, UNSURE, LIKING, AGREEING = islice(_bits, 4)
# The Japanese particles ね, の and か.
SEEKING_AGREEMENT, EXPLAINING, WONDERING = islice(_bits, 3)
# Its mood.
GRAVE, CHEERFUL, SYMPATHETIC, APOLOGY = islice(_bits, 4)
COMMON = next(_bits)  # too usual to be much of a topic

_SUBJECT_AND_VERB = """
    i'm i've i'd i'll im ive you're you've you'd you'll youre we're we've we'd we'll they're they've they'd they'll
    he's he'd he'll she's she'd she'll it's it'd it'll its that's that'd that'll thats there's theres let's
"""
_LISTS = [
    (SUBJECT, "i you we they he she u"),
    (SUBJECT | AUXILIARY, _SUBJECT_AND_VERB),
    (
        AUXILIARY,
        """am is are was were do does did have has had can could will would should may might must don't doesn't
        didn't isn't aren't wasn't weren't haven't hasn't can't couldn't won't wouldn't shouldn't dont doesnt didnt
        isnt cant wont cannot""",
    ),
    (ASKING, "what which who how why where when 何 何処 誰 何時 どう どの どんな 何故 どちら 何方"),
    (ASKING | AUXILIARY, "what's whats who's how's hows where's"),
    (SUBORDINATING, "if because cause cuz since although though unless while whether when until than as"),
    (COORDINATING, "and but or"),
    (DETERMINER, "a an the my your our their his her some any every each another this these those"),
    (PREPOSITION, "of in on at by for from with about into over after before without through between"),
    (INFINITIVE, "to gonna wanna gotta"),
    (
        DEGREE,
        "so very really pretty too super quite just not never always also actually definitely totally probably",
    ),
    (INTERJECTION, "oh ohh ooh ah ahh aw aww wow whoa woah hmm hm um well ok okay dang omg"),
    (INTERJECTION | ASSENT, "yes yeah yea ya yep yup yah はい ええ うん 네 응"),
    (DENIAL, "no いいえ いえ 否 아니 아니요"),
    (INTERJECTION | DENIAL, "nope nah"),
    (INTERJECTION | GREETING, "hi hey hello bye howdy 今日は 今晩は 御早う 안녕 안녕하세요"),
    (THIRD_PERSON, "he she him her his he's she's they them their they're those these there 彼 彼女"),
    (
        GRAVE,
        """died dies dying dead death passed funeral cancer tumor hospital hospitalized surgery diagnosed stroke
        accident crashed injured miscarriage suicide suicidal overdose depressed depression grief grieving crying
        cried heartbroken divorce divorced dumped breakup fired evicted robbed abused bullied lonely hopeless
        miserable devastated awful terrible sad sick hurts lost failed killed rip panic scared worried
        splitting doctor vet jail prison arrested attack
        die kill laid layoff unemployed homeless bankrupt ill illness disease chemo icu ambulance hospice coma
        terminal relapsed injury bleeding pain hurt broke cheated cheating rejected flunked assaulted attacked
        stolen missing buried mourning euthanized grave anxiety anxious depressing upset horrible worst cry tears
        worthless alone separating ended leukemia dementia alzheimer's biopsy burned crash wreck
        死ぬ 死 亡くなる 亡くす 他界 葬式 葬儀 癌 入院 手術 事故 怪我 病気 鬱 自殺 悲しい 辛い 泣く
        離婚 失恋 別れる 解雇 寂しい 苦しい 落ち込む 流産
        倒れる 骨折 火事 倒産 失業 首 振る 虐め 虐める 危篤 余命 不合格 痛い
        죽었어 돌아가셨어 돌아가셨어요 돌아가셨습니다 돌아가셨다 돌아가셔서
        장례식 암 입원 수술 사고났어 다쳤어 아파 우울해 자살 슬퍼 울었어 이혼 헤어졌어 이별
        죽고 사고 병원 잘렸어 차였어 떨어졌어 왕따 눈물 쓰러졌어 해고 외로워 힘들어 괴로워 😢 😭 💔""",
    ),
    (
        CHEERFUL,
        """cool awesome nice great fun funny hilarious amazing sweet yay congrats congratulations love exciting
        excited glad happy perfect good lucky dope best
        楽しい 面白い 素敵 嬉しい 良い 羨ましい 最高 素晴らしい 御目出度う 笑い
        축하해요 재밌어요 좋아요 최고 😂 🤣 🎉""",
    ),
    (
        SYMPATHETIC,
        """sorry sucks rough tough condolences hugs sad awful terrible
        大変 残念 心配 辛い 悲しい 大丈夫 大事 気の毒 힘들겠어요 힘내세요 위로 괜찮아요 아프겠어요 슬퍼요 😢""",
    ),
    (
        NEGATION,
        """not never don't doesn't didn't isn't aren't wasn't weren't haven't hasn't can't couldn't won't wouldn't
        dont doesnt didnt isnt cant wont havent cannot neither either ない 無い ず 안 못""",
    ),
    (FIRST_PERSON, "i i'm i've i'd i'll im ive me my mine we we're our us 私 私-代名詞 僕 自分 我が家"),
    (SECOND_PERSON, "you you're you've you'd you'll youre your yours u ur 貴方 其方"),
    (
        ACKNOWLEDGING,
        "oh ohh ooh ah ahh wow whoa woah ok okay cool nice interesting gotcha 成る程 おお へえ ああ あー",
    ),
    (CONNECTING, "and but or because cause cuz which like plus then でも 然し そして 其れ 後"),
    (
        NEUTRAL,
        """oh ohh ah ahh ok okay i see really wow huh hmm hm hmmm interesting gotcha that that's thats makes sense
        yeah true 成る程 そう だ です の か ね ます た ああ へえ えー おお 確か 그렇군요 그럴 수 있어요 그러게요""",
    ),
    (
        UNSURE,
        "know sure idk dunno idea question depends remember hmm hmmm hm 分かる うーん 難しい 글쎄요 모르겠어요",
    ),
    (
        LIKING,
        "love like loved favorite best good great awesome fun cool amazing 好き 大好き 良い 美味しい 素敵 楽しい",
    ),
    (AGREEING, "true exactly agree agreed right totally definitely 確か 本当 分かる そう"),
    (SEEKING_AGREEMENT, "ね"),
    (EXPLAINING, "の"),
    (WONDERING, "か"),
    (
        KIN,
        """mom mum mother dad father parents grandma grandpa grandmother grandfather brother sister son daughter baby
        wife husband aunt uncle cousin 母 父 祖母 祖父 息子 娘 夫 妻 엄마 아빠 할머니 할아버지""",
    ),
    (APOLOGY, "sorry rough"),
    (BE, "am is are isn't aren't isnt i'm im it's its that's thats you're he's she's we're they're"),
    (DO, "do does don't doesn't dont doesnt"),
    (HAVE, "have has haven't hasn't havent i've ive you've"),
    (MODAL, "would could will can should might wouldn't couldn't won't can't i'd i'll"),
    (PAST, "was were did had wasn't weren't didn't didnt た"),
    (COMMON, " ".join(lexicon.COMMON_WORDS)),
]

POLITE_ENDINGS = "요", "죠", "니다", "니까"

OTHER_SCRIPT, JAPANESE, KOREAN = range(3)
LANGUAGES = "en", "ja", "ko"  # by script
_SCRIPT_OF_FIRST_BYTE = np.full(256, OTHER_SCRIPT)
_KANA_BYTE = 0xE3
_SCRIPT_OF_FIRST_BYTE[_KANA_BYTE:0xEA] = JAPANESE
_SCRIPT_OF_FIRST_BYTE[0xEA:0xEE] = KOREAN
_ASCII = 128


class Tokens(Protocol):
    """A `Tape` or a `Prompt`."""

    forms: Array
    keys: Array
    traits: Array
    first_bytes: Array


@cache
def _table(with_korean: bool) -> tuple[Array, Array]:
    """Stemming the Korean words would be a good part of the time to a first reply in any other language."""
    classes: dict[int, int] = {}
    for bits, listed in _LISTS:
        for word in listed.split():
            is_key = word.isascii() or tokens.has_japanese(word)
            if is_key or with_korean or not word.isalpha():
                name = hash_string(word if is_key else words.describe(word)[1])
                classes[name] = classes.get(name, 0) | bits
    names = sorted(classes)
    return np.array(names, np.uint64), np.array([*map(classes.get, names), 0], np.int64)


def classes_of(text: Tokens) -> Array:
    """The bits of each token. English words are listed by form, and others by key."""
    names, bits = _table(KOREAN in scripts_of(text))
    classes: Array = bits[look_up(names, np.where(text.first_bytes < _ASCII, text.forms, text.keys))]
    classes[text.traits & words.LAUGHTER != 0] |= INTERJECTION | CHEERFUL | COMMON | NEUTRAL
    return classes


def is_telling(text: Tokens) -> Array:
    """Which tokens say what language their text is in."""
    telling: Array = text.traits & (words.WORD | words.LAUGHTER) == words.WORD
    return telling


def scripts_of(text: Tokens) -> Array:
    # Lone Korean letters, as in ㅇㅇ, start with the same byte as kana, but are no Japanese words.
    is_lone_letter = (text.first_bytes == _KANA_BYTE) & (
        text.traits & (words.WORD | words.UNSPACED) == words.WORD
    )
    return np.where(is_lone_letter, KOREAN, _SCRIPT_OF_FIRST_BYTE[text.first_bytes])


def script_of(text: Tokens) -> int | None:
    """Of a whole text. Latin letters count for little, since every language quotes them."""
    counts = np.bincount(scripts_of(text)[is_telling(text)], minlength=len(LANGUAGES))
    return int((counts * [1, 4, 4]).argmax()) if counts.any() else None


def scripts_by_row(tape: Tape) -> Array:
    """A row with any Japanese or Korean word counts as that language."""
    highest: Array = np.maximum.reduceat(scripts_of(tape) * is_telling(tape), tape.starts)
    return highest


def last_words(tape: Tape) -> Array:
    """Where each row's last word is on the tape, or its start if it has none."""
    found = np.maximum.accumulate(is_telling(tape) * np.arange(len(tape.forms)))
    last: Array = np.maximum(found[tape.ends], tape.starts)
    return last


def politeness_of(tape: Tape) -> Array:
    """1 for a Korean row with a polite ending, -1 for another Korean one, and 0 for the rest."""
    is_korean = scripts_by_row(tape) == KOREAN
    if not is_korean.any():
        return np.zeros(len(is_korean))
    entries = tape.by_segment(packing.entries_of(tape.tokens[last_words(tape)]))
    labels = [label for segment, some in entries for label in segment.vocabulary.labels.take(some)]
    politeness: Array = np.where([label.endswith(POLITE_ENDINGS) for label in labels], 1, -1) * is_korean
    return politeness
