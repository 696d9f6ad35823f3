"""Whether a reply is as long as was asked for, or as the channel's own messages."""

from math import log

import numpy as np

from bot.ngram.index.arrays import Array
from bot.ngram.score.scene import Terms

STARTER_ANSWER_WORDS = 3
_BEST_WORDS = {"short": (3, 5), "medium": (8, 13), "long": (22, 36)}
_LONGEST_USEFUL_SENTENCE = 11  # words; a longer one needs two joins to be no quotation
_AROUND_THE_USUAL = 0.85, 1.4
_AFTER_A_REACTION = 0.75
_MEDIUM_OVER_THE_USUAL = 1.4


def best_words(length: str, usual_words: float) -> tuple[float, float]:
    """The range that `/babble` aims for. Where messages are very short, padding a reply would make it a run-on."""
    low, high = _BEST_WORDS[length]
    return low if length == "long" else min(low, usual_words * _MEDIUM_OVER_THE_USUAL), high


def conversational_words(usual_words: float) -> tuple[float, float]:
    """The range that conversation aims for."""
    low, high = (min(max(usual_words, 1), _BEST_WORDS["medium"][1]) * share for share in _AROUND_THE_USUAL)
    return low, high


def useful_sentence(best: tuple[float, float], *, is_answer: bool) -> float:
    """The tokens in a sentence that is worth gathering. An answer often opens with a reaction of its own."""
    return min(best[0] * (_AFTER_A_REACTION if is_answer else 1), _LONGEST_USEFUL_SENTENCE) + 1


def of_length(word_counts: Array, best: tuple[float, float]) -> Terms:
    low, high = best
    logs = np.log(word_counts + 1)
    return {"too_short": np.maximum(log(low + 1) - logs, 0), "too_long": np.maximum(logs - log(high + 1), 0)}
