"""Chooses the words of a prompt to build on."""

from dataclasses import dataclass

import numpy as np

from bot.ngram.arrays import Array, first_of_each, spans
from bot.ngram.model import Model
from bot.ngram.vocabulary import describe_all
from bot.text import tokens, words

# A word seen less often may be a slip, and has too few sentences to vary.
ESTABLISHED_COUNT = 3


@dataclass(frozen=True)
class Keyword:
    spelling: str  # as typed in the prompt
    form: np.uint64
    key: np.uint64
    known_forms: Array  # of all its inflections in the model, the typed one first
    count: int
    typed_count: int  # of the typed form alone


class Prompt:
    """The words of a prompt. Only their hashes ever reach a reply."""

    def __init__(self, text: str) -> None:
        labels = [token.removeprefix(" ") for token in tokens.tokenize(text)]
        self.all_forms, keys, self.all_traits = describe_all(labels)
        is_word = self.all_traits & (words.WORD | words.DEPENDENT) == words.WORD
        places = is_word.nonzero()[0]
        places = places[first_of_each(keys[places])]
        self.forms, self.keys = self.all_forms[places], keys[places]
        self._labels = [labels[place] for place in places]
        self._is_function = self.all_traits[places] & words.FUNCTION != 0

    def keywords(self, model: Model, blocked_keys: Array, most: int) -> list[Keyword]:
        """The words that `model` knows, rarest first. Function words count only if it knows no other."""
        if not len(self.forms):
            return []
        owners, forms = self._inflections(model)
        counts = model.count(forms, 1)
        totals = np.bincount(owners, counts).astype(np.int64)
        known = totals > 0
        if len(blocked_keys):
            known &= ~np.isin(self.keys, blocked_keys)
        if (known & ~self._is_function).any():
            known &= ~self._is_function
        rarest = sorted(known.nonzero()[0].tolist(), key=totals.__getitem__)
        # Slips and names must not crowd out every word that has something to say.
        established = [word for word in rarest if counts[word] >= ESTABLISHED_COUNT][: most // 2]
        chosen = established + [word for word in rarest if word not in established][: most - len(established)]
        return [
            Keyword(
                tokens.spelling_of(self._labels[word]),
                self.forms[word],
                self.keys[word],
                forms[(owners == word) & (counts > 0)],
                int(totals[word]),
                int(counts[word]),
            )
            for word in sorted(chosen, key=totals.__getitem__)
        ]

    def _inflections(self, model: Model) -> tuple[Array, Array]:
        """Pairs of a word's number and a form that shares its key, starting with the typed forms."""
        numbers = np.arange(len(self.forms))
        all_owners, all_forms = [numbers], [self.forms]
        for part in model.parts:
            vocabulary = part.segment.vocabulary
            low = vocabulary.keys.searchsorted(self.keys)
            lengths = vocabulary.keys.searchsorted(self.keys, "right") - low
            all_owners.append(numbers.repeat(lengths))
            all_forms.append(vocabulary.forms[spans(low, lengths)])
        owners, forms = np.concatenate(all_owners), np.concatenate(all_forms)
        distinct = first_of_each(forms + owners.astype(np.uint64))
        return owners[distinct], forms[distinct]
