import json
import os
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.cli.main import main

CORPORA = Path(os.environ.get("BABBLE_CORPORA") or Path(__file__).parents[3] / "shared" / "corpora")


@pytest.fixture
def corpus():
    def find(name):
        if not (CORPORA / name).exists():
            pytest.skip(f"{name} is not in {CORPORA}")
        return CORPORA / name

    return find


@pytest.fixture
def prose(tmp_path):
    numbers = count()

    def save(text, suffix=".txt"):
        path = tmp_path / f"text{next(numbers)}{suffix}"
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def chat(prose):
    """Saves messages, each a text or an (author, text) pair."""

    def save(*messages):
        pairs = [("", message) if isinstance(message, str) else message for message in messages]
        rows = [json.dumps({"author": author, "content": text}) for author, text in pairs]
        return prose("\n".join(rows), ".jsonl")

    return save


@pytest.fixture
def babble(monkeypatch, capsys):
    def run(*arguments, succeeds=True):
        monkeypatch.setattr("sys.argv", ["babble", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        stdout, stderr = capsys.readouterr()
        assert (not ending.value.code) == succeeds, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run


@pytest.fixture
def babble_json(babble):
    return lambda *arguments: json.loads(babble(*arguments, "--format", "json").stdout)
