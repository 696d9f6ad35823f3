import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.text import hidden, markup, words
from bot.text.commands import is_bot_command
from bot.text.language import language_of
from bot.text.tokens import chunks, spelling_of, split_chunks, split_openly, tokenize, unusual_chunks
from bot.text.words import describe
from tests.texts import mixed_text


def spellings(text):
    return [" " * token.startswith(" ") + spelling_of(token.removeprefix(" ")) for token in tokenize(text)]


def keys(text):
    return {describe(token.removeprefix(" "))[1] for token in tokenize(text)}


@settings(max_examples=600)
@given(mixed_text)
def test_tokens_rejoin_to_exactly_their_text(text):
    assert "".join(spellings(text)) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I can't believe it's 3.5 (really)",
            ["I", " can't", " believe", " it's", " 3.5", " (", "really", ")"],
        ),
        (
            "今日は New York で ramen を食べた",
            ["今日", "は", " New", " York", " で", " ramen", " を", "食べ", "た"],
        ),
        ("어제 학교에 갔어요", ["어제", " 학교에", " 갔어요"]),
        ("<@12><:wave:34>👨‍👩‍👧<t:5:R>", ["<@12>", "<:wave:34>", "👨‍👩‍👧", "<t:5:R>"]),
        ("見てhttps://example.com/a?b=1.", ["見", "て", "https://example.com/a?b=1", "."]),
        ("run `ls -l` ||he is alive||", ["run", " `ls -l`", " ||he is alive||"]),
        ("_so good_ user_", ["_", "so", " good", "_", " user_"]),
    ],
)
def test_text_splits_where_a_reader_would(text, expected):
    assert spellings(text) == expected


@pytest.mark.parametrize("text", ["我们今天晚上去吃饭吧", "วันนี้อากาศดีมาก"])
def test_other_scripts_without_spaces_split_below_the_sentence(text):
    assert len(tokenize(text)) >= 3


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("haven’t", "HAVEN'T"),
        ("ＲＡＭＥＮ", "ramen"),
        ("running", "runs"),
        ("ネコ", "猫"),
        ("ﾈｺ", "ねこが"),
        ("食べる", "食べた"),
        ("고양이가", "고양이는"),
        ("고양이", "고양이들에게"),
        ("사과", "사과를"),
        ("배고파", "배고프다"),
        ("배고파", "배고픈데"),
        ("먹다", "먹었어요"),
        ("귀여워", "귀엽네"),
        ("공부", "공부했어"),
        ("헤어졌어", "헤어지고"),
        ("마라탕", "ㅋㅋ마라탕ㅋㅋㅋ"),
        ("ゴボウ", "コ\u3099ホ\u3099ウを買った"),
        ("コ\u3099ホ\u3099ウ", "ゴボウを買った"),
    ],
)
def test_words_match_across_case_width_and_inflection(one, other):
    assert keys(one) <= keys(other)


def test_korean_words_that_only_end_like_a_particle_stay_apart():
    assert len(keys("사과 사는 아이 아는")) == 4


def test_two_threads_never_see_each_others_japanese():
    texts = ["猫が魚を食べた。" * 20, "明日は雨が降るでしょう。" * 20]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda text: {"".join(spellings(text)) for _ in range(100)}, texts))
    assert results == [{text} for text in texts]


def test_japanese_works_beside_a_unidic_without_its_download(tmp_path):
    (tmp_path / "unidic.py").write_text(f"DICDIR = {str(tmp_path / 'missing')!r}")
    program = "import unidic; from bot.text.tokens import tokenize; print(len(tokenize('猫が好き')))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).strip() == "3"


@pytest.mark.parametrize(
    "face",
    [
        ":)",
        ":-(",
        ":'(",
        ">:(",
        ":D",
        ":/",
        "<3",
        "^_^",
        ">_<",
        "T_T",
        "(>_<)",
        "(´；ω；`)",
        "¯\\_(ツ)_/¯",
        "¯\\\\\\_(ツ)\\_/¯",
        "( ͡° ͜ʖ ͡°)",
        "(╯°□°)╯︵ ┻━┻",
        "ヽ(´▽`)/",
        "m(_ _)m",
        "(*^_^*)",
        "（＾ω＾）",
    ],
)
@pytest.mark.parametrize("before", ["", "oh well ", "疲れた"])
def test_a_face_is_one_sayable_token_that_pairs_with_nothing(before, face):
    if before == "疲れた" and face in (":D", ":/", "<3", "T_T", ">:("):
        before += " "
    label = tokenize(before + face)[-1].removeprefix(" ")
    assert (label, describe(label)[2]) == (face, words.EMOJI | words.SMILEY)
    assert markup.as_plain_line(face) == face
    assert not markup.is_unspeakable(before + face)


