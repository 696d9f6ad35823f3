from collections import Counter
from statistics import median

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.message import Message
from bot.ngram.index.builder import build_parts
from bot.ngram.index.growing import grown
from bot.ngram.index.model import Model
from bot.ngram.reply.engine import ReplyEngine
from bot.ngram.score.aptness import is_apt
from bot.ngram.score.associations import table_for
from bot.ngram.score.lexicon import LANGUAGES
from bot.ngram.search.prompt import Prompt
from bot.text.blocklist import Blocklist
from bot.text.language import language_of
from tests.texts import channel_of, chat, id_at, mixed_text, model_of, small_talk

RAID = [("who is bringing snacks to the raid?", "dibs on nachos")] * 3
GIF = "https://tenor.com/view/cat-123"


def answers(model, prompt, count=10, **how):
    """Each from an engine of its own, which remembers no earlier reply."""
    return [ReplyEngine(seed).converse(model, prompt, **how) for seed in range(count)]


def texts(*arguments, **how):
    return [reply.text for reply in answers(*arguments, **how)]


def babbles(model, prompt="", count=20):
    engine = ReplyEngine(0)
    return [engine.reply(model, prompt).text for _ in range(count)]


@pytest.mark.parametrize(
    ("cue", "answer", "prompt"),
    [
        ("who is bringing snacks to the raid?", "dibs on nachos", "so who's bringing the snacks?"),
        ("wer bringt heute knabberzeug mit?", "ich hab nachos", "wer bringt knabberzeug?"),
        ("今夜のおやつは誰が持ってくる？", "ポテチ担当です", "おやつは誰が持ってくるの？"),
        ("퇴근 시간 기다려", "조금만 버텨요", "퇴근시간만기다림"),
        ("ㄱㄱ", "지금 접속할게", "ㄱㄱ"),
        ("오늘 간식 누가 가져와?", "내가 나초 가져갈게", "간식은 누가 가져와?"),
    ],
)
def test_it_answers_as_the_channel_answered_a_similar_message(cue, answer, prompt):
    assert all(answer in text for text in texts(channel_of(*[(cue, answer)] * 3), prompt))


@pytest.mark.parametrize(("prompt", "answer"), [("오늘 지각이당", "뛰어가"), ("오늘 야근각", "커피 마셔")])
def test_korean_messages_are_alike_by_their_syllables(prompt, answer):
    """Either prompt shares the same one word with both cues."""
    exchanges = [("오늘 지각함", "뛰어가"), ("오늘 야근임", "커피 마셔")] * 3
    assert all(answer in text for text in texts(channel_of(*exchanges), prompt))


def test_a_korean_prompt_cannot_probe_a_spoiler():
    model = channel_of(*[("범인은 ||집사||", "말하지 마")] * 3)
    right, wrong = (answers(model, f"범인은 {guess}", 1)[0].terms["likeness"] for guess in ("집사", "화가"))
    assert right == wrong


def test_messages_learned_one_by_one_answer_as_well_as_one_segment():
    parts = []
    for message in channel_of(*RAID).messages():
        parts = grown(parts, [message])
    assert len(parts) > 1
    assert all("nachos" in text for text in texts(Model(parts), "who is bringing snacks?"))


def test_a_share_of_many_channels_finds_the_one_that_knows():
    others = [
        Model(build_parts(chat(*zip(small_talk(20, seed), small_talk(20, -seed), strict=True))))
        for seed in range(30)
    ]
    model = Model.joined([*others, channel_of(*RAID)])
    assert all("nachos" in text for text in texts(model, "who is bringing snacks?"))
    assert all("nachos" in text for text in babbles(model, "nachos", 5))


def test_a_reply_names_every_message_that_it_draws_on():
    model = channel_of(*RAID)
    for reply in [*answers(model, "the baker painted a canoe"), ReplyEngine(0).reply(model, "piano nachos")]:
        drawn_on = " ".join(segment.text_of(number) for segment, number in reply.sources)
        assert all(word.strip(".,!?") in drawn_on for word in reply.text.split())
        assert not reply.is_borrowed


def test_it_never_draws_on_the_message_that_it_answers():
    prompt = "Do you like wombats?"
    model = Model(channel_of().parts + build_parts([Message("Oh. I love wombats", "x", id_at(9000))]))
    assert any("wombats" in text for text in texts(model, prompt))
    assert not any("wombats" in text for text in texts(model, prompt, answering=id_at(9000)))


