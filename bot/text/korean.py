"""Korean stems, by rule: 고양이가 matches 고양이는, and 배고파 matches 배고픈데."""

import re
import unicodedata

from bot.text.patterns import lazy_re

_NOT_LONE_LETTERS = lazy_re("[^ㄱ-ㅣ]+")
_AS_TYPED = {ord(unicodedata.normalize("NFKC", chr(code))): code for code in range(ord("ㄱ"), ord("ㅣ") + 1)}

# Syllables are numbered by first consonant, then by vowel, then by last consonant.
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = ["", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"]

_AFTER_CONSONANT = ("이에요", "이라고", "이랑", "으로", "이나", "이야", "이", "은", "을", "과")
_AFTER_VOWEL = ("예요", "라고", "가", "는", "를", "와", "랑", "야")
_AFTER_EITHER = (
    *("입니다", "에서", "에게", "한테", "께서", "부터", "까지", "처럼", "보다", "마다", "조차", "밖에"),
    *("이네요", "이네", "이다", "인데", "인가", "이죠", "에", "의", "도", "만", "들", "로"),
)
_PARTICLES = _AFTER_CONSONANT + _AFTER_VOWEL + _AFTER_EITHER
_MOST_PARTICLES = 4

# What a stem's last vowel becomes with the ending 아 or 어 fused in.
_FUSED = {"ㅏ": "ㅐ", "ㅗ": "ㅘ", "ㅚ": "ㅙ", "ㅜ": "ㅝ", "ㅡ": "ㅓㅏ", "ㅣ": "ㅕ"}
_FIRST_SYLLABLES_OF_ENDINGS = "다어아었았고는은을음으지게겠기네냐니나자습던더"
# A verb's ending, as it reads once a consonant that it shares with the stem's syllable is set apart.
_ENDING = lazy_re(
    r"""(?: 으?(?:시|셨) )? (?: [았었]|ㅆ )? 겠? (?:
        [아어]? (?:서|도|야[죠지]?|[보봐볼줘].*|주세) | [아어]라? | 으? (?:면서?|니까?|려[고면]|러|세|냐|나봐?)
      | [습ㅂ]니[다까] | [은는ㄴ] (?:데|다[고면]?|지|가봐?|게|거야)? | [을ㄹ] (?:까|게|래|지|수록|텐데|거야)?
      | 다[고가는니면]? | 지[만도]? | 기[도가는를]? | 더[라니] | 자고? | [고게네죠던음길군] | 구나 | 거든 | 잖아
    )? 요?""",
    re.VERBOSE,
)
_LONGEST_ENDING = 7
_SHARED_FINALS = ("ㄴ", "ㄹ", "ㅂ", "ㅆ")
# Without a dictionary, a stem is known by its last syllable, or is listed. The rest are taken for nouns.
_STEM_ENDS = frozenset("하되프쁘싶있없찮럽롭겁렵엽섭갑깝맙")
_STEM_ENDS_OF_LONGER_WORDS = frozenset("지리치기이우")  # many nouns end so too
_STEMS = """
    먹 좋 싫 있 없 많 같 싶 죽 웃 울 살 알 놀 받 찾 읽 잊 맞 늦 앉 씻 않 믿 참 작 높 잡 싸 춥 덥 쉽 맵 밉
    하 되 가 오 보 자 주 쉬 쓰 크 만나 끝나 떠나 일어나 생각나 화나 짜증나 힘들 만들 마시 보내 지내
    바꾸 나오 나가 모르 다르 사귀 바라 헤어지 생기 기다리 지나가 들어가 들어오 다가가
"""
_LISTED_STEMS = frozenset(_STEMS.split())
_IRREGULAR_FORMS = {
    "몰라": "모르",
    "몰랐": "모르",
    "달라": "다르",
    "달랐": "다르",
    "힘드": "힘들",
    "만드": "만들",
}
# Nouns and adverbs that would read as a form of a listed stem.
_LOOKALIKES = "가게 가지 자기 자네 자지 보지 주기 보기 오지 하나 가면 자세 오기 자가 주도 이야기 되게"
_NO_VERBS = frozenset(_LOOKALIKES.split())


def is_syllable(letter: str) -> bool:
    return "가" <= letter <= "힣"


def normalize(text: str) -> str:
    """NFKC, except that lone letters stay as typed: it would make a syllable of ㅋㅠ."""
    if not unicodedata.is_normalized("NFKC", text):
        text = _NOT_LONE_LETTERS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return text.translate(_AS_TYPED)


def _final(syllable: str) -> str:
    return _FINALS[(ord(syllable) - ord("가")) % len(_FINALS)]


def _vowel(syllable: str) -> str:
    return _VOWELS[(ord(syllable) - ord("가")) // len(_FINALS) % len(_VOWELS)]


def _with_final(syllable: str, final: str) -> str:
    return chr(ord(syllable) - _FINALS.index(_final(syllable)) + _FINALS.index(final))


def _with_vowel(syllable: str, vowel: str) -> str:
    return chr(ord(syllable) + (_VOWELS.index(vowel) - _VOWELS.index(_vowel(syllable))) * len(_FINALS))


def stem(word: str) -> str:
    """A noun without its particles, or a verb in its dictionary form. 공부했어 gives the noun 공부."""
    if not is_syllable(word[-1:]):
        return word
    noun = _without_particles(word)
    verb = None if noun in _NO_VERBS else _verb_stem(word)
    if verb is None:
        return noun
    if len(verb) > 2 and verb[-1] in "하되":
        return _without_particles(verb[:-1])
    return verb + "다"


def _verb_stem(word: str) -> str | None:
    for cut in range(max(len(word) - _LONGEST_ENDING, 1), len(word) + 1):
        head, ending = word[:cut], word[cut:]
        if not is_syllable(head[-1]):
            continue
        readings = [(head, ending)]
        if (final := _final(head[-1])) in _SHARED_FINALS:
            readings.append((head[:-1] + _with_final(head[-1], ""), final + ending))
        for surface, rest in readings:
            if _ENDING.fullmatch(rest) and (verb := _stem_spelled(surface, rest)):
                return verb
    return None


def _stem_spelled(surface: str, ending: str) -> str | None:
    """The stem that is spelled `surface` before this ending, if there is one."""
    root, last = surface[:-1], surface[-1]
    if len(surface) + len(ending) == 1 and last not in "해돼봐줘":
        return None
    if surface in _IRREGULAR_FORMS:
        return _IRREGULAR_FORMS[surface]
    if last in "워우" and is_syllable(root[-1:]) and not _final(root[-1]):  # 귀엽다: 귀여워, 귀여운
        irregular = root[:-1] + _with_final(root[-1], "ㅂ")
        if _is_stem(irregular) and (ending or last == "워"):
            return irregular
    if (
        surface in _LISTED_STEMS
        and (ending or _vowel(last) in "ㅏㅐ")
        and len(surface + ending.strip("ㄴㄹ")) > 1
    ):
        return surface
    if ending and root and (last in _STEM_ENDS or _is_surely_a_verb(surface, ending)):
        return surface
    if not _final(last):
        for vowel, fused in _FUSED.items():
            plain = root + _with_vowel(last, vowel)
            is_regular = vowel != "ㅏ" or last == "해"
            if (
                _vowel(last) in fused
                and is_regular
                and (_is_stem(plain) or (root and last in "져려쳐겨여워"))
            ):
                return plain
    return None


def _is_stem(text: str) -> bool:
    return text in _LISTED_STEMS or (len(text) > 1 and text[-1] in _STEM_ENDS)


def _is_surely_a_verb(surface: str, ending: str) -> bool:
    """Whether the ending is one that no noun takes as a particle."""
    is_particle = ending.startswith(_PARTICLES) or ending in ("ㄴ", "ㄹ", "요", "나", "서")
    is_copula = surface[-1] == "이" and is_syllable(surface[-2]) and bool(_final(surface[-2]))
    return surface[-1] in _STEM_ENDS_OF_LONGER_WORDS and not is_particle and not is_copula


def _fits(noun: str, particle: str) -> bool:
    """Particles agree with the last sound before them, which keeps 사과 and 아이 whole."""
    if particle in _AFTER_EITHER or not is_syllable(noun[-1]):
        return True
    return bool(_final(noun[-1])) == (particle in _AFTER_CONSONANT)


def _without_particles(word: str) -> str:
    # Repeated, because particles stack and because 고양이 itself looks as if it ended in one.
    for _ in range(_MOST_PARTICLES):
        for particle in _PARTICLES if word.endswith(_PARTICLES) else ():
            noun = word.removesuffix(particle)
            if noun and noun != word and _fits(noun, particle):
                word = noun
                break
        else:
            break
    return word


def beginnings(word: str) -> list[str]:
    """How the inflections of a word begin. Endings attach freely, so they cannot all be listed."""
    if len(word) < 2 or not all(map(is_syllable, word[-2:])):
        return []
    if not word.endswith("다"):
        return [word]
    root, last = word[:-2], word[-2]
    if _final(last):  # 죽다: 죽어, 죽었다, 죽는
        return [root + last + ending for ending in _FIRST_SYLLABLES_OF_ENDINGS]
    if not root:  # one open syllable begins too many other words
        return [word]
    # 미치다: 미친, 미칠, and with the ending's vowel fused in, 미쳐, 미쳤다
    syllables = [last, *(_with_vowel(last, fused) for fused in _FUSED.get(_vowel(last), ""))]
    return [root + _with_final(one, final) for one in syllables for final in ("", "ㅁ", *_SHARED_FINALS)]
