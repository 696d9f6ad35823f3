"""Whether a reply is new, and whether its sources are ones to lean on."""

import numpy as np

from bot.ngram.index.arrays import Array, contains, hash_string
from bot.ngram.index.lines import Fingerprinter
from bot.ngram.score.scene import Scene, Terms
from bot.ngram.search.candidates import Candidates

# The limits on quoting, as sizes. `reply/quoting.py` enforces them; the terms here only steer clear of them.
LONGEST_WHOLE_MESSAGE = 6.25  # 6 words, or 10 Japanese tokens
LONGEST_RUN = 10  # or 16 Japanese tokens
STOCK_WORDS = 6
STOCK_OCCASIONS = 3
PARROTED_WORDS = 4
STARTER_ASKER = "asker"  # the author of the starter text's cues, which are there to be matched and not said
_LONG_MESSAGE = 80  # tokens
_FAMILIAR = 30  # times said, beyond which all sentences are alike
_SHORTEST_QUOTATION = 3  # words; fewer are nobody's own


def by_row(scene: Scene) -> Terms:
    tape = scene.tape
    repeats = scene.portion.count_lines(tape.fingerprints, "sentence_lines")
    terms = {
        "familiar": np.log(repeats.clip(1, _FAMILIAR)) * (tape.word_counts <= STOCK_WORDS),
        "pasted": np.log(repeats.clip(1, _FAMILIAR)) * (scene.row_sizes > LONGEST_WHOLE_MESSAGE),
        "rambling": np.log(tape.settings.message_lengths / _LONG_MESSAGE).clip(0),
        "borrowed": scene.is_borrowed,
        "mid_message": tape.settings.tokens_before > 0,
    }
    if scene.is_borrowed.any():
        authors = [
            segment.origins.author_hashes(numbers)
            for segment, numbers in tape.by_segment(tape.settings.messages)
        ]
        terms["starter_cue"] = scene.is_borrowed & (np.concatenate(authors) == hash_string(STARTER_ASKER))
    if scene.is_compared:
        compared = [scene.is_compared(*some) for some in tape.by_segment(tape.settings.messages)]
        terms["uncompared"] = ~np.concatenate(compared)
    return terms


def of_runs(longest_runs: Array, sizes: Array) -> Terms:
    """From the size of the longest stretch that comes from one sentence, and that of the whole."""
    return {
        "long_run": np.maximum(longest_runs - LONGEST_RUN, 0),
        "unmixed": (longest_runs >= sizes) & (sizes > _SHORTEST_QUOTATION),
        "one_source": np.maximum(longest_runs / np.maximum(sizes, 1) - 0.5, 0) * 2,
    }


def finished(scene: Scene, candidates: Candidates) -> Terms:
    tape, bounds = scene.tape, candidates.bounds
    fingerprinter = Fingerprinter(tape.letters[candidates.tokens], tape.traits[candidates.tokens])
    fingerprints = fingerprinter.of_tokens(bounds[:-1], bounds[1:])
    firsts, ends = fingerprinter.words_before[bounds[:-1]], fingerprinter.words_before[bounds[1:]]
    said = scene.members.count_lines(fingerprints, "message_lines")
    is_stock = (said >= STOCK_OCCASIONS) & (ends - firsts <= STOCK_WORDS)

    recent_uses = scene.recent.searchsorted(fingerprints, "right") - scene.recent.searchsorted(fingerprints)

    prompt = scene.prompt.fingerprinter
    parroted = contains(
        np.sort(prompt.of_runs(PARROTED_WORDS)), fingerprinter.of_runs(PARROTED_WORDS)
    ).nonzero()[0]
    owners = ends.searchsorted(parroted, "right")
    is_parrot = np.bincount(owners, parroted + PARROTED_WORDS <= ends[owners], len(candidates)) > 0
    return {
        "stock": is_stock,
        "learned": (said > 0) & ~is_stock,
        "recent": 2 * recent_uses / (recent_uses + 1),  # 1 for one use, and towards 2 for many
        "parroting": is_parrot,
        "only_the_prompt": fingerprints == prompt.of_all(),
    }
