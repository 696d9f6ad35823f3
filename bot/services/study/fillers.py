"""Words that every conversation has, and that so say nothing about any one of them."""

import re

from bot.text import words

# Beyond the engine's words of grammar. Japanese is listed by UniDic lemma.
_LISTED = """
    i'll i'd you're you've you'll you'd he's she's we're we'll we've they're they've that's there's what's
    here's let's isn't aren't wasn't doesn't didn't can't won't wouldn't couldn't shouldn't haven't hasn't
    im ive dont doesnt didnt cant wont isnt thats whats cannot ur may might must shall being doing done having
    get gets got getting go goes going gonna went want wants wanna need needs know knows think thought mean
    see say says said tell ask try trying tried use uses using used make makes made take look looks looking
    seem seems like let put give come keep find found guess work works working help
    anyone anybody someone somebody everyone anything something nothing everything thing things stuff way
    one ones other another each every both more most much many few lot bit same such only own else even still
    now again ever never always already really actually probably maybe pretty quite though while after before
    over under off down back through without between until since whether either right well good sure fine
    yes yeah yep yup nope ok okay oh ah hm hmm um hi hey hello please thanks thank thx sorry guys time
    first last able better best new long
    思う 行く 来る 見る 出来る 遣る 仕舞う 下さる 頂く 御座る 致す 呉れる 貰う 分かる 知る 良い 多い 凄い
    願う 宜しく 宜しい 有り難う 今日 時 方 所 人 今 最近 本当 感じ 気 前 後 中 為 訳 位 確か 結構 一寸
    나는 내가 나도 나를 나만 난 날 저는 제가 저도 네가 우리 그냥 정말 진짜 많이 조금 아주 다 못 왜 뭐 게 건 걸
    거야 거예요 거에요 건가 것도 것이 것은 수도 때 때가 듯 줄 한 할 하는 하고 하지 하면 하게 해 해요 해야 했어
    했는데 합니다 하세요 해보세요 돼 돼요 될 되는 되고 이제 지금 오늘 다시 아직 그리고 그런데 근데 그래서
    어떻게 보세요 마세요 봐요 봐 않아요 않는 않을 않아
    싶다 싶어 싶은 좋아요 좋을 좋은 좋죠 좋겠어요 좋겠다 바랄게요
"""
_FILLERS = frozenset(_LISTED.split())
# Numbers, lone letters, laughter, and any inflection of Korean's "there is", "there is not" and "seems".
_PATTERN = re.compile(r"[\d.,:_-]+|[a-zぁ-ん]|[ㄱ-ㅣ]+|w+|(?:ha|he)+h?|lol|[있없같].*")
_EMPTY_PARTS_OF_SPEECH = ("感動詞", "副詞", "記号", "補助記号")


def is_filler(spelling: str, lemma: str, part_of_speech: str) -> bool:
    form = words.fold(spelling)
    return (
        (lemma or form) in _FILLERS
        or part_of_speech in _EMPTY_PARTS_OF_SPEECH
        or _PATTERN.fullmatch(form) is not None
    )
