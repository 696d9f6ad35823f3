"""Several segments seen as one body of text, less the messages that were erased."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from msgspec import Struct

from bot.message import Message
from bot.ngram.index.arrays import Array, first_of_each, largest, running_total, spans
from bot.ngram.index.segment import Segment

PLENTY_OF_TOKENS = 6_000_000  # about 400,000 messages
PLENTY_OF_PARTS = 6


class MaskedSegment(Struct, frozen=True, eq=False, dict=True):
    """A segment, and which of its messages still count (None for all)."""

    segment: Segment
    alive: Array | None = None

    @cached_property
    def _size(self) -> int:
        return len(self.segment) if self.alive is None else int(np.count_nonzero(self.alive))

    def __len__(self) -> int:
        return self._size

    @property
    def token_count(self) -> int:
        """Of the messages that count."""
        return int(np.diff(self.segment.offsets)[self.mask()].sum())

    def mask(self) -> Array:
        return np.ones(len(self.segment), bool) if self.alive is None else self.alive

    def has(self, numbers: Array) -> Array:
        """Which of these messages still count."""
        return np.ones(len(numbers), bool) if self.alive is None else self.alive[numbers]

    def without(self, erased: Array) -> "MaskedSegment":
        return MaskedSegment(self.segment, self.mask() & ~erased) if erased.any() else self

    def without_ids(self, ids: Array) -> "MaskedSegment":
        return self.without(self.segment.origins.among(ids))

    def by(self, author: str) -> "MaskedSegment":
        return self.without(~self.segment.origins.by(author))

    def tokens(self) -> Array:
        """Those of the messages that count, with a 0 after each message."""
        tokens: Array = self.segment.tokens[1:-1][self.mask().repeat(np.diff(self.segment.offsets))]
        return tokens


class Occurrences(NamedTuple):
    """Positions in the tokens of one part, and the number of the request that each answers."""

    part: MaskedSegment
    positions: Array
    requests: Array


class Messages(NamedTuple):
    """Messages of one part, and the number of the request that each answers."""

    part: MaskedSegment
    numbers: Array
    requests: Array


class Model:
    def __init__(self, parts: Sequence[MaskedSegment] = ()) -> None:
        self.parts = [part for part in parts if len(part)]
        self.channels = [self.parts]  # a message is answered only within its own channel's parts

    @classmethod
    def joined(cls, models: Sequence["Model"]) -> Self:
        """The models of several channels as one."""
        model = cls([part for each in models for part in each.parts])
        model.channels = [parts for each in models for parts in each.channels]
        return model

    def without_id(self, message_id: int) -> "Model":
        wanted = np.array([message_id])
        return self.joined([Model([part.without_ids(wanted) for part in parts]) for parts in self.channels])

    @cached_property
    def _size(self) -> int:
        return sum(map(len, self.parts))

    def __len__(self) -> int:
        return self._size

    @cached_property
    def token_count(self) -> int:
        return sum(len(part.segment.tokens) for part in self.parts)

    def messages(self) -> Iterator[Message]:
        for part in self.parts:
            yield from part.segment.messages(part.alive)

    @property
    def usual_words(self) -> float:
        """About the median number of words in a message."""
        return sum(part.segment.usual_words * len(part) for part in self.parts) / len(self)

    def portion(self, rng: np.random.Generator, contexts: Array, order: int | Array = 1) -> "Model":
        """All of a usual model. Of a huge or scattered one, a few parts, since each part costs a search.

        Parts are drawn by their share of the occurrences of `contexts`, and by their size.
        """
        if len(self.parts) <= 1 or (
            len(self.parts) <= PLENTY_OF_PARTS and self.token_count <= PLENTY_OF_TOKENS
        ):
            return self
        sizes = np.array([len(part.segment.tokens) for part in self.parts])
        counts = np.array([part.segment.index.count(contexts, order) for part in self.parts])
        shares = (counts / counts.sum(axis=0).clip(1)).sum(axis=1) + sizes / sizes.sum()
        drawn = (rng.exponential(size=len(sizes)) / shares).argsort()
        enough = min(PLENTY_OF_PARTS, sizes[drawn].cumsum().searchsorted(PLENTY_OF_TOKENS) + 1)
        return Model([self.parts[index] for index in drawn[:enough]])

    def including(self, forms: Array, whole: "Model") -> "Model":
        """This portion of `whole`, and for each of `forms` that it lacks, a part that has it."""
        parts = list(self.parts)
        missing = forms[self.count(forms, 1) == 0] if self is not whole else forms[:0]
        for part in whole.parts:
            if len(missing) and (is_here := part.segment.index.count(missing, 1) > 0).any():
                parts.append(part)
                missing = missing[~is_here]
        return Model(parts)

    def uses(self, keys: Array) -> Array:
        """How often each key is used, in any of its forms."""
        counts = np.zeros(len(keys), np.int64)
        for part in self.parts:
            vocabulary = part.segment.vocabulary
            low, high = vocabulary.find(keys)
            counts += vocabulary.uses_before[high] - vocabulary.uses_before[low]
        return counts

    def forms_of(self, keys: Array) -> tuple[Array, Array]:
        """Every distinct form that has one of `keys`, and the index of its key."""
        owners, forms = [np.zeros(0, np.int64)], [np.zeros(0, np.uint64)]
        for part in self.parts:
            low, high = part.segment.vocabulary.find(keys)
            owners.append(np.arange(len(keys)).repeat(high - low))
            forms.append(part.segment.vocabulary.forms[spans(low, high - low)])
        distinct = first_of_each(np.concatenate(forms))
        return np.concatenate(forms)[distinct], np.concatenate(owners)[distinct]

    def count(self, contexts: Array, order: int | Array) -> Array:
        """How often each packed context occurs. Erased messages count until their segment is rewritten."""
        counts = np.zeros(len(contexts), np.int64)
        for part in self.parts:
            counts += part.segment.index.count(contexts, order)
        return counts

    def count_lines(self, fingerprints: Array, kind: Literal["sentence_lines", "message_lines"]) -> Array:
        """How many sentences, or messages, have each fingerprint. Erased ones count, as for `count`."""
        counts = np.zeros(len(fingerprints), np.int64)
        for part in self.parts:
            counts += getattr(part.segment, kind).find(fingerprints)[1]
        return counts

    def draw(
        self,
        contexts: Array,
        order: int | Array,
        rng: np.random.Generator,
        *,
        each: int = 1,
        by_variety: bool = False,
    ) -> list[Occurrences]:
        """Draw `each` occurrences of every context, in proportion to counts across all parts.

        With `by_variety`, each distinct trigram is equally likely instead, however often it was pasted.
        Draws are spread evenly, so a context with few occurrences yields them all. Erased ones are dropped.
        """
        indexes = [part.segment.index for part in self.parts]
        ranges = [index.occurrences(contexts, order) for index in indexes]
        if by_variety:
            ranges = [index.gram_starts(*each) for index, each in zip(indexes, ranges, strict=True)]
        sizes = [size for _, size in ranges]
        shares = (np.arange(each) + rng.random((len(contexts), each))) / each
        picks = (shares * sum(sizes[1:], sizes[0])[:, None]).astype(np.int64).ravel()
        requests = np.arange(len(contexts)).repeat(each)
        found = []
        for part, index, (starts, size) in zip(self.parts, indexes, ranges, strict=True):
            here = (picks >= 0) & (picks < size[requests])
            if by_variety:
                grams = running_total(size + 1)[requests[here]] + picks[here]
                first, end = starts[grams], starts[grams + 1]
                slots = first + (rng.random(len(grams)) * (end - first)).astype(np.int64)
            else:
                slots = starts[requests[here]] + picks[here]
            found.append(surviving(part, index.positions[slots], requests[here]))
            picks -= size[requests]
        return found

    def draw_anywhere(self, how_many: int, rng: np.random.Generator) -> list[Occurrences]:
        """Draw a position in each of some messages. A long message is no likelier than a short one."""
        found = []
        for part in self.parts:
            numbers = rng.integers(
                len(part.segment), size=int(how_many * len(part.segment) / len(self) + rng.random())
            )
            numbers, offsets = numbers[part.has(numbers)], part.segment.offsets
            lengths = offsets[numbers + 1] - offsets[numbers] - 1
            positions = offsets[numbers] + (rng.random(len(numbers)) * lengths).astype(np.int64)
            found.append(Occurrences(part, positions, np.zeros(len(numbers), np.int64)))
        return found

    def draw_commonest(self, how_many: int, rng: np.random.Generator) -> list[Occurrences]:
        """Draw the start of one instance each of the sentences that are said most often."""
        found = []
        for part in self.parts:
            commonest = part.segment.commonest_sentences
            counts, low = commonest.counts, running_total(commonest.counts)
            drawn = largest(counts * rng.random(len(counts)), how_many * len(part) // len(self))
            slots = low[drawn] + (rng.random(len(drawn)) * counts[drawn]).astype(np.int64)
            found.append(surviving(part, commonest.positions[slots], np.zeros(len(drawn), np.int64)))
        return found


def surviving(part: MaskedSegment, positions: Array, requests: Array) -> Occurrences:
    if part.alive is None:
        return Occurrences(part, positions, requests)
    alive = part.alive[part.segment.message_at(positions)]
    return Occurrences(part, positions[alive], requests[alive])
