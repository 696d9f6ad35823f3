"""Where sentences start. Most start a message, so only the others are stored."""

import numpy as np

from bot.ngram.index.arrays import Array


class SentenceStarts:
    """Indexed like an array of the uint32 position of each sentence, then the end of the last."""

    def __init__(self, offsets: Array, inner_starts: Array) -> None:
        self._offsets, self._inner_starts = offsets, inner_starts
        numbers = offsets.searchsorted(inner_starts) + np.arange(len(inner_starts))
        self._inner_numbers = numbers.astype(np.uint32)

    def __len__(self) -> int:
        return len(self._offsets) + len(self._inner_starts)

    def __getitem__(self, sentences: Array | slice) -> Array:
        if isinstance(sentences, slice):
            sentences = np.arange(len(self))[sentences]
        passed = self._inner_numbers.searchsorted(sentences.astype(np.uint32), "right")
        starts: Array = self._offsets[sentences - passed]
        if len(self._inner_starts):
            np.maximum(starts, self._inner_starts[passed - 1], out=starts, where=passed > 0)
        return starts

    def sentence_at(self, positions: Array) -> Array:
        wanted = positions.astype(np.uint32)
        return (
            self._offsets.searchsorted(wanted, "right") + self._inner_starts.searchsorted(wanted, "right") - 1
        )
