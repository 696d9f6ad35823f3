"""Tells whether some words were said before, whatever their case and punctuation."""

from typing import Self

import numpy as np
from msgspec import Struct

from bot.ngram.index.arrays import Array, running_total, sorted_with_order, spans
from bot.ngram.index.narrow import Narrow
from bot.text import words

_COMMONEST = 400
_SPREAD, _SCRAMBLE = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)  # odd, so multiplying loses no bits


class Fingerprinter:
    """Gives any stretch of one text a 32-bit fingerprint of its words, in constant time.

    A fingerprint sums a hash of each pair of neighbouring words, so that their order counts.
    """

    def __init__(self, letters: Array, traits: Array) -> None:
        """Both arrays have one value a token, as `Vocabulary` describes."""
        is_word = traits & words.WORD != 0
        self._letters = letters
        self._words = np.append(letters[is_word], np.uint32(0))
        self.words_before = running_total(is_word, np.int32)
        self._pairs_before = running_total(
            (self._words[:-1] * _SPREAD ^ self._words[1:]) * _SCRAMBLE, np.uint32
        )

    def of_words(self, first: Array, end: Array) -> Array:
        """Of the words numbered from `first` up to `end`, of which there must be one at least."""
        fingerprints: Array = self._words[first] + self._pairs_before[end - 1] - self._pairs_before[first]
        return fingerprints

    @property
    def word_count(self) -> int:
        return len(self._words) - 1

    def of_all(self) -> int:
        return int(self.of_tokens(np.array([0]), np.array([len(self._letters)]))[0])

    def of_runs(self, length: int) -> Array:
        """Of every `length` words in a row."""
        firsts = np.arange(self.word_count - length + 1)
        return self.of_words(firsts, firsts + length)

    def of_tokens(self, starts: Array, ends: Array) -> Array:
        """Of the tokens from `starts` up to `ends`. A stretch without words is known by its first token."""
        first, end = self.words_before[starts], self.words_before[ends]
        return np.where(end > first, self.of_words(first, end), self._letters[starts])


class Fingerprints(Struct, frozen=True):
    """Of the sentences of a segment, or of its messages."""

    fingerprints: Array  # uint32, sorted

    def find(self, fingerprints: Array) -> tuple[Array, Array]:
        """For each fingerprint, the index of its first copy, and how many there are."""
        low = self.fingerprints.searchsorted(fingerprints)
        return low, self.fingerprints.searchsorted(fingerprints, "right") - low


class Lines(Fingerprints, frozen=True):
    numbers: Narrow  # of the line that has each fingerprint; rising where fingerprints are equal

    @classmethod
    def build(cls, fingerprints: Array) -> Self:
        ordered, numbers = sorted_with_order(fingerprints)
        return cls(ordered.copy(), Narrow.of(numbers))


class Commonest(Struct, frozen=True):
    """The lines that are repeated most often."""

    counts: Array  # uint32, falling
    positions: Array  # uint32 start of every copy, one line after another

    @classmethod
    def of(cls, lines: Lines, starts: Array) -> Self:
        fingerprints = lines.fingerprints
        low = np.append(0, (fingerprints[1:] != fingerprints[:-1]).nonzero()[0] + 1)
        counts = np.diff(low, append=len(fingerprints))
        repeated = (counts > 1).nonzero()[0]
        top = repeated[(-counts[repeated]).argsort(kind="stable")[:_COMMONEST]]
        return cls(counts[top].astype(np.uint32), starts[lines.numbers[spans(low[top], counts[top])]])
