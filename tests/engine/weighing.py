"""Scores a given reply with the engine's own judge.

A reply is written as its pieces with " + " between them, and what a piece leaves out of its sentence in brackets:
"i saw the[ cat] + [we fed the] dog".
"""

import re
from functools import partial

import numpy as np

from bot.ngram.index.arrays import hash_strings
from bot.ngram.index.builder import build_parts
from bot.ngram.index.model import Model
from bot.ngram.reply.starter import model_of_lines
from bot.ngram.score.cue import Cue
from bot.ngram.score.judge import Judge
from bot.ngram.score.scene import Scene
from bot.ngram.score.topics import choose_keywords
from bot.ngram.score.weights import weights_for
from bot.ngram.search.candidates import NO_JOIN, Candidates
from bot.ngram.search.prompt import Prompt
from bot.ngram.search.similar import find_answers
from bot.ngram.search.tape import NO_CUE, Rows, Tape, sentence_ends
from bot.text.tokens import tokenize
from tests.texts import chat

_PIECE = re.compile(r"(?:\[(.*?)\])?(.*?)(?:\[(.*?)\])?")


def pieces_of(reply):
    return [_PIECE.fullmatch(piece).groups("") for piece in reply.split(" + ")]


def weighed(
    replies,
    prompt="",
    purpose="conversation",
    style="normal",
    learned=(),
    starter=(),
    context=(),
    recent="",
    uncompared="",
):
    """For each reply, what each term adds to its score. `learned` holds exchanges; other sentences stand alone."""
    rng, text = np.random.default_rng(0), Prompt.of(prompt)
    sentences = dict.fromkeys("".join(piece) for reply in replies for piece in pieces_of(reply))
    known = [*(message for exchange in learned for message in exchange), *starter]
    alone = [(sentence,) for sentence in sentences if not any(sentence in message for message in known)]
    members = Model(build_parts(chat(*learned, *alone)))
    model = Model.joined([members, model_of_lines(starter)])

    keywords = choose_keywords(text, model, hash_strings([]), 1, is_answered=False)
    cue = None if purpose == "words" else Cue(text, context, model)
    answers = cue and find_answers(model, model, cue.query(keywords), partial(cue.likeness_of, model), 9, rng)
    tape = Tape(
        [*(answers.rows if answers else []), *(_every_sentence(part.segment) for part in model.parts)]
    )
    scene = Scene(
        tape, model, model, members, text, keywords, cue, answers, hash_strings([]),
        np.array([Prompt.of(recent).fingerprinter.of_all()], np.uint32),
        (4, 8),
        lambda segment, numbers: np.array([segment.text_of(number) != uncompared for number in numbers]),
    )  # fmt: skip
    weights = weights_for(purpose, style)
    terms_of = Judge(scene, weights, rng).verdicts(_candidates(tape, replies)).terms_of
    return [
        {name: weights.get(name, 0) * value for name, value in terms_of(number).items()}
        for number in range(len(replies))
    ]


def _every_sentence(segment):
    numbers = np.arange(len(segment.sentence_starts) - 1)
    return Rows(
        segment, segment.sentence_starts[:-1], sentence_ends(segment, numbers), np.full(len(numbers), NO_CUE)
    )


def _candidates(tape, replies):
    rows = ["".join(tape.spellings(*cuts)) for cuts in zip(tape.starts, tape.ends, strict=True)]
    candidates = Candidates.of_one_piece(*np.zeros((2, len(replies)), int), 2)
    for number, reply in enumerate(replies):
        for piece, (before, kept, after) in enumerate(pieces_of(reply)):
            row_start = tape.starts[rows.index((before + kept + after).replace(" ", ""))]
            start = row_start + len(tokenize(before)) * bool(before)
            candidates.starts[number, piece] = start
            candidates.ends[number, piece] = row_start + len(tokenize(before + kept))
            overlap, left = 0, candidates.ends[number, 0]
            while (
                piece
                and overlap < start - row_start
                and tape.forms[left - overlap - 1] == tape.forms[start - overlap - 1]
            ):
                overlap += 1
            candidates.overlaps[number, piece] = overlap if piece else NO_JOIN
    return candidates
