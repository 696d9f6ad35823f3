import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings

from bot.text.tokens import spelling_of, tokenize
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
