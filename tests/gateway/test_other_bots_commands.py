import pytest

from bot.text.commands import is_bot_command


@pytest.mark.parametrize(
    "text",
    [
        "!play a song",
        "?rank",
        "$bal",
        ".help",
        "m!play",
        ";;skip",
        "!d20",
        "!8ball why",
        "!재생 노래",
        "！おみくじ",
    ],
)
def test_a_command_for_another_bot_is_recognised(text):
    assert is_bot_command(text)


@pytest.mark.parametrize(
    "text",
    ["...and then", "$5 each", "!!!", "!?", "！？まじで", "hi!how are you", "^this", "+1", "-_-", "/r/cats"],
)
def test_chat_that_opens_with_a_mark_is_not_a_command(text):
    assert not is_bot_command(text)
