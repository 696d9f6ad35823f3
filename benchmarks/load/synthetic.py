"""Endless chat with a growing vocabulary, made from a corpus."""

import random
from collections.abc import Iterator

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
# With this tail, the distinct made-up words grow as the number of messages to the power 0.9.
_TAIL = 0.1


def _made_up_word(rank: int) -> str:
    word = "q"
    while rank:
        rank, digit = divmod(rank, len(_SYLLABLES))
        word += _SYLLABLES[digit]
    return word


def synthesised(texts: list[str]) -> Iterator[str]:
    """Each is the first half of one message, a made-up word, and the second half of another."""
    rng = random.Random(0)
    while True:
        first, second = rng.choice(texts).split(), rng.choice(texts).split()
        word = _made_up_word(int(rng.paretovariate(_TAIL)) % 2**40)
        yield " ".join([*first[: len(first) // 2], word, *second[len(second) // 2 :]])
