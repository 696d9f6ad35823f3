"""Small array tools that the engine shares."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Array = NDArray[Any]

MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so it spreads a small number over all 64 bits


def spans(starts: Array, lengths: Array) -> Array:
    """The indices of the ranges `[start, start + length)`, end to end."""
    ends = lengths.cumsum()
    indices: Array = (starts - ends + lengths).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def running_total(values: Array, dtype: type = np.int64) -> Array:
    """Sums with a leading 0, so that `total[b] - total[a]` is the sum of `values[a:b]`."""
    total: Array = np.zeros(len(values) + 1, dtype)
    values.cumsum(dtype=dtype, out=total[1:])
    return total


def between(totals: Array, starts: Array, ends: Array) -> Array:
    """From running totals along the last axis, the sum of each stretch."""
    sums: Array = totals.take(ends, axis=-1)
    sums -= totals.take(starts, axis=-1)
    return sums


def first_of_each(values: Array) -> Array:
    """The index of each distinct value's first appearance, in order."""
    order = values.argsort(kind="stable")
    ordered = values[order]
    is_first = np.ones(len(values), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    firsts: Array = order[is_first]
    firsts.sort()
    return firsts


def sorted_with_order(values: Array) -> tuple[Array, Array]:
    """For uint32: the values sorted, and the index that each had. Equal ones keep their order."""
    # Sorting each value and its index as one number is several times faster than `argsort`.
    pairs = np.empty(len(values), [("index", "<u4"), ("value", "<u4")])
    pairs["index"], pairs["value"] = np.arange(len(pairs), dtype=np.uint32), values
    pairs.view("<u8").sort()
    return pairs["value"], pairs["index"]


def sorted_distinct(values: Array) -> Array:
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def contains(ordered: Array, wanted: Array) -> Array:
    """Which of `wanted` stand in the sorted array `ordered`."""
    if not len(ordered):
        return np.zeros(len(wanted), bool)
    found: Array = ordered.take(ordered.searchsorted(wanted), mode="clip") == wanted
    return found


def look_up(ordered: Array, wanted: Array) -> Array:
    """The index of each of `wanted` in the sorted array `ordered`, or its length where it is missing."""
    if not len(ordered):
        return np.zeros(wanted.shape, np.int64)
    indices = ordered.searchsorted(wanted)
    indices[ordered.take(indices, mode="clip") != wanted] = len(ordered)
    return indices


def distinct_and_inverse(values: Array) -> tuple[Array, Array]:
    """The distinct values, sorted, and the index of each value among them."""
    order = values.argsort()
    ordered = values[order]
    is_first = np.ones(len(values), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    inverse = np.empty(len(values), np.int64)
    inverse[order] = is_first.cumsum() - 1
    return ordered[is_first], inverse


def largest(values: Array, most: int) -> Array:
    """The indices of the `most` largest values, largest first."""
    if len(values) <= 2 * most:
        return (-values).argsort()[:most]
    top = (-values).argpartition(most)[:most]
    indices: Array = top[(-values[top]).argsort()]
    return indices


def previous(values: Array) -> Array:
    """The value before each, with a zero before the first."""
    shifted = np.zeros(len(values), values.dtype)
    shifted[1:] = values[:-1]
    return shifted


def following(values: Array) -> Array:
    """The value after each, with a zero after the last."""
    return previous(values[::-1])[::-1]


def hash_string(string: str) -> int:
    """64 bits that are the same in every process, so segments agree without a shared vocabulary."""
    return xxh3_64_intdigest(string.encode(errors="surrogatepass"))


def hash_strings(strings: Iterable[str]) -> Array:
    return np.fromiter(map(hash_string, strings), np.uint64)


class PackedStrings(Struct, frozen=True):
    """Strings as one block of UTF-8, which loads at once and takes a tenth of a list's memory."""

    utf8: Array
    offsets: Array

    @classmethod
    def pack(cls, strings: Sequence[str]) -> Self:
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), running_total(lengths, np.uint32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, indices: Array) -> list[str]:
        utf8 = self.utf8.data
        bounds = zip(self.offsets[indices].tolist(), self.offsets[indices + 1].tolist(), strict=True)
        return [str(utf8[start:end], "utf-8", "surrogatepass") for start, end in bounds]

    def first_bytes(self, indices: Array) -> Array:
        """Enough to tell a string's script. An empty string gives the next one's."""
        return self.utf8.take(self.offsets[indices], mode="clip")

    def unpack(self) -> list[str]:
        return self.take(np.arange(len(self)))
