"""Tells other bots' commands from chat."""

import re

# "!play", "?rank", "$bal", ".help", "m!play", ";;skip"; but not "...and", "$5", "!!!" or "hi!how are you".
_COMMAND = re.compile(r"(?:[!?$%&;+=/^~,.-]|!!|;;|(?!hi|no|ok|oh|yo)[a-z]{1,2}!)[A-Za-z]+(?![^\s\d_-])")


def is_bot_command(text: str) -> bool:
    return _COMMAND.match(text) is not None
