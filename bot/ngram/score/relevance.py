"""Whether a reply is about its prompt, and like the answers that similar messages got."""

import numpy as np

from bot.ngram.index.arrays import Array, contains, distinct_and_inverse, first_of_each, following, previous
from bot.ngram.score import lexicon, manners
from bot.ngram.score.cue import Cue
from bot.ngram.score.scene import SCORE, Scene, Terms
from bot.ngram.search.similar import Answers
from bot.text import words

_USUAL_ANSWER_TOKENS = 10
_CHANCE_SHARE = 0.03  # of the answers; so few may share a word by accident
_FAMILIAR = 30  # times said, beyond which all comments are alike
_COMPOUND = 0.3
_NAME_RARITY = 11.0  # a word this rare is mostly a name, or belongs to one conversation


class Relevance:
    """The terms that need a message to answer."""

    def __init__(self, scene: Scene, cue: Cue) -> None:
        tape = scene.tape
        self._scene, self._cue = scene, cue
        self._association = _association(scene, cue)
        self._likeness, self._agreement = np.zeros(len(tape.starts)), np.zeros(len(tape.forms), SCORE)
        if scene.answers:
            self._likeness = np.append(scene.answers.likeness, 0)[tape.cues]
            self._agreement = _agreement(scene, scene.answers, self._likeness)
        self._is_echo = contains(np.sort(cue.pairs), scene.pairs)

    def summed(self) -> Terms:
        scene, tape = self._scene, self._scene.tape
        is_new = ~scene.is_in_prompt
        in_context = contains(self._cue.context_keys, tape.keys) & is_new
        stray = (is_new & ~in_context) * np.exp(-self._agreement)
        return self._phrases() | {
            "stray_topic": scene.topicality * stray,
            "stray_word": (tape.traits & words.WORD != 0) * stray * scene.rarity / _NAME_RARITY,
            "context_word": scene.topicality * in_context,
            "third_person": (scene.classes & lexicon.THIRD_PERSON != 0) & is_new,
        }

    def summed_by_row(self) -> Terms:
        """Each token gets an equal share of its row's value."""
        scene, cue, tape = self._scene, self._cue, self._scene.tape
        terms = manners.by_row(scene, cue, self._likeness) | {
            "close_match": self._likeness**2
            * (tape.settings.tokens_before == 0)
            * min(1, cue.topicality.sum()),
            "stock_comment": _stock_comment(scene),
            "misfit": np.logaddexp(0, -tape.row_sums(self._association) / np.sqrt(tape.lengths)),
        }
        return dict(
            zip(terms, np.array(list(terms.values()), SCORE) / tape.lengths.astype(SCORE), strict=True)
        )

    def _phrases(self) -> Terms:
        """A word out of "northern lights" means something else."""
        scene, cue = self._scene, self._cue
        compounds = _compounds(scene.topicality)
        is_shared = (compounds > 0) & self._is_echo
        ends = _compounds(cue.topicality) > _COMPOUND
        is_part = contains(np.sort(cue.text.keys[ends | following(ends)]), scene.tape.keys)
        return {
            "prompt_phrase": compounds * is_shared,
            "broken_phrase": is_part & ~is_shared & ~following(is_shared),
        }

    def averaged(self) -> Terms:
        return {"same_wording": self._is_echo}

    def averaged_by_row(self) -> Terms:
        return {"likeness": self._likeness * (self._scene.tape.settings.tokens_before == 0)}

    def rooted(self) -> Terms:
        return {"association": self._association, "agreement": self._agreement}


def _association(scene: Scene, cue: Cue) -> Array:
    """How well each token answers the prompt, going by the table of which words answer which."""
    distinct = scene.tape.distinct_keys, distinct_and_inverse(scene.pairs)
    alone, paired = (cue.table.gains(hashes, cue.vector)[inverse] for hashes, inverse in distinct)
    association: Array = (alone + paired) * (scene.tape.forms != 0)
    return association


def _stock_comment(scene: Scene) -> Array:
    """For each row that names a topic of the prompt and then only says what is often said alone: 餃子、いいですね."""
    tape = scene.tape
    if not scene.row_scripts.any():  # English does not put the topic first
        return np.zeros(len(tape.starts))
    is_topic = scene.is_in_prompt & (scene.topicality > 0)
    is_comment = ~(is_topic | (tape.traits & (words.WORD | words.DEPENDENT) != words.WORD)) | (
        tape.forms == 0
    )
    cuts = is_comment.nonzero()[0]
    comments = cuts[cuts.searchsorted(tape.starts)]
    repeats = scene.portion.count_lines(tape.fingerprinter.of_tokens(comments, tape.ends), "sentence_lines")
    familiarity: Array = np.log1p(repeats.clip(max=_FAMILIAR)) / np.log1p(_FAMILIAR)
    return np.where(is_topic[tape.starts] & (comments < tape.ends), familiarity, 0)


def _compounds(topicality: Array) -> Array:
    """How surely each token ends a phrase of two content words."""
    compounds: Array = np.minimum(topicality, previous(topicality))
    return compounds


def _agreement(scene: Scene, answers: Answers, likeness: Array) -> Array:
    """For each token, how much likelier its key is in the *other* answers to similar messages, as a log."""
    tape = scene.tape
    keys, inverse = tape.distinct_keys
    votes, cues = (likeness**2)[tape.row_of], tape.cues[tape.row_of]
    voters = votes.nonzero()[0]
    voters = voters[first_of_each(inverse[voters] * len(answers.likeness) + cues[voters])]
    others = np.bincount(inverse[voters], votes[voters], len(keys))[inverse] - votes
    shares = others / (votes[tape.starts[first_of_each(tape.cues)]].sum() + 1e-9)
    expected = _USUAL_ANSWER_TOKENS * np.exp(-scene.rarity)
    lift: Array = np.log((shares.clip(0) + _CHANCE_SHARE) / (expected + _CHANCE_SHARE)).clip(0)
    return np.where(tape.traits & words.MATCHABLE, lift, 0).astype(SCORE)


def other_language(scene: Scene) -> Terms:
    """By row. A prompt in Latin letters says little, unless it is a sentence: it may be a name."""
    script = lexicon.script_of(scene.prompt)
    if script is None or (script == lexicon.OTHER_SCRIPT and not scene.cue):
        return {}
    return {
        "other_language": (scene.row_scripts != script)
        & (scene.tape.row_sums(lexicon.is_telling(scene.tape)) > 0)
    }