def test_the_messages_before_the_prompt_choose_between_answers():
    model = channel_of(
        *[("which one do you want?", f"the {thing} please") for thing in ("nachos", "waffles")] * 3
    )
    for thing in "nachos", "waffles":
        said = texts(model, "which one do you want?", 20, context=[f"we have some {thing} left"])
        assert sum(thing in text for text in said) >= 18


def test_of_equal_answers_it_prefers_one_that_is_known_to_be_on_discord():
    model = channel_of(
        *[("which one do you want?", f"the {thing} please") for thing in ("nachos", "waffles")] * 3
    )
    for thing in "nachos", "waffles":

        def is_compared(segment, numbers, thing=thing):
            return np.array([thing in segment.text_of(number) for number in numbers])

        assert (
            sum(thing in text for text in texts(model, "which one do you want?", 20, is_compared=is_compared))
            >= 18
        )


@pytest.mark.parametrize(
    ("prompt", "greetings"),
    [
        ("hi", ("hi", "hello", "hey")),
        ("こんにちは", ("こんにちは",)),
        ("안녕", ("안녕", "어서 와요", "반가워요")),
    ],
)
def test_a_new_channel_answers_a_greeting_from_the_starter_text(prompt, greetings):
    for reply in answers(Model(), prompt):
        assert any(greeting in reply.text.lower() for greeting in greetings)
        assert reply.is_borrowed and reply.sources == ()


def test_a_chime_speaks_only_with_an_apt_answer():
    model = channel_of(*RAID)
    assert all(
        "nachos" in text for text in texts(model, "who is bringing snacks to the raid?", is_chime=True)
    )
    for silent in model, Model():
        assert answers(silent, "how does quantum tunnelling work?", is_chime=True) == [None] * 10


def test_sharing_a_word_earns_a_chime_less_readily_than_answering_a_like_message():
    assert is_apt({"association": 1.0, "close_match": 1.1})
    assert not is_apt({"association": 1.0, "topic": 1.1})


@pytest.mark.parametrize(
    "news",
    [
        "my grandma died today, i feel awful",
        "祖母が亡くなりました",
        "할머니가 돌아가셨어요",
        "i got laid off this morning",
    ],
)
def test_sad_news_gets_no_chime_and_no_cheer(news):
    model = channel_of(*[(news, "haha awesome"), (news, "so sorry")] * 3)
    assert answers(model, news, is_chime=True) == [None] * 10
    assert not any("haha" in text for text in texts(model, news))


def test_it_mentions_a_member_only_if_the_prompt_did():
    model = channel_of(
        *[("who won the raffle?", "<@111> won again"), ("where is <@222>?", "<@222> is asleep")] * 3
    )
    assert not any("<@" in text for text in texts(model, "who won the raffle?") + babbles(model, "won"))
    assert all("<@222>" in text for text in texts(model, "where is <@222>?"))


def test_a_gif_answers_where_several_members_answered_with_it():
    def media(model, **how):
        return {reply.text for reply in answers(model, "it is finally friday", **how) if reply.is_media}

    shared = channel_of(*[("it is finally friday", GIF)] * 2)
    assert media(shared, is_media=GIF.__eq__) == {GIF}
    assert media(shared) == media(shared, is_media=GIF.__ne__) == set()
    assert media(shared, is_media=GIF.__eq__, blocklist=Blocklist(["cat"])) == set()
    assert media(channel_of(("it is finally friday", GIF)), is_media=GIF.__eq__) == set()


def test_a_lone_emoji_can_be_the_answer():
    assert "💀" in texts(channel_of(*[("i microwaved my fork", "💀")] * 4), "i microwaved my fork")


@pytest.mark.parametrize(
    ("prompt", "shown"), [("💀", "💀"), ("<:kekw:123456789012345678>",) * 2, ("kekw", "kekw"), ("<@42>",) * 2]
)
def test_an_emoji_or_a_mention_is_built_on(prompt, shown):
    mark = "<:kekw:123456789012345678>" if prompt == "kekw" else prompt
    model = model_of(*small_talk(200), *(f"{text} {mark}" for text in small_talk(20, 1)))
    assert all(shown in text for text in babbles(model, prompt, 10))


