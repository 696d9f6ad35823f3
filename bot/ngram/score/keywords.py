"""Whether a reply holds the prompt's keywords."""

import numpy as np

from bot.ngram.index.arrays import Array, contains
from bot.ngram.score.scene import SCORE, Scene, Terms
from bot.ngram.score.topics import MAX_KEYWORDS

_INFLECTED = 1 / 256  # what another form of a keyword adds to its sum; the typed form adds 1
_ANY_FORM, _TYPED_FORM = _INFLECTED / 2, 1 - _INFLECTED / 2  # a sum above these holds the keyword
_CASE_STEPS = 3 ** np.arange(MAX_KEYWORDS, dtype=np.int8)[::-1, None]


def keyword_hits(scene: Scene) -> Array:
    """[keyword, token], to be summed over a candidate for `KeywordTerms`."""
    hits = np.zeros((MAX_KEYWORDS, len(scene.tape.forms)), SCORE)
    for number, word in enumerate(scene.keywords):
        hits[number] = np.where(scene.tape.forms == word.form, 1, _INFLECTED * (scene.tape.keys == word.key))
    return hits


class KeywordTerms:
    def __init__(self, scene: Scene) -> None:
        self._least_hits = np.full((MAX_KEYWORDS, 1), _ANY_FORM, SCORE)
        for number, word in enumerate(scene.keywords):
            if word.form in scene.tape.forms:
                self._least_hits[number] = _TYPED_FORM
        # Each keyword is absent, inflected or as typed, so there are few cases, and each is worked out once.
        states = np.indices([3] * MAX_KEYWORDS).reshape(MAX_KEYWORDS, -1)[: len(scene.keywords)].T
        held, typed = states > 0, states > 1
        topicality = np.array([word.topicality for word in scene.keywords])
        is_content = np.array([word.is_content for word in scene.keywords], bool)
        self.by_case: Terms = {
            "topic": (held * topicality).max(axis=1, initial=0),
            "keyword": held.sum(axis=1) > 0,
            "rarest_keyword": held[:, :1].sum(axis=1),
            "second_keyword": held.sum(axis=1) > 1,
            "as_typed": typed.sum(axis=1).clip(max=2),
            "content_word": (typed & is_content).any(axis=1),
        }
        if cue := scene.cue:
            keys = np.array([word.key for word in scene.keywords], np.uint64)
            is_main = contains(np.sort(cue.text.keys[cue.emphasis == 1]), keys)
            uptakes = np.exp(cue.table.uptake_of(keys))
            self.by_case |= {
                "main_topic": (held * topicality * is_main).max(axis=1, initial=0),
                "inviting_topic": (held * topicality * uptakes).max(axis=1, initial=0),
                "inflected_topic": ((held & ~typed) * topicality).sum(axis=1),
            }

    def are_held(self, hits: Array) -> Array:
        """From sums of `keyword_hits`, as [keyword, stretch]."""
        held: Array = hits > self._least_hits
        return held

    @staticmethod
    def cases(hits: Array) -> Array:
        """From sums of `keyword_hits`, as [keyword, candidate]."""
        cases: Array = (np.add(hits > _ANY_FORM, hits > _TYPED_FORM, dtype=np.int8) * _CASE_STEPS).sum(axis=0)
        return cases
