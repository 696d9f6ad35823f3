"""The distinct tokens of a segment."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct

from bot.ngram.index import second_core
from bot.ngram.index.arrays import Array, PackedStrings, hash_string, running_total
from bot.text import tokens, words

_CACHED_LABELS = 30_000
_DESCRIPTION = struct.Struct("<2Q2I")


class Vocabulary(Struct, frozen=True):
    """One entry a label, sorted by key. Entry 0 is the boundary between messages, and is all zeros."""

    labels: PackedStrings
    forms: Array  # uint64 hash of the folded spelling; contexts match on it
    keys: Array  # uint64 hash of the match key; prompts match on it
    traits: Array  # uint32 bits from `bot.text.words`
    letters: Array  # uint32 hash of a word's folded letters alone, or of any other token's spelling
    uses_before: Array  # uint32; entry `e` is used `uses_before[e + 1] - uses_before[e]` times

    @classmethod
    def build(cls, labels: list[str], uses: Array) -> tuple[Self, Array]:
        """The vocabulary of `labels`, boundary first, and the entry that each label got."""
        described = descriptions_of(labels)
        for column in described:
            column[0] = 0
        order = described.keys.argsort(kind="stable")
        packed = PackedStrings.pack([labels[index] for index in order.tolist()])
        columns = [*(column[order] for column in described), running_total(uses[order], np.uint32)]
        return cls(packed, *columns), order.argsort().astype(np.uint32)

    def find(self, keys: Array) -> tuple[Array, Array]:
        """The range of entries that has each key."""
        return self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")

    def spellings(self, entries: Array) -> list[str]:
        return [tokens.spelling_of(label) for label in self.labels.take(entries)]


class Descriptions(NamedTuple):
    """One value a label, as in `Vocabulary`."""

    forms: Array
    keys: Array
    traits: Array
    letters: Array


def descriptions_of(labels: list[str]) -> Descriptions:
    if len(labels) > _CACHED_LABELS // 2:  # which would only flush the cache
        packed = list(second_core.begin(_all_described, labels))
    else:
        packed = list(map(_recently_described, labels))
    described = np.frombuffer(b"".join(packed), "<u8,<u8,<u4,<u4")
    return Descriptions(*(described[name].copy() for name in described.dtype.names or ()))


def describe_all(labels: list[str]) -> tuple[Array, Array, Array]:
    """The hashed form, hashed key and traits of each label."""
    return descriptions_of(labels)[:3]


def _all_described(labels: Sequence[str]) -> bytes:
    return b"".join(map(_described, labels))


def _described(label: str) -> bytes:
    form, key, traits = words.describe(label)
    letters = form_hash = hash_string(form)
    if not traits & words.WORD:
        letters = hash_string(label)
    elif not form.isalnum():
        letters = hash_string("".join(filter(str.isalnum, form)))
    return _DESCRIPTION.pack(form_hash, hash_string(key), traits, letters % 2**32)


# Small segments are built again and again, mostly from the same words.
_recently_described = lru_cache(_CACHED_LABELS)(_described)
