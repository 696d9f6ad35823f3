import re
from collections import Counter

import pytest

from bot.text import tokens
from tests.corpora import corpus_file

EXCLUSIONS = "「,」,…,\u3000"


def followers(words, *context):
    length = len(context)
    return Counter(
        words[end] for end in range(length, len(words)) if tuple(words[end - length : end]) == context
    )


def windows(words, length):
    return set(zip(*(words[offset:] for offset in range(length)), strict=False))


def test_three_successors_each_follow_a_third_of_the_time(babble, prose):
    text = prose("나는 사람입니다. 나는 학생입니다. 나는 졸업합니다.")

    written = babble("write", text, "--context", 1, "--words", 6000, "--seed", 0).out

    third = pytest.approx(1000, rel=0.1)
    assert followers(written.split(), "나는") == dict.fromkeys(
        ["사람입니다.", "학생입니다.", "졸업합니다."], third
    )


def test_a_context_of_three_has_exactly_its_own_successors(babble, prose):
    text = prose("우리 나라 좋은 나라. 우리 나라 좋은 경치. 우리 나라 좋은 사람.")

    written = babble("write", text, "--seed", 0).out

    assert set(followers(written.split(), "우리", "나라", "좋은")) == {"나라.", "경치.", "사람."}


@pytest.mark.parametrize(("sampling", "share"), [("proportional", 3 / 4), ("noisy-max", 5 / 6)])
def test_each_sampling_favours_the_commoner_word_by_its_own_share(babble, prose, sampling, share):
    text = prose("a b a b a b a c")

    written = babble("write", text, "--context", 1, "--words", 6000, "--sampling", sampling, "--seed", 0).out

    assert followers(written.split(), "a")["b"] / 3000 == pytest.approx(share, abs=0.025)


@pytest.mark.parametrize("context", [3, 6])
def test_every_run_of_words_stands_in_the_constitution(babble, context):
    path = corpus_file("constitution-us.txt")
    source = path.read_text(encoding="utf-8").split()

    written = babble("write", path, "--context", context, "--words", 3000, "--seed", 1).out.split()

    assert len(written) == context + 3000
    assert windows(written, context + 1) <= windows(source + source[:context], context + 1)


@pytest.mark.parametrize(("context", "start", "excluded"), [(2, "吾輩は", ""), (1, "吾輩", EXCLUSIONS)])
def test_the_cat_says_one_sentence_whose_every_step_is_in_the_novel(babble, context, start, excluded):
    path = corpus_file("neko.txt")
    source = [
        tokens.spelling_of(label) for label in tokens.split_chunks([path.read_text(encoding="utf-8")])[0]
    ]
    steps = followers_by_context(source, context)

    written = babble(
        *("write", path, "--context", context, "--start", start, "--exclude", excluded),
        *("--sampling", "noisy-max", "--until-stop", "--words", 100, "--seed", 1),
    ).out.strip()

    assert re.fullmatch(f"{start}[^。？！ ]*[。？！]", written)
    assert not set(excluded) & set(written)
    assert can_walk(steps, ("吾輩", "は")[:context], written.removeprefix(start))


def followers_by_context(words, length):
    steps = {}
    for *context, word in windows(words, length + 1):
        steps.setdefault(tuple(context), []).append(word)
    return steps


def can_walk(steps, context, rest):
    return not rest or any(
        rest.startswith(word) and can_walk(steps, (*context[1:], word), rest.removeprefix(word))
        for word in steps.get(context, ())
    )


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "Go,  now.\n\nStop\there!\n",
            ["--start", "Go,", "--words", 5],
            "Go,  now.\n\nStop\there!\nGo,  now.",
        ),
        ("one two", ["--start", "two", "--words", 3, "--context", 9], "two\none two\none"),
        ("今日は New York で食べた。", ["--start", "今日", "--until-stop"], "今日は New York で食べた。"),
        ("ab c", ["--start", "a", "--words", 6, "--unit", "char"], "ab cab "),
        ('He said "stop." Then left.', ["--start", "He", "--until-stop"], 'He said "stop."'),
    ],
)
def test_spacing_survives_and_the_text_wraps_around(babble, prose, text, options, expected):
    assert babble("write", prose(text), *options).out == expected + "\n"


def test_a_line_break_does_not_make_another_word(babble, prose):
    written = babble("write", prose("a b\na\nc"), "--context", 1, "--seed", 0).out

    assert set(followers(written.split(), "a")) == {"b", "c"}


def test_words_of_two_files_do_not_run_together(babble, prose):
    assert babble("write", prose("a b"), prose("c"), "--start", "a", "--words", 3).out == "a b\nc\na\n"


@pytest.mark.parametrize("context", [1, 2, 50])
def test_in_chat_any_message_can_follow_any_other(babble, chat, context):
    path = chat("a b", "c d", "e f")

    lines = babble("write", path, "--context", context, "--words", 400, "--seed", 0).out.splitlines()

    assert set(lines[1:-1]) == {"a b", "c d", "e f"}
    assert len(windows(lines[1:-1], 2)) == 9


def test_until_stop_ends_though_the_text_has_no_stop(babble, prose):
    result = babble("write", prose("round and round"), "--until-stop", "--words", 10)

    assert len(result.out.split()) == 13
    assert "No sentence ended" in result.err


def test_a_dead_end_prints_the_text_so_far_and_names_the_word(babble, prose):
    result = babble("write", prose("one two three four"), "--start", "one", "--exclude", "four")

    assert result.out == "one two three\n"
    assert '"three"' in result.err


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("one two three", ["--start", "zzz"], 'never has "zzz"'),
        ("one two three", ["--start", "three two"], 'never has "three two"'),
        ("one two three", ["--start", "one", "--exclude", "one"], "both --start and --exclude"),
        ("one two three", ["--exclude", "two"], "no context to start from"),
        ("one two three", ["--context", 0], "1<=x<=1000"),
        ("one two three", ["--words", 10**9], "1<=x<=1000000"),
        (" \n ", [], "no words"),
    ],
)
def test_a_mistake_is_named(babble, prose, text, options, message):
    assert message in babble("write", prose(text), *options, succeeds=False).err


def test_a_seed_repeats_the_text(babble, prose):
    path = prose("a b a c a d b c b d")

    first, again, other = (babble("write", path, "--context", 1, "--seed", seed).out for seed in (1, 1, 2))

    assert first == again != other
