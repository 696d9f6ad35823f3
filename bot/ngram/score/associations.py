"""A table of which words answer which, for each language, fitted on public chat by `benchmarks.fit_table`.

It holds hashes and numbers, and no text. A *feature* is a token's key, or its form with the one before it. The table of
prompts' features against answers' features is stored as the product of two narrow matrices.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.ngram.index.arrays import MIXER, Array, look_up, previous
from bot.text import words

TABLES = Path(__file__).with_name("tables")
STEP = 1 / 64  # what 1 stands for in the stored numbers
_LEADING_SENTENCE = 0.5  # an answer is mostly to the last sentence, or to a question


def features_of(forms: Array, keys: Array, traits: Array) -> Array:
    """Two uint32 features for each token, as two rows."""
    return _shortened(np.array([keys, pairs_of(forms, traits)]))


def _shortened(hashes: Array) -> Array:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def forms_before(forms: Array, traits: Array) -> Array:
    """The form before each token, or 0 where a sentence starts."""
    return previous(np.where(traits & words.STOP, np.uint64(0), forms))


def pairs_of(forms: Array, traits: Array) -> Array:
    """A hash of each token's form with the one before it."""
    pairs: Array = (forms_before(forms, traits) * MIXER + forms) * MIXER
    return pairs


def emphasis_of(traits: Array) -> Array:
    """How much each token of one message counts towards its answer."""
    is_word = traits & words.WORD != 0
    sentences = (previous(traits & words.STOP != 0) & is_word).cumsum()
    asks = np.bincount(sentences, traits & words.QUESTION) > 0
    matters = asks[sentences] if asks.any() else sentences == sentences[-1:]
    return np.where(matters, 1.0, _LEADING_SENTENCE)


class Table(NamedTuple):
    """Each array of numbers has a last row of zeros, for the features that it lacks."""

    prompt_features: Array  # uint32, sorted
    prompt_vectors: Array  # int8 [feature, dimension]
    uptakes: Array  # int8 for each prompt feature: how readily an answer repeats it, against a rare word
    answer_features: Array
    answer_vectors: Array
    openings: Array  # int8 for each answer feature: how surely a sentence that starts with it opens an answer

    def vector_of(self, features: Array, emphasis: Array) -> Array:
        """What a prompt calls for."""
        vectors = self.prompt_vectors[look_up(self.prompt_features, features.ravel())]
        vector: Array = np.tile(emphasis, 2) @ vectors * STEP / np.sqrt(max(float(emphasis @ emphasis), 1))
        return vector.astype(np.float32)

    def uptake_of(self, keys: Array) -> Array:
        """Names and things are taken up in an answer, while most verbs and adverbs are not."""
        uptakes: Array = self.uptakes[look_up(self.prompt_features, _shortened(keys))] * STEP
        return uptakes

    def rows_of(self, hashes: Array) -> Array:
        """Where the table has these keys, or pairs, of an answer."""
        return look_up(self.answer_features, _shortened(hashes))

    def gains(self, hashes: Array, vector: Array) -> Array:
        """How well these keys, or pairs, answer the prompt that has `vector`."""
        vectors = self.answer_vectors.take(self.rows_of(hashes), axis=0)
        # Unlike `@`, this does not first make a copy in floats, of four times the size.
        gains: Array = np.einsum("fd,d", vectors, vector) * STEP
        return gains


@cache
def table_for(language: str) -> Table:
    with np.load(TABLES / f"{language}.npz") as arrays:
        return Table(**arrays)
