"""Models that have not learned their prompts, and the ways to ask them for a reply."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import is_japanese, is_questions_and_answers, read_rows, split, words_of
from bot.message import Message, batched
from bot.ngram.index.builder import build_parts
from bot.ngram.index.growing import grown
from bot.ngram.index.model import Model
from bot.ngram.reply.compose import Reply
from bot.ngram.reply.engine import ReplyEngine

_SMALL_CHANNELS = 5
_MOST_UNINDEXED, _SHARE_OF_THE_OLDEST_FILE, _BETWEEN_REPLIES = 5_000, 0.8, 20
_PROMPT_WORDS = range(2, 21)
_JAPANESE_PROMPT_WORDS = range(2, 33)

WAYS: dict[str, Callable[[ReplyEngine, Model, str], Reply | None]] = {
    "conversation": lambda engine, model, prompt: engine.converse(model, prompt),
    "chime": lambda engine, model, prompt: engine.converse(model, prompt, is_chime=True),
    "sentence": lambda engine, model, prompt: engine.reply(model, prompt),
}


class Trial(NamedTuple):
    learned: list[tuple[str, str]]
    model: Model
    exchanges: list[tuple[str, str]]  # real messages in a random order, each with the answer that it got
    japanese: bool


def model_of(rows: list[tuple[str, str]]) -> Model:
    return Model(build_parts(*batched(Message(content, author) for content, author in rows)))


def as_it_grew(rows: list[tuple[str, str]]) -> Model:
    """The same messages in many segments, as a channel has that learned them while it was running."""
    messages, parts = [Message(content, author) for content, author in rows], []
    while len(messages) > _MOST_UNINDEXED:
        indexed = int(len(messages) * _SHARE_OF_THE_OLDEST_FILE)
        parts += build_parts(*batched(messages[:indexed]))
        messages = messages[indexed:]
    recent = []
    for first in range(0, len(messages), _BETWEEN_REPLIES):
        recent = grown(recent, messages[first : first + _BETWEEN_REPLIES])
    return Model(parts + recent)


def trials(corpus: Path, size: int, part: str, seed: int) -> Iterator[Trial]:
    """One that has learned the whole training part, or a few that have each learned `size` messages."""
    rows = read_rows(corpus)
    parts, japanese = split(rows), is_japanese([content for content, _ in rows])
    fitting = _JAPANESE_PROMPT_WORDS if japanese else _PROMPT_WORDS
    exchanges = parts.tuning if part == "tuning" else parts.held_out
    exchanges = [both for both in exchanges if len(words_of(both[0], japanese)) in fitting]
    random.Random(seed).shuffle(exchanges)
    if not size:
        yield Trial(parts.training, model_of(parts.training), exchanges, japanese)
        return
    # A small channel is cut from the other unlearned part, where it can be: the tables were not fitted on that.
    unlearned = rows[len(parts.training) :]
    halves = unlearned[: len(unlearned) // 2], unlearned[len(unlearned) // 2 :]
    source = parts.training if is_questions_and_answers(rows) else halves[part == "tuning"]
    for number in range(_SMALL_CHANNELS):
        learned = source[(len(source) - size) // _SMALL_CHANNELS // 2 * 2 * number :][:size]
        yield Trial(learned, model_of(learned), exchanges[number::_SMALL_CHANNELS], japanese)
