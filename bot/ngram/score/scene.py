"""All that the scoring terms may look at, for one attempt at a reply."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from bot.ngram.index.arrays import Array, contains, running_total
from bot.ngram.index.model import Model
from bot.ngram.index.segment import Segment
from bot.ngram.score import associations, lexicon
from bot.ngram.score.cue import Cue
from bot.ngram.score.topics import Keyword, rarity_on, topicality_of
from bot.ngram.search.prompt import Prompt
from bot.ngram.search.similar import Answers
from bot.ngram.search.tape import Tape
from bot.text import words

SCORE = np.float32  # these arrays are most of the memory that a reply takes
Terms = dict[str, Array]  # by name, one value for each token, row, join or candidate
# Which of a segment's messages, by number, are known to be on Discord still.
IsCompared = Callable[[Segment, Array], Array]
JAPANESE_WORD = 5 / 8  # of a word's *size*, since MeCab's tokens are shorter than words


def sizes_of(traits: Array) -> Array:
    sizes: Array = (traits & words.WORD) * np.where(traits & words.UNSPACED, JAPANESE_WORD, 1.0)
    return sizes.astype(SCORE)


class Scene(Struct, frozen=True, dict=True):
    tape: Tape
    model: Model
    portion: Model  # the parts of `model` that are enough for its statistics
    members: Model  # the parts of `portion` that are not starter text
    prompt: Prompt
    keywords: Sequence[Keyword]
    cue: Cue | None  # None unless the prompt is to be answered
    answers: Answers | None
    blocked_keys: Array
    recent: Array  # the sorted fingerprints of the last replies
    best_words: tuple[float, float]  # the range of lengths that costs nothing
    is_compared: IsCompared | None = None

    @cached_property
    def classes(self) -> Array:
        return lexicon.classes_of(self.tape)

    @cached_property
    def rarity(self) -> Array:
        return rarity_on(self.portion, self.tape)

    @cached_property
    def topicality(self) -> Array:
        return topicality_of(self.rarity, self.tape.traits, self.classes)

    @cached_property
    def is_in_prompt(self) -> Array:
        return contains(np.sort(self.prompt.keys), self.tape.keys)

    @cached_property
    def is_muted(self) -> Array:
        """Which tokens are never said: links and secrets, blocked words, and mentions that the prompt lacks."""
        traits = self.tape.traits
        muted: Array = (traits & words.MUTE != 0) | ((traits & words.MENTION != 0) & ~self.is_in_prompt)
        return muted | contains(self.blocked_keys, self.tape.keys)

    @cached_property
    def sizes_before(self) -> Array:
        return running_total(sizes_of(self.tape.traits), SCORE)

    @cached_property
    def row_sizes(self) -> Array:
        sizes: Array = self.sizes_before[self.tape.ends] - self.sizes_before[self.tape.starts]
        return sizes

    @cached_property
    def is_whole_message(self) -> Array:
        whole: Array = self.tape.lengths == self.tape.settings.message_lengths
        return whole

    @cached_property
    def is_borrowed(self) -> Array:
        """Which rows are starter text."""
        own = {part.segment for part in self.members.parts}
        return np.concatenate([np.full(len(some.starts), some.segment not in own) for some in self.tape.rows])

    @cached_property
    def row_asks(self) -> Array:
        asks: Array = self.tape.row_sums(self.tape.traits & words.QUESTION) > 0
        return asks

    @cached_property
    def row_classes(self) -> Array:
        """All the classes that each row's words have."""
        classes: Array = np.bitwise_or.reduceat(self.classes, self.tape.starts)
        return classes

    @cached_property
    def row_politeness(self) -> Array:
        return lexicon.politeness_of(self.tape)

    @cached_property
    def row_scripts(self) -> Array:
        return lexicon.scripts_by_row(self.tape)

    @cached_property
    def is_neutral(self) -> Array:
        """Which rows only show that the prompt was heard."""
        says_more = (self.classes & lexicon.NEUTRAL == 0) & (self.tape.traits & words.WORD != 0)
        neutral: Array = self.tape.row_sums(says_more) == 0
        return neutral

    @cached_property
    def row_topics(self) -> Array:
        """The topicality of the best word that each row shares with the prompt."""
        topics: Array = np.maximum.reduceat(self.topicality * self.is_in_prompt, self.tape.starts)
        return topics

    @cached_property
    def table(self) -> associations.Table:
        if self.cue:
            return self.cue.table
        return associations.table_for(lexicon.LANGUAGES[lexicon.script_of(self.tape) or 0])

    @cached_property
    def pairs(self) -> Array:
        return associations.pairs_of(self.tape.forms, self.tape.traits)

    @cached_property
    def row_opens(self) -> Array:
        """How much likelier each row is to open a message than to follow another sentence, as log odds."""
        starts = self.tape.starts
        rows = self.table.rows_of(self.pairs[np.array([starts, starts + 1])])
        odds: Array = self.table.openings[rows].sum(axis=0) * associations.STEP
        return odds
