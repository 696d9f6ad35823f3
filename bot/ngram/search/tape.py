"""Copies the few sentences that one reply may draw on into small arrays of their own."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.ngram.index import packing
from bot.ngram.index.arrays import Array, distinct_and_inverse, running_total, spans
from bot.ngram.index.lines import Fingerprinter
from bot.ngram.index.segment import Segment

NO_CUE = -1


class Rows(NamedTuple):
    """Stretches of one segment's tokens, each within one message."""

    segment: Segment
    starts: Array
    ends: Array
    cues: Array  # the number of the cue that each answered, or `NO_CUE`


class Tape:
    """Rows of tokens end to end, each followed by a gap whose form, key and traits are 0.

    A *cut* `c` is the place before token `c`. Row `r` runs from cut `starts[r]` to cut `ends[r]`, its gap.
    """

    def __init__(self, rows: Sequence[Rows]) -> None:
        by_segment: dict[Segment, list[Rows]] = {}
        for some in rows:
            if len(some.starts):
                by_segment.setdefault(some.segment, []).append(some)
        self.rows = [
            Rows(
                segment,
                *(np.concatenate(column).astype(np.int64) for column in list(zip(*some, strict=True))[1:]),
            )
            for segment, some in by_segment.items()
        ]
        columns = [np.concatenate(column) for column in zip(*map(_read, self.rows), strict=True)]
        self.tokens, self.forms, self.keys, self.traits, self.letters = columns[:5]
        self.support, self.first_bytes, self.lengths, self.cues = columns[5:]
        bounds = running_total(self.lengths + 1)
        self.starts, self.ends = bounds[:-1], bounds[1:] - 1
        self.row_of = np.arange(len(self.lengths)).repeat(self.lengths + 1)
        self._first_rows = running_total(np.array([len(some.starts) for some in self.rows]))

    @cached_property
    def fingerprinter(self) -> Fingerprinter:
        return Fingerprinter(self.letters, self.traits)

    @cached_property
    def fingerprints(self) -> Array:
        """Of each row."""
        return self.fingerprinter.of_tokens(self.starts, self.ends)

    @cached_property
    def word_counts(self) -> Array:
        """Of each row."""
        counts: Array = (
            self.fingerprinter.words_before[self.ends] - self.fingerprinter.words_before[self.starts]
        )
        return counts

    @cached_property
    def distinct_keys(self) -> tuple[Array, Array]:
        """Sorted, and the index of each token's key among them."""
        return distinct_and_inverse(self.keys)

    @cached_property
    def labels(self) -> list[str]:
        """Of each token and gap."""
        entries = packing.entries_of(self.tokens)
        return [
            label
            for segment, rows in self.by_segment(np.arange(len(self.starts)))
            for label in segment.vocabulary.labels.take(
                entries[self.starts[rows[0]] : self.ends[rows[-1]] + 1]
            )
        ]

    @cached_property
    def settings(self) -> "Settings":
        return Settings(*map(np.concatenate, zip(*map(_setting, self.rows), strict=True)))

    def runs_within_rows(self, length: int) -> Array:
        """The fingerprint of every `length` words in a row."""
        counts = (self.word_counts - length + 1).clip(0)
        firsts = spans(self.fingerprinter.words_before[self.starts], counts)
        return self.fingerprinter.of_words(firsts, firsts + length)

    def row_sums(self, values: Array) -> Array:
        """From one value a token, the sum over each row."""
        sums: Array = np.add.reduceat(values, self.starts, dtype=np.float64)
        return sums

    def segment_of(self, row: int) -> Segment:
        return self.rows[int(self._first_rows.searchsorted(row, "right")) - 1].segment

    def by_segment(self, values: Array) -> list[tuple[Segment, Array]]:
        """One value a row, split among the segments that the rows came from."""
        bounds = self._first_rows.tolist()
        return [
            (some.segment, values[a:b]) for some, a, b in zip(self.rows, bounds, bounds[1:], strict=False)
        ]

    def spellings(self, start: int, end: int) -> list[str]:
        """The spellings between two cuts of one row."""
        return self.segment_of(self.row_of[start]).vocabulary.spellings(
            packing.entries_of(self.tokens[start:end])
        )


class Settings(NamedTuple):
    """Where each row stood."""

    messages: Array  # the message's number in its segment
    message_lengths: Array  # in tokens
    tokens_before: Array  # within the message
    is_cut_at_start: Array  # it lacks the start of its sentence
    is_cut_at_end: Array


def _read(rows: Rows) -> tuple[Array, ...]:
    segment, vocabulary, lengths = rows.segment, rows.segment.vocabulary, rows.ends - rows.starts
    positions = spans(rows.starts, lengths + 1)
    tokens = segment.tokens[positions]
    tokens[(lengths + 1).cumsum() - 1] = packing.BOUNDARY
    entries = packing.entries_of(tokens).astype(np.intp)
    described = (
        each[entries] for each in (vocabulary.forms, vocabulary.keys, vocabulary.traits, vocabulary.letters)
    )
    return (
        tokens,
        *described,
        segment.support[positions],
        vocabulary.labels.first_bytes(entries),
        lengths,
        rows.cues,
    )


def _setting(rows: Rows) -> Settings:
    segment = rows.segment
    messages, sentences = segment.message_at(rows.starts), segment.sentence_at(rows.starts)
    starts = segment.offsets[messages].astype(np.int64)
    return Settings(
        messages,
        segment.offsets[messages + 1] - starts - 1,
        rows.starts - starts,
        rows.starts > segment.sentence_starts[sentences],
        rows.ends < sentence_ends(segment, sentences),
    )


def sentence_ends(segment: Segment, sentences: Array) -> Array:
    """The position after each sentence's last token."""
    following = segment.sentence_starts[sentences + 1].astype(np.int64)
    ends: Array = following - (segment.tokens[following - 1] == packing.BOUNDARY)
    return ends
