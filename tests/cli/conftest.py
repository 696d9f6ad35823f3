import io
import sys
from typing import NamedTuple

import pytest

from bot.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def babble(monkeypatch, capsys):
    """Runs the program in this process. Any exception that would be a traceback fails the test."""

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["babble", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
