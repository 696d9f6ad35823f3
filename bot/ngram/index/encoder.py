"""Turns text into token numbers."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from bot.ngram.index import packing, second_core
from bot.ngram.index.arrays import Array, running_total, spans
from bot.text import tokens as text_tokens

# Entry 0 stands between messages. No real label starts with a space.
BOUNDARY_LABEL = " "
_MOST_CACHED_CHUNKS = 400_000
_MOST_WAITING = 4  # batches before each step, which keeps a second core busy while the next is read


class Unit(NamedTuple):
    """A way to cut texts, in two steps: at spaces into chunks that tokenize alone, and those into tokens."""

    split_chunks: Callable[[Sequence[str]], Iterable[list[str]]]
    # For the texts that must not be cut at every space.
    unusual_chunks: Callable[[Sequence[str]], dict[str, list[str]]] | None = None


# As the bot sees them: punctuation stands alone.
TOKENS = Unit(text_tokens.split_chunks, text_tokens.unusual_chunks)


def numbering(*first: str) -> defaultdict[str, int]:
    """A dict that gives each new key the next number."""
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def numbers_of(strings: Iterable[str], numbers: dict[str, int]) -> Array:
    return np.fromiter(map(numbers.__getitem__, strings), np.uint32)


class _Split(NamedTuple):
    """The tokens of some chunks, end to end, in a numbering of their own."""

    tokens: Array
    lengths: Array  # of each chunk
    labels: list[str]


def _split(unit: Unit, chunks: Sequence[str]) -> _Split:
    found, distinct, entries = list(unit.split_chunks(chunks)), numbering(), numbering()
    numbers = numbers_of(chain.from_iterable(found), distinct)
    labels = [token.removeprefix(" ") for token in distinct]
    packed = packing.pack(numbers_of(labels, entries), np.fromiter(map(str.__ne__, labels, distinct), bool))
    return _Split(packed[numbers], np.fromiter(map(len, found), np.int64), list(entries))


class _Chunks:
    """Numbers each distinct chunk, and keeps its tokens."""

    def __init__(self) -> None:
        self.numbers = numbering()
        self.tokens: Array = np.zeros(0, np.uint32)
        self.starts: Array = np.zeros(1, np.int64)

    def extend(self, splits: Iterable[_Split], entries: defaultdict[str, int]) -> None:
        tokens, starts = [self.tokens], [self.starts]
        for split in splits:
            tokens.append(packing.renumbered(split.tokens, numbers_of(split.labels, entries)))
            starts.append(starts[-1][-1] + split.lengths.cumsum())
        self.tokens, self.starts = np.concatenate(tokens), np.concatenate(starts)


class Encoder:
    """Numbers each label in `entries`, and packs tokens as `packing` describes.

    Each distinct chunk is tokenized once, and numpy expands the rest. The numbers are the same on one core as on two.
    """

    def __init__(self, unit: Unit) -> None:
        self.entries = numbering(BOUNDARY_LABEL)
        self._unit, self._chunks = unit, _Chunks()
        self._uncut: deque[Callable[[], Callable[[], Array]]] = deque()
        self._unexpanded: deque[Callable[[], Array]] = deque()

    def add(self, texts: Sequence[str]) -> list[Array]:
        """Begin a batch. Returns the tokens of those that are now finished: on one core, of this one."""
        second_core.expect(texts)
        search = self._unit.unusual_chunks
        unusual = second_core.begin(search, [text for text in texts if " " in text]) if search else ()
        self._uncut.append(partial(self._cut, texts, unusual))
        waiting = _MOST_WAITING if second_core.helper() else 0
        return self._advance(waiting, waiting)

    def finish(self, leave: int = 0) -> list[Array]:
        """The tokens of each unfinished batch but the last `leave`, with a 0 after each text."""
        return self._advance(0, leave)

    def _advance(self, most_uncut: int, most_unexpanded: int) -> list[Array]:
        while len(self._uncut) > most_uncut:
            self._unexpanded.append(self._uncut.popleft()())
        return [self._unexpanded.popleft()() for _ in range(len(self._unexpanded) - most_unexpanded)]

    def _cut(self, texts: Sequence[str], found: Iterable[dict[str, list[str]]]) -> Callable[[], Array]:
        if len(self._chunks.numbers) > _MOST_CACHED_CHUNKS:
            self._chunks = _Chunks()
        unusual = {text: chunks for some in found for text, chunks in some.items()}
        known, sizes = len(self._chunks.numbers), []

        def chunks_of(text: str) -> list[str]:
            chunks = unusual.get(text) or text.split(" ")
            sizes.append(len(chunks))
            return chunks

        # One pass, so that chunks are numbered while they are in the processor's cache.
        numbers = numbers_of(chain.from_iterable(map(chunks_of, texts)), self._chunks.numbers)
        new = list(islice(reversed(self._chunks.numbers), len(self._chunks.numbers) - known))[::-1]
        splits = second_core.begin(partial(_split, self._unit), new)
        return partial(self._expand, self._chunks, splits, numbers, np.array(sizes, np.int64))

    def _expand(self, chunks: _Chunks, splits: Iterator[_Split], numbers: Array, sizes: Array) -> Array:
        chunks.extend(splits, self.entries)
        starts = chunks.starts.take(numbers)
        lengths = chunks.starts.take(numbers + 1) - starts
        tokens = chunks.tokens[spans(starts, lengths)]
        chunk_starts = running_total(lengths)
        message_starts = chunk_starts[running_total(sizes)]
        for firsts, is_spaced in (chunk_starts[:-1], True), (message_starts[:-1], False):
            tokens[firsts] = packing.with_spacing(tokens[firsts], is_spaced)
        return np.insert(tokens, message_starts[1:], 0)
