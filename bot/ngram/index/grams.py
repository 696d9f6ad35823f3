"""Finds every occurrence of a context of 1, 2 or 3 tokens."""

from typing import Self

import numpy as np
from msgspec import Struct

from bot.ngram.index import packing
from bot.ngram.index.arrays import Array, sorted_with_order
from bot.ngram.index.narrow import Narrow

MAX_ORDER = 3
# A gram packs three hashes into 64 bits, first token highest, so one sort serves every order.
# Short hashes can collide: a caller that must be exact compares the tokens that it finds.
_FIELDS = np.array([(2**30 - 1) << 34, (2**18 - 1) << 16, 2**16 - 1], np.uint64)
_FREE_BITS = ~np.bitwise_or.accumulate(_FIELDS)
_BLOCK = 32  # slots from one landmark to the next
_BLOCK_BEFORE = np.arange(-_BLOCK, 0)
_MOST_SLOTS_ALL_LANDMARKS = 2**17  # a smaller index spends the memory, and needs no second step
START_BITS = 1
_ZERO = np.zeros(1, np.int64)
_OFFSETS = np.arange(MAX_ORDER)[:, None]


def pack(*hashes: Array) -> Array:
    """The lowest gram that starts with these tokens."""
    gram: Array = hashes[0] & _FIELDS[0]
    for field, later in zip(_FIELDS[1:], hashes[1:], strict=False):
        gram |= later & field
    return gram


class GramTable(Struct, frozen=True):
    """Every gram of a text, written out."""

    grams: Array  # uint64, distinct and sorted
    starts: Array  # uint32; gram `g` occurs at `positions[starts[g]:starts[g + 1]]`
    positions: Array  # uint32 indices into the tokens, sorted by the gram that starts there

    @classmethod
    def build(cls, hashes: Array) -> Self:
        """Index a text given as one hash a token. Its last two tokens start no gram."""
        grams = pack(hashes[:-2], hashes[1:-1], hashes[2:])
        del hashes
        positions = _order_of(grams)
        grams = grams[positions]
        is_start = np.ones(len(grams) + 1, bool)
        np.not_equal(grams[1:], grams[:-1], out=is_start[1:-1])
        return cls(grams[is_start[:-1]], is_start.nonzero()[0].astype(np.uint32), positions)

    def find(self, contexts: Array, order: int | Array) -> tuple[Array, Array]:
        """For each packed context, the range of `grams` that shares its first `order` tokens."""
        lowest, highest = _bounds(contexts, order)
        return self.grams.searchsorted(lowest), self.grams.searchsorted(highest, "right")


class GramIndex(Struct, frozen=True):
    """A `GramTable` in an eighth of the room. It keeps only some grams, and reads the rest from the text.

    A *slot* is an index into `positions`.
    """

    positions: Narrow  # as in the table; the tag marks the first slot of each distinct gram
    landmarks: Array  # uint64 gram of the first slot of each block
    tokens: Narrow
    forms: Array  # uint64 hash of each entry of the vocabulary

    @classmethod
    def of(cls, table: GramTable, tokens: Narrow, forms: Array) -> Self:
        is_start = np.zeros(len(table.positions), bool)
        is_start[table.starts[:-1]] = True
        slots = np.arange(0, len(is_start), block_size(len(is_start)), dtype=np.uint32)
        landmarks = table.grams[table.starts.searchsorted(slots, "right") - 1]
        return cls(Narrow.of(table.positions, is_start, START_BITS), landmarks, tokens, forms)

    def occurrences(self, contexts: Array, order: int | Array) -> tuple[Array, Array]:
        """For each packed context, the first slot that shares its first `order` tokens, and how many do."""
        lowest, highest = _bounds(contexts, order)
        low, high = self.landmarks.searchsorted(lowest), self.landmarks.searchsorted(highest, "right")
        if len(self.positions) > len(self.landmarks):
            # Each bound lies in the block before the landmark that was found. Together they stay sorted.
            blocks = np.array(sorted({*low.tolist(), *high.tolist()} - {0}), np.int64)
            slots = (blocks[:, None] * _BLOCK + _BLOCK_BEFORE).ravel()
            slots = slots[: slots.searchsorted(len(self.positions))]
            grams = self._grams_at(slots, order if isinstance(order, int) else MAX_ORDER)
            after = np.concatenate([_ZERO, slots + 1])
            low, high = after[grams.searchsorted(lowest)], after[grams.searchsorted(highest, "right")]
        return low, high - low

    def count(self, contexts: Array, order: int | Array) -> Array:
        return self.occurrences(contexts, order)[1]

    def gram_starts(self, firsts: Array, counts: Array) -> tuple[Array, Array]:
        """For each range of slots, where each distinct gram starts and then where the range ends.

        They come end to end, with the number of grams in each range.
        """
        starts, sizes = [_ZERO[:0]], []
        for first, count in zip(firsts.tolist(), counts.tolist(), strict=True):
            found = self.positions.tags(slice(first, first + count)).astype(bool).nonzero()[0]
            starts += found + first, np.array([first + count])
            sizes.append(len(found))
        return np.concatenate(starts), np.array(sizes, np.int64)

    def _grams_at(self, slots: Array, order: int) -> Array:
        positions = _OFFSETS[:order] + self.positions[slots]
        return pack(*self.forms.take(packing.entries_of(self.tokens[positions])))


def _order_of(grams: Array) -> Array:
    """What a stable `argsort` gives, as uint32, by sorting on the low halves and then on the high ones."""
    low, high = grams.astype("<u8", copy=False).view("<u4").reshape(-1, 2).T
    by_low = sorted_with_order(low)[1].copy()
    order: Array = by_low[sorted_with_order(high[by_low])[1]]
    return order


def block_size(slot_count: int) -> int:
    return 1 if slot_count <= _MOST_SLOTS_ALL_LANDMARKS else _BLOCK


def _bounds(contexts: Array, order: int | Array) -> tuple[Array, Array]:
    """The lowest and the highest gram that share the first `order` tokens of each context."""
    free = _FREE_BITS[order - 1]
    return contexts & ~free, contexts | free
