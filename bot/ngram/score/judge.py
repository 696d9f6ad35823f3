"""Weighs the terms of every concern: roughly for the search, and in full for its finalists."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bot.ngram.index.arrays import Array, between
from bot.ngram.score import fluency, manners, mood, novelty, relevance, shape
from bot.ngram.score.keywords import KeywordTerms, keyword_hits
from bot.ngram.score.scene import SCORE, Scene, Terms
from bot.ngram.score.topics import MAX_KEYWORDS
from bot.ngram.score.weights import Weights
from bot.ngram.search.candidates import Candidates
from bot.ngram.search.joins import NEW_SENTENCE, Joins
from bot.text import words

# The measures in `Judge.totals`. A token's terms are summed over a candidate, or averaged, or in between:
# divided by the square root of its length. Each kind is weighed beforehand, so it takes only one measure.
_SUMMED, _AVERAGED, _ROOTED, _TOKENS, _WORDS, _SIZE, _KEYWORDS = range(7)


class _Pool(NamedTuple):
    """Terms that count towards one measure. Those by row count for each token of the row."""

    measure: int
    terms: Terms
    is_by_row: bool = False


class Verdicts(NamedTuple):
    scores: Array  # by candidate
    terms_of: Callable[[int], dict[str, float]]  # the value of every term for one candidate


class Judge:
    def __init__(self, scene: Scene, weights: Weights, rng: np.random.Generator) -> None:
        tape, self.grammar = scene.tape, fluency.Grammar(scene)
        self._scene, self._weights, self._rng = scene, weights, rng
        self._pools = [
            _Pool(_SUMMED, self.grammar.summed() | mood.summed(scene)),
            _Pool(_AVERAGED, self.grammar.averaged()),
            _Pool(_AVERAGED, novelty.by_row(scene) | relevance.other_language(scene), is_by_row=True),
        ]
        self._openings, self._endings = self.grammar.openings(), self.grammar.endings()
        if scene.cue:
            answering = relevance.Relevance(scene, scene.cue)
            self._pools += [
                _Pool(_SUMMED, answering.summed()),
                _Pool(_SUMMED, answering.summed_by_row(), is_by_row=True),
                _Pool(_AVERAGED, answering.averaged()),
                _Pool(_AVERAGED, answering.averaged_by_row(), is_by_row=True),
                _Pool(_ROOTED, answering.rooted()),
            ]
            self._openings |= manners.openings(scene, scene.cue)
        self._keyword_terms = KeywordTerms(scene)
        self._keyword_scores = self.weigh(self._keyword_terms.by_case)

        self.totals = self._running_totals()
        self.sizes_before = scene.sizes_before
        self.opening_scores = self.weigh(self._openings) + self._chance(len(tape.starts))
        self.ending_scores = self.weigh(self._endings)

    def _running_totals(self) -> Array:
        scene, tape = self._scene, self._scene.tape
        totals = np.zeros((_KEYWORDS + MAX_KEYWORDS, len(tape.forms) + 1), SCORE)
        by_token = totals[:, 1:]
        for measure, terms, is_by_row in self._pools:
            by_token[measure] += self.weigh(terms)[tape.row_of] if is_by_row else self.weigh(terms)
        by_token[_TOKENS], by_token[_WORDS] = 1, tape.traits & words.WORD
        by_token[_SIZE], by_token[_KEYWORDS:] = np.diff(scene.sizes_before), keyword_hits(scene)
        totals.cumsum(axis=1, out=totals)
        return totals

    def weigh(self, terms: Terms) -> Array:
        weights = np.array([self._weights.get(name, 0.0) for name in terms], SCORE)
        scores: Array = weights @ np.array(list(terms.values()), SCORE)
        return scores

    def _chance(self, count: int) -> Array:
        return (self._weights["chance"] * self._rng.gumbel(size=count)).astype(SCORE)

    def _content_scores(self, sums: Array) -> Array:
        lengths = sums[_TOKENS]
        scores: Array = sums[_SUMMED] + sums[_AVERAGED] / lengths + sums[_ROOTED] / np.sqrt(lengths)
        return scores

    def _of_wholes(self, sums: Array, longest_runs: Array) -> Terms:
        return shape.of_length(sums[_WORDS], self._scene.best_words) | novelty.of_runs(
            longest_runs, sums[_SIZE]
        )

    def estimate(self, sums: Array, longest_runs: Array) -> Array:
        """All that sums over a candidate's tokens can tell."""
        keywords = self._keyword_scores[self._keyword_terms.cases(sums[_KEYWORDS:])]
        scores: Array = (
            self._content_scores(sums) + keywords + self.weigh(self._of_wholes(sums, longest_runs))
        )
        return scores

    def row_merits(self) -> Array:
        """What each row is worth as material, whatever its length and keywords."""
        tape = self._scene.tape
        content = self._content_scores(between(self.totals, tape.starts, tape.ends))
        merits: Array = content + self.opening_scores + self.ending_scores
        return merits

    def keywords_between(self, starts: Array, ends: Array) -> Array:
        """[keyword, stretch] whether it is held: as typed, if any sentence on the tape has it so."""
        hits = between(self.totals[_KEYWORDS:], starts, ends)
        return self._keyword_terms.are_held(hits)[: len(self._scene.keywords)]

    def join_scores(self, joins: Joins) -> Array:
        scores = self._chance(len(joins.exits))
        for which, terms in self._of_joins(joins):
            scores[which] += self.weigh(terms)
        return scores

    def _of_joins(self, joins: Joins) -> Iterator[tuple[Array, Terms]]:
        is_new = joins.overlaps == NEW_SENTENCE
        kinds = (is_new, self.grammar.new_sentences), (~is_new, self.grammar.crossings)
        return ((which, terms_of(joins.take(which))) for which, terms_of in kinds if which.any())

    def verdicts(self, candidates: Candidates) -> Verdicts:
        sums = between(self.totals, candidates.starts, candidates.ends).sum(axis=-1)
        terms = self._of_finalists(candidates, sums)

        def terms_of(number: int) -> dict[str, float]:
            return self._pooled(candidates.tokens_of(number)) | {
                name: float(values[number]) for name, values in terms.items()
            }

        return Verdicts(self._content_scores(sums) + self.weigh(terms), terms_of)

    def _pooled(self, tokens: Array) -> dict[str, float]:
        """Each term that `_content_scores` takes in, for one candidate."""
        rows = self._scene.tape.row_of[tokens]
        pooled: dict[str, float] = {}
        divisors = {_SUMMED: 1, _AVERAGED: len(tokens), _ROOTED: len(tokens) ** 0.5}
        for measure, terms, is_by_row in self._pools:
            values = np.array([each[rows if is_by_row else tokens] for each in terms.values()], SCORE)
            pooled |= dict(zip(terms, (values.sum(axis=1) / divisors[measure]).tolist(), strict=True))
        return pooled

    def _of_finalists(self, candidates: Candidates, sums: Array) -> Terms:
        """All the other terms, for each candidate."""
        scene, tape = self._scene, self._scene.tape
        terms: Terms = {"chance": self._rng.gumbel(size=len(candidates))}
        first_rows, last_rows = tape.row_of[candidates.starts[:, 0]], tape.row_of[candidates.last_ends]
        terms |= {name: by_row[first_rows] for name, by_row in self._openings.items()}
        terms |= {name: by_row[last_rows] for name, by_row in self._endings.items()}
        owners, joins = candidates.joins
        for which, by_join in self._of_joins(joins):
            is_owner = owners[which, None] == np.arange(len(candidates))
            terms.update(zip(by_join, np.array(list(by_join.values()), SCORE) @ is_owner, strict=True))
        cases = self._keyword_terms.cases(sums[_KEYWORDS:])
        terms |= {name: by_case[cases] for name, by_case in self._keyword_terms.by_case.items()}
        runs = between(
            self.sizes_before, candidates.starts - np.maximum(candidates.overlaps, 0), candidates.ends
        )
        terms |= self._of_wholes(sums, runs.max(axis=1))
        return terms | fluency.finished(scene, candidates) | novelty.finished(scene, candidates)