@pytest.mark.parametrize("face", [":)", ":(", "(>_<)", "(´；ω；`)", r"¯\_(ツ)_/¯"])
def test_a_face_is_said_whole_and_about_as_often_as_members_say_it(face):
    model = model_of(
        *(f"{text} {face}" if number % 3 == 0 else text for number, text in enumerate(small_talk(300)))
    )
    assert 10 <= sum(face in text for text in babbles(model, count=60)) <= 32


def test_a_channel_of_one_word_messages_gets_one_word():
    model = Model(
        build_parts(chat(*[("real", "gg"), ("lol", "same"), ("mood", "true"), ("rip", "oof")] * 12))
    )
    assert {len(text.split()) for text in babbles(model) + babbles(model, "real") + texts(model, "real")} == {
        1
    }


def test_one_member_s_long_messages_weigh_no_more_than_their_number():
    rants = [
        " ".join(f"buy moon coins {word} today friends." for word in range(first, first + 60))
        for first in range(40)
    ]
    assert sum("coins" in text for text in babbles(model_of(*small_talk(960), *rants), count=100)) <= 8


@pytest.mark.parametrize("prompt", ["뷁뷁", "뷁뷁이 진짜 좋아?"])
def test_a_korean_prompt_gets_korean_in_a_mostly_japanese_channel(prompt):
    japanese = [
        f"今日は{number}時に{food}を食べました。" for number in range(90) for food in ("寿司", "そば")
    ]
    korean = [f"오늘은 {number}시에 {food} 먹었어요" for number in range(10) for food in ("라면을", "김밥을")]
    model = model_of(*japanese, *korean)
    assert set(map(language_of, babbles(model, prompt, 10) + texts(model, prompt))) == {"ko"}


def test_conversation_has_the_channel_s_own_length():
    def usual_length(exchanges):
        model, engine = Model(build_parts(chat(*exchanges))), ReplyEngine(0)
        return median(len(engine.converse(model, cue).text.split()) for cue, _ in exchanges[:20])

    talk = list(zip(small_talk(200, 1), small_talk(200, 2), strict=True))
    terse = [[" ".join(text.split()[-4:]) for text in exchange] for exchange in talk]
    assert 3 <= usual_length(terse) <= 5 and 8 <= usual_length(talk) <= 16


def test_no_one_answer_takes_over():
    model, engine = channel_of(*RAID), ReplyEngine(0)
    said = Counter(engine.converse(model, "who is bringing snacks?").text for _ in range(20))
    assert said.most_common(1)[0][1] <= 10


@pytest.mark.parametrize(
    ("language", "thing", "adverb"),
    list(zip(LANGUAGES, ["pizza", "餃子", "선물"], ["eventually", "結構", "너무"], strict=True)),
)
def test_each_table_was_fitted_with_today_s_keys(language, thing, adverb):
    thing_uptake, adverb_uptake = table_for(language).uptake_of(Prompt.of(f"{thing} {adverb}").keys)
    assert thing_uptake > 0 > adverb_uptake


@settings(max_examples=150)
@given(
    st.lists(st.tuples(mixed_text, mixed_text), max_size=5),
    mixed_text,
    st.lists(mixed_text, max_size=2),
    st.booleans(),
)
def test_any_text_gets_an_answer_that_can_be_sent(exchanges, prompt, context, is_chime):
    model = Model(build_parts(chat(*exchanges)))
    prompt += "".join(cue for cue, _ in exchanges[:1])
    reply = ReplyEngine(0).converse(model, prompt, context=context, is_chime=is_chime, is_media=GIF.__eq__)
    assert (is_chime and reply is None) or 0 < len(reply.text.encode("utf-16-le")) <= 4000


@pytest.mark.parametrize(
    "news", ["we had to put our dog down", "grandpa is not waking up", "she doesn't love me"]
)
def test_personal_news_gets_a_chime_only_if_it_sounds_glad(news):
    glad = "we adopted a puppy, yay"
    model = channel_of(*[(news, "dibs on nachos"), (glad, "pictures please")] * 3)
    assert answers(model, news, 3, is_chime=True) == [None] * 3
    assert all("pictures" in text for text in texts(model, glad, 3, is_chime=True))
