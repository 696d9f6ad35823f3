"""How likely a reply is to be grammatical: mostly, from what stands around the two ends of each join."""

import numpy as np

from bot.ngram.index import grams, packing
from bot.ngram.index.arrays import MIXER, Array, between, previous, running_total
from bot.ngram.score import lexicon
from bot.ngram.score.scene import SCORE, Scene, Terms
from bot.ngram.search.candidates import Candidates
from bot.ngram.search.joins import Joins
from bot.text import words

_KIND_TRAITS = words.WORD | words.FUNCTION | words.STOP | words.CLAUSE | words.PART_OF_SPEECH
_DEEPEST = 6  # tokens into a clause, beyond which all are alike
_BRIEF = 2  # words; a longer statement is an answer of its own
_NEWS = 0.3  # the topicality of the words that a sentence adds, from which it tells something
_SUPPORT_STEPS = 8  # in `Segment.support`, for each doubling


class Grammar:
    """What can be told of the grammar at each cut, without parsing."""

    def __init__(self, scene: Scene) -> None:
        self._scene, tape, classes = scene, scene.tape, scene.classes
        traits, cuts = tape.traits, np.arange(len(tape.traits), dtype=np.int32)
        # The part of speech counts too: Japanese spells many different words alike.
        self.identities = tape.forms + (traits & words.PART_OF_SPEECH) * MIXER
        marks = np.bitwise_xor.accumulate(previous(traits >> words.PAIR_SHIFT))
        self.open_marks = marks ^ marks[tape.starts][tape.row_of]

        is_break = (
            (traits & (words.CLAUSE | words.STOP) != 0)
            | (classes & lexicon.INTERJECTION != 0)
            | (tape.forms == 0)
        )
        self._clause_starts = np.maximum.accumulate(previous(is_break) * cuts)
        self._kinds = (classes & lexicon.GRAMMAR) << 32 | traits & _KIND_TRAITS
        self._subjects, self._verbs, self._pending = (
            running_total(classes & bits != 0, np.int32)
            for bits in (lexicon.SUBJECT, lexicon.AUXILIARY, lexicon.ASKING | lexicon.SUBORDINATING)
        )
        self._contents = running_total(traits & (words.WORD | words.FUNCTION) == words.WORD, np.int32)
        has = scene.row_classes
        is_claim = has & (lexicon.SUBJECT | lexicon.FIRST_PERSON) != 0
        if scene.cue and scene.cue.asks and scene.cue.script:  # these languages leave the subject out
            is_claim |= ~scene.is_neutral
        is_claim &= ~scene.row_asks
        brings_news = tape.row_sums(scene.topicality * ~scene.is_in_prompt) > _NEWS if scene.cue else False
        is_answer = (is_claim & (scene.row_sizes > _BRIEF)) | (brings_news & ~scene.row_asks)
        self._is_answer = is_answer & bool(scene.cue and scene.cue.asks)
        affirms = (has & lexicon.ASSENT != 0) | is_claim
        self._polarity = np.where(has & (lexicon.NEGATION | lexicon.DENIAL), -1, affirms)
        last = traits[tape.ends - 1]
        self.is_unfinished = tape.settings.is_cut_at_end | (last & words.UNFINISHED != 0)
        self.is_headless = tape.settings.is_cut_at_start | (traits[tape.starts] & words.DEPENDENT != 0)

    def cuts_between_words(self) -> Array:
        """Which cuts have a token before them, and do not fall inside a path, a formula or the like."""
        tape = self._scene.tape
        is_unspaced = tape.traits & words.UNSPACED != 0
        apart = packing.is_spaced(tape.tokens) | (tape.forms == 0) | is_unspaced | previous(is_unspaced)
        apart[:-1] |= (tape.traits[:-1] & words.DEPENDENT != 0) & apart[1:]
        between: Array = apart & previous(tape.forms != 0)
        return between

    def summed(self) -> Terms:
        return {"muted": self._scene.is_muted}

    def averaged(self) -> Terms:
        return {"usual_wording": self._scene.tape.support / SCORE(_SUPPORT_STEPS)}

    def openings(self) -> Terms:
        return {"headless": self.is_headless, "opens_a_message": self._scene.row_opens.clip(max=0)}

    def endings(self) -> Terms:
        return {
            "unfinished": self.is_unfinished,
            "unpaired_mark": self.open_marks[self._scene.tape.ends] != 0,
        }

    def crossings(self, joins: Joins) -> Terms:
        """For joins within a sentence."""
        scene, traits, kinds = self._scene, self._scene.tape.traits, self._kinds
        exits, entries, overlaps = joins
        both = np.array([exits, entries])
        shared, clause_starts, rows = traits[exits - 1], self._clause_starts[both], scene.tape.row_of[both]
        depths = both - clause_starts
        # Where the shared tokens reach back to the start of both clauses, each can take the other's place.
        is_loose = (depths > overlaps).any(axis=0) | (shared & words.UNSPACED != 0)
        depths = np.minimum(depths, _DEEPEST)

        def differ(values: Array) -> Array:
            different: Array = (values[0] != values[1]) & is_loose
            return different

        is_nominal = traits[[exits - 1, exits - overlaps - 1, entries]] & words.NOMINAL != 0
        # In Japanese and Korean the verb comes last, and it must suit all that stands before the join.
        is_verb_last = scene.row_scripts[rows[0]] != lexicon.OTHER_SCRIPT
        ahead = scene.tape.ends[rows]
        remaining = between(scene.sizes_before, entries, ahead[1])
        return {
            "crossing": np.ones(len(exits)),
            "one_shared": overlaps == 1,
            "two_shared": overlaps == 2,
            "no_shared_content": (self._contents[exits] == self._contents[exits - overlaps]) & is_verb_last,
            "at_a_comma": (overlaps == 1) & (shared & words.WORD == 0),
            "shared_content": is_loose & (shared & (words.WORD | words.FUNCTION) == words.WORD),
            "after_conjunction": (depths[0] == 0) & (shared & words.WORD != 0),
            "other_depth": np.abs(depths[0] - depths[1]) / _DEEPEST,
            "other_kind_after": (kinds[exits] != kinds[entries]) & is_loose,
            "other_subjects": differ(self._subjects[both] > self._subjects[clause_starts]),
            "other_verbs": differ(self._verbs[both] > self._verbs[clause_starts]),
            "other_verbs_ahead": differ(self._verbs[ahead] > self._verbs[both]),
            "open_clause": np.not_equal(*(self._pending[both] > self._pending[scene.tape.starts[rows]])),
            "other_mood": np.not_equal(*scene.row_asks[rows]),
            "long_tail": is_loose * np.minimum(remaining, _DEEPEST) / _DEEPEST,
            "new_compound": is_nominal.all(axis=0),
        }

    def new_sentences(self, joins: Joins) -> Terms:
        """For joins that set two sentences side by side."""
        scene, tape = self._scene, self._scene.tape
        first, second = tape.row_of[joins.exits], tape.row_of[joins.entries]
        opening = scene.classes[joins.entries]
        is_aside = (opening & lexicon.ACKNOWLEDGING != 0) & (tape.word_counts[second] <= _BRIEF)
        # One word can be a whole sentence in Japanese and Korean, but in English it seldom is.
        is_stray_word = (tape.word_counts[second] == 1) & (scene.row_scripts[second] == lexicon.OTHER_SCRIPT)
        is_stray_word &= (opening & lexicon.INTERJECTION == 0) & ~scene.row_asks[second]
        return {
            "new_sentence": np.ones(len(first)),
            "unstopped": tape.traits[joins.exits - 1] & (words.STOP | words.EMOJI) == 0,
            "second_opening": scene.row_opens[second],
            "after_a_question": scene.row_asks[first],
            "long_first": scene.row_sizes[first] / _DEEPEST,
            "two_scripts": scene.row_scripts[first] != scene.row_scripts[second],
            "two_registers": scene.row_politeness[first] * scene.row_politeness[second] < 0,
            "contradiction": self._polarity[first] * self._polarity[second] < 0,
            "empty_second": scene.is_neutral[second],
            "two_topics": (scene.row_topics[first] > 0) & (scene.row_topics[second] > 0),
            "two_answers": self._is_answer[first] & self._is_answer[second],
            "padded_starter": scene.is_borrowed[first]
            & (scene.is_borrowed[second] | (scene.row_topics[second] == 0)),
            "trailing_word": is_aside | is_stray_word,
            "crumbs": (tape.word_counts[first] <= 1) & (tape.word_counts[second] <= 1),
        }


def finished(scene: Scene, candidates: Candidates) -> Terms:
    tape, count = scene.tape, len(candidates)
    owners, joins = candidates.joins
    is_short = joins.overlaps == 1
    exits, entries, _ = joins.take(is_short)
    seen = scene.portion.count(
        grams.pack(tape.forms[exits - 2], tape.forms[exits - 1], tape.forms[entries]), 3
    )
    tokens, keys = candidates.tokens, tape.keys[candidates.tokens]
    is_content = tape.traits[tokens] & (words.WORD | words.FUNCTION) == words.WORD
    return {
        "unseen_trigram": np.bincount(owners[is_short], seen == 0, count),
        "repeated_word": _repeats(keys[is_content], candidates.owners[is_content], count),
        "loop": _repeats(keys[:-1] * MIXER + keys[1:], candidates.owners[1:], count),
    }


def _repeats(hashes: Array, owners: Array, owner_count: int) -> Array:
    """How many of each owner's hashes repeat an earlier one."""
    order = (hashes + owners.astype(np.uint64)).argsort()
    hashes, owners = hashes[order], owners[order]
    return np.bincount(owners[1:], (hashes[1:] == hashes[:-1]) & (owners[1:] == owners[:-1]), owner_count)
