"""Finds the messages that share the most with a prompt, and what was said in answer to them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bot.ngram.index.arrays import Array, distinct_and_inverse, largest, running_total, spans
from bot.ngram.index.model import MaskedSegment, Messages, Model
from bot.ngram.index.pairs import answers_to
from bot.ngram.search.tape import Rows, Tape, sentence_ends

CUE_TOKENS = 40  # only the end of a longer message is compared
_SENTENCES_AN_ANSWER = 2
_LONGEST_SENTENCE = 28  # tokens


class Query(NamedTuple):
    """Contexts to look for, and what each is worth to a message that has it."""

    contexts: Array
    orders: Array
    worths: Array


class Answers(NamedTuple):
    """Sentences that answered *cues*: messages like the prompt."""

    rows: list[Rows]
    likeness: Array  # of each cue


def find_answers(
    model: Model,
    portion: Model,
    query: Query,
    likeness_of: Callable[[Tape], Array],
    most: int,
    rng: np.random.Generator,
) -> Answers | None:
    """The answers to the `most` cues in `portion` that `likeness_of` rates highest. None if there are none."""
    cues = _shortlist(portion, query, 25 * most, 4 * most, rng)
    answers = answers_to(model, cues)
    if not answers:
        return None
    is_answered = np.zeros(sum(len(some.numbers) for some in cues), bool)
    for some in answers:
        is_answered[some.requests] = True
    cue_tape = Tape([_ending(some, is_answered[some.requests]) for some in cues])
    # A segment can be in two parts, so the tape's order need not be the shortlist's.
    row_of_request = np.zeros(len(is_answered), np.int64)
    row_of_request[cue_tape.cues] = np.arange(len(cue_tape.cues))
    likeness = likeness_of(cue_tape)
    is_best = np.zeros(len(likeness), bool)
    is_best[largest(likeness, most)] = True
    rows = []
    for part, numbers, requests in answers:
        cue_rows = row_of_request[requests]
        rows.append(_first_sentences(part, numbers[is_best[cue_rows]], cue_rows[is_best[cue_rows]]))
    return Answers(rows, likeness)


def _shortlist(
    model: Model, query: Query, postings: int, most: int, rng: np.random.Generator
) -> list[Messages]:
    """A rough ranking, which reads about `postings` occurrences. A common context gives a sample of its own."""
    ranges = [part.segment.index.occurrences(query.contexts, query.orders) for part in model.parts]
    totals = np.sum([counts for _, counts in ranges], axis=0)
    shares = np.minimum(1, _quota(totals, postings) / totals.clip(1))
    found = []
    for part, (firsts, counts) in zip(model.parts, ranges, strict=True):
        segment = part.segment
        takes = np.ceil(counts * shares).astype(np.int64)
        owners = np.arange(len(takes)).repeat(takes)
        steps = (spans(np.zeros_like(takes), takes) + rng.random()) * (counts / takes.clip(1))[owners]
        # A longer context may start on the boundary before its message.
        positions = (
            segment.index.positions[firsts[owners] + steps.astype(np.int64)] + (query.orders > 1)[owners]
        )
        order = positions.argsort()
        numbers, inverse = distinct_and_inverse(
            segment.message_at(positions[order]).clip(0, len(segment) - 1)
        )
        lengths = segment.offsets[numbers + 1] - segment.offsets[numbers]
        scores = np.bincount(inverse, query.worths[owners[order]], len(numbers)) / np.sqrt(lengths)
        alive = part.has(numbers)
        found.append((numbers[alive], scores[alive]))
    return _best_of(model.parts, found, most)


def _quota(totals: Array, postings: int) -> float:
    """The most occurrences of one context to read, if the rarer contexts leave their share to the others."""
    rising = np.sort(totals)
    return float(((postings - running_total(rising)[:-1]) / np.arange(len(rising), 0, -1)).max(initial=1))


def _best_of(
    parts: Sequence[MaskedSegment], found: Sequence[tuple[Array, Array]], most: int
) -> list[Messages]:
    numbers, scores = map(np.concatenate, zip(*found, strict=True))
    best = largest(scores, most)
    homes = np.arange(len(parts)).repeat([len(some) for some, _ in found])[best]
    requests = [(homes == home).nonzero()[0] for home in range(len(parts))]
    return [
        Messages(part, numbers[best[some]], some)
        for part, some in zip(parts, requests, strict=True)
        if len(some)
    ]


def _ending(cues: Messages, wanted: Array) -> Rows:
    segment, numbers = cues.part.segment, cues.numbers[wanted]
    ends = segment.offsets[numbers + 1].astype(np.int64) - 1
    return Rows(segment, np.maximum(segment.offsets[numbers], ends - CUE_TOKENS), ends, cues.requests[wanted])


def _first_sentences(part: MaskedSegment, numbers: Array, cues: Array) -> Rows:
    segment = part.segment
    firsts = segment.sentence_at(segment.offsets[numbers])
    counts = (segment.sentence_at(segment.offsets[numbers + 1]) - firsts).clip(max=_SENTENCES_AN_ANSWER)
    sentences = spans(firsts, counts)
    starts, ends = segment.sentence_starts[sentences], sentence_ends(segment, sentences)
    fits = ends - starts <= _LONGEST_SENTENCE
    return Rows(segment, starts[fits], ends[fits], cues.repeat(counts)[fits])
