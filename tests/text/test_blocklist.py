import pytest

from bot.text import blocklist
from bot.text.blocklist import Blocklist, parse_entries


def blocks(pasted, text):
    return Blocklist(parse_entries(pasted)).blocks(text)


@pytest.mark.parametrize(
    ("pasted", "text"),
    [
        ("Turnip", "no TURNIPS, please"),
        ("turnip", "ｔｕｒｎｉｐ"),
        ("ＴＵＲＮＩＰ", "the turnip's leaves"),
        ("jumping", "she jumped"),
        ("turnip", "tur**n**ip"),
        ("turnip", "tur\u200bnip"),
        ("turnip", "||turnip||"),
        ("turnip", "<:turnip:123456789012345678>"),
        ("turnip", "turnip-flavoured"),
        ("turnip", "それはturnipです"),
        ('"cold soup!"', "Cold, soups"),
        ("don't", "I don’t know"),
        ("食べる", "もう食べました"),
        ("猫", "ねこが好き"),
        ("バカ", "ﾊﾞｶだね"),
        ("納豆ご飯", "今日は納豆ご飯です"),
        ("고양이", "고양이가 좋아"),
        ("바보", "너는 바보다"),
        ("바보", "바보같은 소리"),
        ("나쁜 놈", "정말 나쁜 놈이네"),
        ("죽다", "벌써 죽었어요"),
        ("미치다", "미친 소리"),
        ("미치다", "너 미쳤어"),
        ("멍청하다", "정말 멍청해"),
        ("🥕", "look🥕!"),
        ("👍", "👍🏽"),
    ],
)
def test_an_entry_is_found_in_any_case_width_or_inflection(pasted, text):
    assert blocks(pasted, text)


@pytest.mark.parametrize(
    ("pasted", "text"),
    [
        ("cat", "a category of scatter"),
        ("cold soup", "cold pea soup"),
        ("hell", "he'll come"),
        ("tit", "nice, isn't it"),
        ("바다", "바람이 분다"),
        ("죽다", "죽순을 샀다"),
        ("개", "개발 중이야"),
    ],
)
def test_other_words_are_left_alone(pasted, text):
    assert not blocks(pasted, text)


@pytest.mark.parametrize(
    ("pasted", "caught", "spared"),
    [
        ("cat*", "a Category", "a bobcat"),
        ("*cat", "two bobcats", "a category"),
        ("*cat", "a bobcat😀", "scatter"),
        ("*cat", "bobcatです", "scatterです"),
        ("*cat*", "scatter", "c at"),
        ("c*t", "a carrot", "car lot"),
        ("cold sou*", "cold, soufflé", "scold soup"),
        ("*納豆*", "大粒納豆巻き", "豆を納める"),
        ("먹*", "밥을 먹고", "주먹"),
        ("a$$", "you A$$!", "a cat"),
        ("$hit*", "so $hitty", "hit it"),
        ("c++", "I write C++.", "vitamin c"),
        (":-(", "oh :-(", "oh :-)"),
    ],
)
def test_wildcards_and_symbols_match_as_written(pasted, caught, spared):
    assert blocks(pasted, caught)
    assert not blocks(pasted, spared)


def test_a_pasted_list_is_split_folded_and_rid_of_repeats_and_blanks():
    pasted = "Turnip,  cold   soup ，ＴＵＲＮＩＰ\r\n猫、*cat*, , *, ** *"

    assert parse_entries(pasted) == ["turnip", "cold soup", "猫", "*cat*"]


def test_an_entry_of_many_stars_does_not_backtrack_without_end():
    assert not blocks("*a" * 40 + "*b", "a" * 1_700)


def test_a_full_list_compiles_only_the_patterns_that_could_match(monkeypatch):
    compiled = []
    real_compile = blocklist.re.compile
    full = Blocklist([f"*w{number}x*" if number % 2 else f"w{number}x" for number in range(6_000)])

    with monkeypatch.context() as patch:
        patch.setattr(blocklist.re, "compile", lambda text: compiled.append(text) or real_compile(text))
        verdicts = [full.blocks(text) for text in ("a quiet line", "say w5998x", "say aw5999xa")]

    assert verdicts == [False, True, True]
    assert len(compiled) == 1
