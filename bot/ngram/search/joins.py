"""Finds the cuts on a tape where a reply can leave one sentence for another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.ngram.index import grams
from bot.ngram.index.arrays import Array, first_of_each
from bot.ngram.search.tape import Tape

MAX_OVERLAP = 6
NEW_SENTENCE = 0  # as an overlap
_BEHIND = np.arange(1, MAX_OVERLAP + 1)[:, None]
# The low bits of a context that are scrambled, so that equal contexts sort differently each time.
_SHUFFLED = 64


class Joins(NamedTuple):
    """Stop at cut `exits[j]` and go on from cut `entries[j]`."""

    exits: Array
    entries: Array
    overlaps: Array  # tokens of context that the two share, or `NEW_SENTENCE`

    def take(self, indices: Array) -> "Joins":
        return Joins(self.exits[indices], self.entries[indices], self.overlaps[indices])

    @classmethod
    def sorted_by_exit(cls, some: Sequence["Joins"]) -> "Joins":
        joins = cls(*map(np.concatenate, zip(*some, strict=True)))
        return joins.take(joins.exits.argsort(kind="stable"))


def crossings(tape: Tape, cuts: Array, identities: Array, goals: Array, rng: np.random.Generator) -> Joins:
    """Link each of `cuts` to the others with the longest shared context that lead on to each goal.

    Tokens are the same if their `identities` are. `goals[g, i]` says whether goal `g` lies ahead of `cuts[i]`.
    """
    behind = identities.take(cuts - _BEHIND, mode="wrap")  # the tape ends in a gap
    # Sorted by the tokens behind them, the cuts with the most context in common are neighbours.
    contexts = grams.pack(*behind[: grams.MAX_ORDER]) ^ rng.integers(
        _SHUFFLED, size=len(cuts), dtype=np.uint64
    )
    order = contexts.argsort()
    left, entered = _neighbours(goals[:, order])
    last = behind[0, order]
    is_alike = last[left] == last[entered]
    left, entered = order[left[is_alike]], order[entered[is_alike]]
    ahead, rows = identities[cuts], tape.row_of[cuts]
    useful = ((ahead[left] != ahead[entered]) & (rows[left] != rows[entered])).nonzero()[0]
    useful = useful[first_of_each(left[useful] * len(cuts) + entered[useful])]
    left, entered = left[useful], entered[useful]
    overlaps, is_shared = np.zeros(len(left), np.int8), np.ones(len(left), bool)
    for tokens in behind:
        is_shared &= (tokens[left] == tokens[entered]) & (tokens[left] != 0)
        overlaps += is_shared
    return Joins(cuts[left], cuts[entered], overlaps)


def _neighbours(goals: Array) -> tuple[Array, Array]:
    """Pair each index with the next but one on either side, and with the nearest that has each goal ahead."""
    indices = np.arange(goals.shape[1], dtype=np.int32)
    wanted, everyone = goals.ravel(), np.tile(indices, len(goals))
    if not wanted.any():
        return indices[:0], indices[:0]
    after = wanted.cumsum(dtype=np.int32)
    nearest = everyone[wanted].take(np.concatenate([after, after - wanted - 1]), mode="clip")
    return (
        np.concatenate([everyone, everyone, indices[2:], indices[:-2]]),
        np.concatenate([nearest, indices[:-2], indices[2:]]),
    )


def side_by_side(tape: Tape, firsts: Array, seconds: Array) -> Joins:
    """Link the end of each of the rows `firsts` to the start of each other one of `seconds`."""
    left, entered = firsts.repeat(len(seconds)), np.tile(seconds, len(firsts))
    differ = left != entered
    exits = tape.ends[left[differ]]
    return Joins(exits, tape.starts[entered[differ]], np.full(len(exits), NEW_SENTENCE, np.int8))
