"""What scoring makes of the message that is being answered."""

from collections.abc import Sequence

import numpy as np

from bot.ngram.index import grams
from bot.ngram.index.arrays import Array, first_of_each, previous
from bot.ngram.index.model import Model
from bot.ngram.score import associations, lexicon
from bot.ngram.score.likeness import cosines, syllable_features, token_features
from bot.ngram.score.topics import Keyword, rarity_of, rarity_on, topicality_of
from bot.ngram.search.prompt import Prompt
from bot.ngram.search.similar import CUE_TOKENS, Query
from bot.ngram.search.tape import Tape
from bot.text import words

_CONTEXT_MESSAGES = 3
_CONTEXT_CHARACTERS = 300
_OTHER_POLITENESS = 0.6
_PAIR_WORTH = 0.8  # of two tokens in a row, against the mean of each alone
_RARITY_FLOOR = 1.5  # taken from every rarity, so that the commonest tokens count for almost nothing


class Cue:
    """The end of a prompt, the messages before it, and how alike other messages are."""

    def __init__(self, prompt: Prompt, context: Sequence[str], model: Model) -> None:
        self.text = text = prompt.last(CUE_TOKENS)
        self.classes = lexicon.classes_of(text)
        self.emphasis = associations.emphasis_of(text.traits)
        self.rarity = rarity_of(model, text.keys)
        self.topicality = topicality_of(self.rarity, text.traits, self.classes)
        self.pairs = associations.pairs_of(text.forms, text.traits)
        # The classes of the words in the sentences that matter most, and of their first word.
        main = self.classes[(self.emphasis == 1) & (text.traits & words.WORD != 0)]
        opening = main[main & (lexicon.INTERJECTION | lexicon.COORDINATING) == 0][:1].sum()
        self.main_classes = int(np.bitwise_or.reduce(main))
        is_inverted = opening & (lexicon.AUXILIARY | lexicon.SUBJECT | lexicon.NEGATION) == lexicon.AUXILIARY
        self.asks = bool(
            (text.traits & words.QUESTION).any()
            or is_inverted
            or opening & lexicon.ASKING
            or main[-1:].sum() & lexicon.WONDERING
        )
        self.asks_openly = self.asks and bool(self.main_classes & lexicon.ASKING)  # not for a yes or no
        earlier = [Prompt.of(message[-_CONTEXT_CHARACTERS:]).keys for message in context[-_CONTEXT_MESSAGES:]]
        self.context_keys = np.sort(np.concatenate([text.keys[:0], *earlier]))

        last_words = [text.labels[index] for index in lexicon.is_telling(text).nonzero()[0][-1:]]
        self._politeness = 1 if "".join(last_words).endswith(lexicon.POLITE_ENDINGS) else -1
        self.seeks_agreement = bool(main[-1:].sum() & lexicon.SEEKING_AGREEMENT)
        self.script = lexicon.script_of(text)
        self.language = lexicon.LANGUAGES[self.script or 0]
        self.table = associations.table_for(self.language)
        self.vector = self.table.vector_of(
            associations.features_of(text.forms, text.keys, text.traits), self.emphasis
        )
        self._worths = _worths(self.rarity) * self.emphasis

    def query(self, keywords: Sequence[Keyword]) -> Query:
        """Each token, each pair and triple of them, and the other inflections of the keywords."""
        forms = np.append(self.text.forms, np.uint64(0))
        second = associations.forms_before(forms, np.append(self.text.traits, np.uint32(0)))
        second[-1] = forms[-2]
        first = previous(second)
        alone, paired = self._worths**2
        paired = np.append(paired, paired[-1])
        has_three = second != 0
        inflections = [word.known_forms[word.known_forms != word.form] for word in keywords]
        others = np.concatenate([forms[:0], *inflections])
        contexts = [grams.pack(np.append(forms[:-1], others)), grams.pack(second, forms)]
        contexts.append(grams.pack(first, second, forms)[has_three])
        orders = np.arange(1, 4).repeat([len(some) for some in contexts])
        worths = np.concatenate([alone, np.full(len(others), alone.max()), paired, paired[has_three]])
        distinct = first_of_each(np.concatenate(contexts) + orders.astype(np.uint64))
        return Query(np.concatenate(contexts)[distinct], orders[distinct], worths[distinct])

    def likeness_of(self, model: Model, tape: Tape) -> Array:
        """The cosine between the prompt and each row, over features that are weighted by rarity."""
        worths = _worths(rarity_on(model, tape)) * (tape.forms != 0)
        features_of = syllable_features if self.script == lexicon.KOREAN else token_features
        likeness = cosines(features_of(self.text, self._worths), features_of(tape, worths), tape)
        if self.script == lexicon.KOREAN:  # who is spoken to politely is answered differently
            likeness *= np.where(lexicon.politeness_of(tape) == self._politeness, 1, _OTHER_POLITENESS)
        return likeness


def _worths(rarity: Array) -> Array:
    """Of each token alone, and with the one before it, as two rows."""
    alone = np.maximum(rarity - _RARITY_FLOOR, 0.5)
    return np.array([alone, _PAIR_WORTH * (alone + previous(alone)) / 2])
