"""Possible replies, each a few pieces of a tape."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bot.ngram.index.arrays import Array, running_total, spans
from bot.ngram.search.joins import Joins

NO_JOIN = -1  # as an overlap: before the first piece, and before an unused one


class Candidates:
    def __init__(self, starts: Array, ends: Array, overlaps: Array) -> None:
        """Each is indexed [candidate, piece]. An unused piece runs from cut 0 to cut 0."""
        self.starts, self.ends, self.overlaps = starts, ends, overlaps

    @classmethod
    def of_one_piece(cls, starts: Array, ends: Array, most_pieces: int) -> "Candidates":
        shape = len(starts), most_pieces
        some = cls(np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.full(shape, NO_JOIN))
        some.starts[:, 0], some.ends[:, 0] = starts, ends
        return some

    @classmethod
    def together(cls, groups: Sequence["Candidates"]) -> "Candidates":
        columns = zip(*((some.starts, some.ends, some.overlaps) for some in groups), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, indices: Array) -> "Candidates":
        return Candidates(self.starts[indices], self.ends[indices], self.overlaps[indices])

    @cached_property
    def last_ends(self) -> Array:
        ends: Array = self.ends[np.arange(len(self)), (self.overlaps != NO_JOIN).sum(axis=1)]
        return ends

    @cached_property
    def joins(self) -> tuple[Array, Joins]:
        """Every join, and whose it is."""
        owners, pieces = (self.overlaps >= 0).nonzero()
        return owners, Joins(
            self.ends[owners, pieces - 1], self.starts[owners, pieces], self.overlaps[owners, pieces]
        )

    @cached_property
    def tokens(self) -> Array:
        """The tape's tokens that the candidates hold, end to end."""
        return spans(self.starts.ravel(), (self.ends - self.starts).ravel())

    def tokens_of(self, number: int) -> Array:
        return self.tokens[self.bounds[number] : self.bounds[number + 1]]

    @cached_property
    def bounds(self) -> Array:
        """Where each candidate's tokens start in `tokens`, then where the last one's end."""
        return running_total((self.ends - self.starts).sum(axis=1))

    @cached_property
    def owners(self) -> Array:
        """Of each of `tokens`."""
        return np.arange(len(self)).repeat(self.bounds[1:] - self.bounds[:-1])
