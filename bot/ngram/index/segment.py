"""An immutable, indexed block of messages."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import add, attrgetter
from typing import Any, Self

import numpy as np
from msgspec import Struct, structs

from bot.message import BATCH_MESSAGES, TIME_ONLY, Message
from bot.ngram.index import packing
from bot.ngram.index.arrays import (
    Array,
    PackedStrings,
    contains,
    hash_string,
    hash_strings,
    running_total,
    spans,
)
from bot.ngram.index.container import takes_memory
from bot.ngram.index.encoder import numbering, numbers_of
from bot.ngram.index.grams import GramIndex
from bot.ngram.index.lines import Commonest, Fingerprints, Lines
from bot.ngram.index.narrow import Narrow
from bot.ngram.index.sentences import SentenceStarts
from bot.ngram.index.support import Support
from bot.ngram.index.timeline import Timeline
from bot.ngram.index.vocabulary import Vocabulary
from bot.text import words
from bot.text.tokens import spelling_of

NOBODY = hash_string("")  # the hash of an unknown author
_SAMPLED_MESSAGES = 500
_LONGEST_SAMPLED = 60  # tokens
# Each column of numbers in `Origins`, and the field of `Message` that it keeps, in the order of both.
NUMBER_COLUMNS = {
    "ids": "id",
    "threads": "thread",
    "edited_ids": "edited_id",
    "reply_tos": "reply_to",
    "times_ms": "time_ms",
}


class Origins(Struct, frozen=True, dict=True):
    """Where each message came from, so that it can be forgotten, and paired with its answer."""

    ids: Array  # int64, 0 where unknown
    threads: Array  # int64, 0 where unknown
    edited_ids: Array  # int64, 0 unless edited
    reply_tos: Array  # int64, 0 unless sent as a reply
    times_ms: Array  # int64, 0 where unknown or told by the id
    authors: Array  # unsigned indices into `author_names`
    author_names: PackedStrings

    @classmethod
    def of(cls, messages: Sequence[Message]) -> Self:
        names = numbering()
        authors = numbers_of(map(attrgetter("author"), messages), names)
        numbers = {
            column: np.fromiter(map(attrgetter(field), messages), np.int64)
            for column, field in NUMBER_COLUMNS.items()
        }
        return cls(**numbers, authors=authors, author_names=PackedStrings.pack(list(names)))

    @property
    def numbers(self) -> list[Array]:
        return [getattr(self, column) for column in NUMBER_COLUMNS]

    @cached_property
    def names(self) -> list[str]:
        return self.author_names.unpack()

    @cached_property
    def newest_id(self) -> int:
        return int(self.ids.max(initial=0))

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.ids, self.times_ms, self.reply_tos)

    @cached_property
    def _name_hashes(self) -> Array:
        """Filled as they are asked for, since a reply meets few of a large channel's authors."""
        return np.zeros(len(self.author_names), np.uint64)

    def author_hashes(self, numbers: Array) -> Array:
        """Who wrote these messages, in a form that all segments share."""
        authors = self.authors[numbers]
        hashes = self._name_hashes.take(authors)
        if not hashes.all():
            new = authors[hashes == 0]
            self._name_hashes[new] = hash_strings(self.author_names.take(new.astype(np.int64)))
            hashes = self._name_hashes.take(authors)
        return hashes

    def by(self, author: str) -> Array:
        """Which messages `author` wrote."""
        written: Array = self.authors == (self.names.index(author) if author in self.names else -1)
        return written

    def among(self, ids: Array) -> Array:
        """Which messages have one of `ids`, or were exported with only the time of one."""
        if not len(ids) or ids.min() > self.newest_id:
            return np.zeros(len(self.ids), bool)
        wanted = np.concatenate([ids, ids | TIME_ONLY])
        return np.isin(self.ids, wanted) if len(ids) < 16 else contains(np.sort(wanted), self.ids)


class Text(Struct, frozen=True):
    """The part of a segment that cannot be derived. Every format of the file holds it."""

    tokens: Array | Narrow
    offsets: Array
    labels: PackedStrings
    origins: Origins

    def messages(self, wanted: Array | None = None) -> Iterator[Message]:
        tokens, offsets, origins, names = self.tokens, self.offsets, self.origins, self.origins.names
        pieces = np.array(packing.by_token(map(spelling_of, self.labels.unpack())), object)
        numbers = np.arange(len(offsets) - 1) if wanted is None else wanted.nonzero()[0]
        for first in range(0, len(numbers), BATCH_MESSAGES):
            batch = numbers[first : first + BATCH_MESSAGES]
            starts = offsets[batch].astype(np.int64)
            lengths = offsets[batch + 1] - starts - 1
            spelled, bounds = pieces[tokens[spans(starts, lengths)]].tolist(), running_total(lengths)
            columns = bounds[:-1], bounds[1:], *(each[batch] for each in (origins.authors, *origins.numbers))
            for start, end, author, *rest in zip(*(each.tolist() for each in columns), strict=True):
                yield Message("".join(spelled[start:end]), names[author], *rest)


class Segment(Struct, frozen=True, eq=False, dict=True):
    tokens: Narrow  # as from `Encoder`; a 0 before and after each message, and one more at the end
    offsets: Array  # uint32 position of each message's first token, then the one after the last one's 0
    origins: Origins
    vocabulary: Vocabulary
    inner_starts: Array  # uint32 positions of the sentences that do not start a message
    sentence_lines: Fingerprints
    commonest_sentences: Commonest
    message_lines: Lines
    index: GramIndex
    support: Support

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def nbytes(self) -> int:
        """The memory that it holds. What lies in a mapped file does not count."""
        arrays = {id(array): array for array in _arrays_of(self)}.values()
        derived = self.inner_starts.nbytes  # for `sentence_starts`
        return derived + sum(array.nbytes for array in arrays if takes_memory(array))

    @cached_property
    def sentence_starts(self) -> SentenceStarts:
        return SentenceStarts(self.offsets, self.inner_starts)

    @cached_property
    def usual_words(self) -> float:
        """The median number of words in a message, from a sample."""
        numbers = np.arange(0, len(self), len(self) // _SAMPLED_MESSAGES + 1)
        starts = self.offsets[numbers].astype(np.int64)
        lengths = (self.offsets[numbers + 1] - starts).clip(max=_LONGEST_SAMPLED)
        traits = self.vocabulary.traits[packing.entries_of(self.tokens[spans(starts, lengths)])]
        counts = np.sort(np.diff(running_total(traits & words.WORD)[running_total(lengths)]))
        return float(counts[len(counts) // 2])

    def text_of(self, number: int) -> str:
        """Of one message."""
        tokens = self.tokens[self.offsets[number] : self.offsets[number + 1] - 1]
        spellings = self.vocabulary.spellings(packing.entries_of(tokens))
        return "".join(map(add, np.where(packing.is_spaced(tokens), " ", "").tolist(), spellings))

    def sentence_at(self, positions: Array) -> Array:
        return self.sentence_starts.sentence_at(positions)

    def message_at(self, positions: Array) -> Array:
        return self.offsets.searchsorted(positions.astype(np.uint32), "right") - 1

    def messages(self, wanted: Array | None = None) -> Iterator[Message]:
        """The original messages, or those that the mask `wanted` marks."""
        return Text(self.tokens, self.offsets, self.vocabulary.labels, self.origins).messages(wanted)


def _arrays_of(holder: Any) -> Iterator[Array]:
    if isinstance(holder, Narrow):
        yield holder.packed
    elif isinstance(holder, Struct):
        for field in structs.astuple(holder):
            yield from _arrays_of(field)
    else:
        yield holder
