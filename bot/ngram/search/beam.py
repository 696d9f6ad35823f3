"""Grows many candidates at once. Each follows a sentence from its start, then takes a join into another."""

from typing import Protocol

import numpy as np

from bot.ngram.index.arrays import Array, between, first_of_each, largest, running_total, spans
from bot.ngram.search.candidates import Candidates
from bot.ngram.search.joins import Joins
from bot.ngram.search.tape import Tape


class Estimator(Protocol):
    """Scores a candidate from sums over its tokens, so that any piece costs one subtraction."""

    totals: Array  # [measure, cut] running totals
    sizes_before: Array  # the running total by which a run from one sentence is measured
    opening_scores: Array  # by row
    ending_scores: Array

    def estimate(self, sums: Array, longest_runs: Array) -> Array: ...


def search(
    tape: Tape,
    estimator: Estimator,
    rows: Array,
    joins: Joins,
    join_scores: Array,
    most_joins: int,
    width: int,
) -> Candidates:
    """The best `width` candidates that start in `rows` with no join, with one, and so on.

    `joins` must be sorted by exit.
    """
    totals, sizes, row_ends = estimator.totals, estimator.sizes_before, tape.ends[tape.row_of]
    letters = running_total(tape.letters, np.int64)  # their sum tells candidates with the same words

    starts, ends = tape.starts[rows], tape.ends[rows]
    paths = Candidates.of_one_piece(starts, ends, most_joins + 1)
    scores = estimator.opening_scores[rows]
    alone = estimator.estimate(between(totals, starts, ends), between(sizes, starts, ends))
    found = [paths.take(largest(alone + scores + estimator.ending_scores[rows], width))]
    # Sums over the earlier pieces, less the running totals where the current piece starts.
    sums, letter_sums, run_starts = -totals.take(starts, axis=1), -letters[starts], starts
    longest = np.zeros(len(rows), sizes.dtype)

    for piece in range(1, most_joins + 1):
        starts = paths.starts[:, piece - 1]
        first = joins.exits.searchsorted(starts, "right")
        choices = joins.exits.searchsorted(row_ends[starts], "right") - first
        taken = spans(first, choices)
        exits, entries, overlaps = joins.take(taken)
        ends = row_ends[entries]
        runs = np.maximum(longest.repeat(choices), sizes[exits] - sizes[run_starts].repeat(choices))
        so_far = scores.repeat(choices) + join_scores[taken]
        # Each is judged as if it took no further join.
        whole_sums = between(totals, entries, ends)
        whole_sums += totals.take(exits, axis=1)
        whole_sums += sums.repeat(choices, axis=1)
        estimates = estimator.estimate(whole_sums, np.maximum(runs, between(sizes, entries - overlaps, ends)))
        best = largest(estimates + so_far + estimator.ending_scores[tape.row_of[entries]], 2 * width)

        parents = choices.cumsum().searchsorted(best, "right")
        letter_sums = letter_sums[parents] + letters[exits[best]] - letters[entries[best]]
        distinct = first_of_each(letter_sums + letters[ends[best]])[:width]
        best, paths, letter_sums = best[distinct], paths.take(parents[distinct]), letter_sums[distinct]
        paths.ends[:, piece - 1], paths.overlaps[:, piece] = exits[best], overlaps[best]
        paths.starts[:, piece], paths.ends[:, piece] = entries[best], ends[best]
        found.append(paths)
        sums = whole_sums.take(best, axis=1) - totals.take(ends[best], axis=1)
        scores, run_starts, longest = so_far[best], entries[best] - overlaps[best], runs[best]
    return Candidates.together(found)