@pytest.mark.parametrize(
    "text", ["(really)", "（笑）", "(1)", "(?)", "f(x)", "at 10:30", "run :/usr/bin", "(a_b)"]
)
def test_other_brackets_and_colons_are_no_faces(text):
    assert not any(describe(token.removeprefix(" "))[2] & words.SMILEY for token in tokenize(text))


def test_a_kaomojis_backtick_may_not_lay_a_spoiler_bare():
    assert markup.is_unspeakable("(´；ω；`) ||he dies|| (´；ω；`)")
    assert not markup.is_unspeakable("`ls` fails (´；ω；`)")


@pytest.mark.parametrize(
    ("one", "other", "trait"),
    [
        ("<:KEKW:123456789012345678>", "kekw", words.EMOJI),
        ("<a:kekw:1>", ":kekw:", words.EMOJI),
        ("👍🏽", "👍", words.EMOJI),
        ("❤️", "❤", words.EMOJI),
        ("<@!12>", "<@12>", words.MENTION),
        ("ㅋㅋㅋㅋ", "마라탕ㅋㅋ", words.LAUGHTER),
        ("ｗｗｗ", "ww", words.LAUGHTER),
    ],
)
def test_emoji_mentions_and_laughter_have_keys_and_traits(one, other, trait):
    assert describe(one)[2] & trait
    assert keys(one) <= keys(other)


def test_a_japanese_suffix_is_not_the_word_that_is_spelled_like_it():
    assert keys("草").isdisjoint(keys("ほうれん草"))


def test_a_row_of_flags_is_cut_into_flags():
    assert tokenize("🇯🇵🇰🇷" * 40_000) == ["🇯🇵", "🇰🇷"] * 40_000


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("www", None),
        ("GG!", None),
        ("lol :D", None),
        ("<:kekw:1>", None),
        ("¯\\_(ツ)_/¯", None),
        ("gg everyone", "en"),
        ("草www", "ja"),
        ("ㅋㅋ", "ko"),
    ],
)
def test_what_everyone_types_tells_no_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize("text", ["=o no cake or anything?", ";p sorry", "=D"])
def test_a_smiley_opens_no_command(text):
    assert not is_bot_command(text)


@pytest.mark.parametrize("command", [["ngrams"], ["train", "--channel", "400000000000000001"]])
def test_a_command_names_the_remedy_when_mecab_cannot_be_imported(tmp_path, command):
    (tmp_path / "MeCab.py").write_text("raise ImportError('no such library')")
    (tmp_path / "cat.txt").write_text("猫が好きです。", encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "bot", *command, "cat.txt"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "pip install --force-reinstall mecab-python3" in run.stderr
    assert "Traceback" not in run.stderr


@settings(max_examples=1_000, derandomize=True)
@given(
    st.lists(st.sampled_from([*"aTo1_-'\"().,:?", "dr", "www", "sk-", "abcdEf", "pw"]), min_size=1).map(
        "".join
    )
)
def test_the_short_way_through_a_chunk_gives_the_tokens_of_the_long_way(chunk):
    assert (split_chunks([chunk]) == [split_openly(chunk)]) == (not hidden.spans(chunk))


def test_texts_are_chunked_together_exactly_as_each_is_alone():
    rng = random.Random(0)
    pieces = [
        "pass",
        "word is ",
        "ot",
        "p ",
        "key",
        "board",
        "pin",
        "_",
        "`",
        "||",
        "(",
        "^^)",
        "202",
        "555 0143",
    ]
    pieces += [" ", " ", " ", "\n", "a", ":", "パスワードは", "비번", "](", ""]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(5_000)]
    unusual = unusual_chunks(texts)
    assert [unusual.get(text) or text.split(" ") for text in texts] == list(map(chunks, texts))
