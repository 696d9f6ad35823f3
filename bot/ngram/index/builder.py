"""Builds segments from messages, from other segments, or from both."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bot.message import Message
from bot.ngram.index import packing
from bot.ngram.index.arrays import Array, PackedStrings
from bot.ngram.index.encoder import TOKENS, Encoder, numbering, numbers_of
from bot.ngram.index.grams import GramIndex, GramTable
from bot.ngram.index.lines import Commonest, Fingerprinter, Fingerprints, Lines
from bot.ngram.index.model import MaskedSegment
from bot.ngram.index.segment import NUMBER_COLUMNS, Origins, Segment
from bot.ngram.index.support import graded
from bot.ngram.index.vocabulary import Vocabulary
from bot.text import words

# Indexing takes about 60 bytes a token for a moment, so this bounds the memory of any build.
FULL_SEGMENT_TOKENS = 4_000_000
_MOST_EMPTY_TOKENS = 2  # of a message, beyond one for each character: a blank first one, and the boundary

Material = Sequence[Message] | MaskedSegment


def build_segments(materials: Iterable[Material]) -> Iterator[Segment]:
    """Index batches of messages and what survives of parts, starting a new segment when one is full."""
    builder = _Builder()
    for material in materials:
        if isinstance(material, MaskedSegment) and material.alive is None and is_full(material.segment):
            yield material.segment
            continue
        if not len(material):
            continue
        if isinstance(material, MaskedSegment):
            builder.add_part(material)
        else:
            builder.add_messages(material)
        if builder.is_full():
            yield builder.finish()
            builder = _Builder()
    if not builder.is_empty():
        yield builder.finish()


def is_full(segment: Segment) -> bool:
    """Whether merging more into it would cost more than it saves."""
    return len(segment.tokens) >= FULL_SEGMENT_TOKENS // 2


def build_parts(*materials: Material) -> list[MaskedSegment]:
    return [MaskedSegment(segment) for segment in build_segments(materials)]


class _Builder:
    def __init__(self) -> None:
        self._encoder = Encoder(TOKENS)
        self._author_numbers = numbering()
        self._origins: list[tuple[Array, ...]] = []
        self._tokens: list[Array] = []
        self._token_count = 0
        self._most_unfinished_tokens: deque[int] = deque()  # for each batch that the encoder still has

    def is_empty(self) -> bool:
        return not self._origins

    def is_full(self) -> bool:
        while (
            self._token_count < FULL_SEGMENT_TOKENS <= self._token_count + sum(self._most_unfinished_tokens)
        ):
            self._collect(self._encoder.finish(leave=len(self._most_unfinished_tokens) - 1))
        return self._token_count >= FULL_SEGMENT_TOKENS

    def add_messages(self, messages: Sequence[Message]) -> None:
        self._add_origins(Origins.of(messages), slice(None))
        texts = [message.content for message in messages]
        self._most_unfinished_tokens.append(sum(map(len, texts)) + _MOST_EMPTY_TOKENS * len(texts))
        self._collect(self._encoder.add(texts))

    def add_part(self, part: MaskedSegment) -> None:
        self._collect(self._encoder.finish())
        segment, tokens = part.segment, part.tokens()
        entries = _renumber(packing.entries_of(tokens), segment.vocabulary.labels, self._encoder.entries)
        self._add_tokens(packing.pack(entries, packing.is_spaced(tokens)))
        self._add_origins(segment.origins, part.mask())

    def _add_origins(self, origins: Origins, kept: Array | slice) -> None:
        authors = _renumber(origins.authors[kept], origins.author_names, self._author_numbers)
        self._origins.append((authors, *(column[kept] for column in origins.numbers)))

    def _add_tokens(self, tokens: Array) -> None:
        self._tokens.append(tokens)
        self._token_count += len(tokens)

    def _collect(self, finished: list[Array]) -> None:
        for tokens in finished:
            self._add_tokens(tokens)
            self._most_unfinished_tokens.popleft()

    def finish(self) -> Segment:
        authors, *numbers = map(np.concatenate, zip(*self._origins, strict=True))
        self._collect(self._encoder.finish())
        tokens = np.concatenate(self._tokens)
        labels = list(self._encoder.entries)
        del self._origins, self._tokens, self._encoder
        vocabulary, entry_of_label = Vocabulary.build(labels, _uses(tokens, len(labels)))
        del labels
        edge = np.zeros(1, np.uint32)
        tokens = np.concatenate([edge, packing.renumbered(tokens, entry_of_label), edge])
        offsets = ((tokens[:-1] == 0).nonzero()[0] + 1).astype(np.uint32)
        names = PackedStrings.pack(list(self._author_numbers))
        authors = authors.astype(np.min_scalar_type(len(names)))
        origins = Origins(
            **dict(zip(NUMBER_COLUMNS, numbers, strict=True)), authors=authors, author_names=names
        )
        entries = packing.entries_of(tokens)
        traits = vocabulary.traits[entries]
        inner_starts = _inner_starts(tokens, offsets, traits)
        starts = np.sort(np.concatenate([offsets, inner_starts]))
        fingerprinter = Fingerprinter(vocabulary.letters[entries], traits)
        sentences, messages = (
            Lines.build(fingerprinter.of_tokens(each[:-1], each[1:])) for each in (starts, offsets)
        )
        del entries, traits, fingerprinter
        table = GramTable.build(vocabulary.forms[packing.entries_of(tokens)])
        support = graded(tokens, table)
        return Segment(
            support.tokens,
            offsets,
            origins,
            vocabulary,
            inner_starts,
            Fingerprints(sentences.fingerprints),
            Commonest.of(sentences, starts),
            messages,
            GramIndex.of(table, support.tokens, vocabulary.forms),
            support,
        )


def _uses(tokens: Array, entry_count: int) -> Array:
    return np.bincount(packing.entries_of(tokens), minlength=entry_count)


def _renumber(indices: Array, names: PackedStrings, numbers: defaultdict[str, int]) -> Array:
    """Carry over only the names still in use, so that erased words and authors leave no trace."""
    used = np.zeros(len(names), bool)
    used[indices] = True
    renumbered = np.zeros(len(names), np.uint32)
    renumbered[used] = numbers_of(names.take(used.nonzero()[0]), numbers)
    result: Array = renumbered[indices]
    return result


def _inner_starts(tokens: Array, offsets: Array, traits: Array) -> Array:
    stops = (traits & words.STOP).nonzero()[0]
    stands_apart = packing.is_spaced(tokens[stops + 1]) | (traits[stops] & words.UNSPACED != 0)
    word_follows = traits[stops + 1] & (words.WORD | words.DEPENDENT) == words.WORD
    stops = stops[stands_apart & word_follows]
    pairs = np.bitwise_xor.accumulate(traits >> words.PAIR_SHIFT)
    message_starts = offsets[offsets.searchsorted(stops, "right") - 1]
    outside_quotes = pairs[stops] == pairs[message_starts - 1]
    inner: Array = (stops[outside_quotes] + 1).astype(np.uint32)
    return inner
