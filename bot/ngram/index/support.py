"""How usual each token is after the two before it, against its segment's mean."""

import numpy as np
from msgspec import Struct

from bot.ngram.index.arrays import Array
from bot.ngram.index.grams import MAX_ORDER, GramTable
from bot.ngram.index.narrow import Narrow

GRADE_BITS = 5
_STEPS = 8  # for each doubling of a trigram's count
_HIGHEST_COUNT = 32  # so that a pasted line gains little from its copies
_LEVEL_OF_COUNT = (_STEPS * np.log2(np.arange(1, _HIGHEST_COUNT + 1), dtype=np.float32)).astype(np.int8)
# A *grade* numbers the distinct levels from 1. Grade 0 is for the first tokens, which end no trigram.
_LEVELS = np.array(sorted(set(_LEVEL_OF_COUNT.tolist())), np.int8)
_GRADE_OF_COUNT = (_LEVELS.searchsorted(_LEVEL_OF_COUNT) + 1).astype(np.uint8)


class Support(Struct, frozen=True):
    """It is indexed by position, like the tokens, whose tags are the grades."""

    tokens: Narrow
    by_grade: Array  # int8

    def __getitem__(self, positions: Array) -> Array:
        return self.by_grade.take(self.tokens.tags(positions))


def graded(tokens: Array, table: GramTable) -> Support:
    counts = np.diff(table.starts)
    capped = counts.clip(max=_HIGHEST_COUNT) - 1
    grades = np.zeros(len(tokens), np.uint8)
    grades[MAX_ORDER - 1 :][table.positions] = _GRADE_OF_COUNT[capped].repeat(counts)
    mean = np.int8(np.average(_LEVEL_OF_COUNT[capped], weights=counts))
    return Support(Narrow.of(tokens, grades, GRADE_BITS), np.append(np.int8(0), _LEVELS - mean))
