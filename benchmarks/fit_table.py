"""Fits a language's table of which words answer which: `python -m benchmarks.fit_table CORPUS LANGUAGE`.

It reads only the training part of the corpus, and needs PyTorch.
"""

from pathlib import Path

import click
import numpy as np
import torch
from torch.nn import functional

from benchmarks.corpus import exchanges_in, is_questions_and_answers, read_rows, split
from bot.message import Message, batched
from bot.ngram.index import packing
from bot.ngram.index.arrays import look_up, running_total, spans
from bot.ngram.index.builder import build_segments
from bot.ngram.score.associations import STEP, TABLES, Table, emphasis_of, features_of

_DIMENSIONS = 48
_MOST_FEATURES = 20_000
_FEWEST_USES = 4
_MOST_TOKENS = 40
_BATCH = 512
_DROPOUT = 0.4
_UPTAKE_PRIOR = 20  # uses' worth of belief that a word is taken up like any rare one
_OPENING_PRIOR = 10  # sentences' worth of belief that a feature says nothing of where its sentence stands


class Bags:
    """Stretches of text, each as its features and their weights."""

    def __init__(self, features, starts, ends, emphasis=None, known=None) -> None:
        lengths = ends - starts
        self.bounds = running_total(2 * lengths)
        found = features[:, spans(starts, lengths)].T.ravel()
        if known is None:
            distinct, counts = np.unique(found, return_counts=True)
            top = (-counts).argsort(kind="stable")[:_MOST_FEATURES]
            known = np.sort(distinct[top[counts[top] >= _FEWEST_USES]])
        self.known, self.rows = known, look_up(known, found)
        weights = np.ones(lengths.sum()) if emphasis is None else emphasis
        sizes = np.sqrt(np.add.reduceat(weights**2, running_total(lengths)[:-1]).clip(1))
        self.weights = ((weights / sizes.repeat(lengths)).repeat(2) * (self.rows < len(known))).astype(
            np.float32
        )

    def vectors(self, matrix, numbers, dropout=0.0):
        lengths = np.diff(self.bounds)[numbers]
        taken = spans(self.bounds[numbers], lengths)
        return functional.embedding_bag(
            torch.from_numpy(self.rows[taken]),
            matrix,
            torch.from_numpy(running_total(lengths)[:-1]),
            mode="sum",
            per_sample_weights=functional.dropout(torch.from_numpy(self.weights[taken]), dropout),
        )


def tokenized(texts: list[str]):
    """The features and traits of every token, and where the messages start and end and the sentences start."""
    features, traits, positions, base = [], [], [], np.int64(0)
    for segment in build_segments(batched(map(Message, texts))):
        entries, vocabulary = packing.entries_of(segment.tokens[:]), segment.vocabulary
        traits.append(vocabulary.traits[entries])
        features.append(features_of(vocabulary.forms[entries], vocabulary.keys[entries], traits[-1]))
        positions.append(
            [
                base + each
                for each in (segment.offsets[:-1], segment.offsets[1:] - 1, segment.sentence_starts[:-1])
            ]
        )
        base += len(entries)
    return np.hstack(features), np.concatenate(traits), map(np.concatenate, zip(*positions, strict=True))


class Exchanges:
    """Each cue's last tokens and its answer's first sentences."""

    def __init__(self, exchanges: list[tuple[str, str]], like: "Exchanges | None" = None) -> None:
        self.features, traits, (starts, ends, sentences) = tokenized(
            [text for both in exchanges for text in both]
        )
        self.count, self.first_starts = len(exchanges), starts[1::2]
        self._wholes = [(starts[first::2], ends[first::2]) for first in (0, 1)]
        self.later_starts = np.setdiff1d(sentences, starts)

        bounds = np.maximum(starts[::2], ends[::2] - _MOST_TOKENS), ends[::2]
        emphasis = np.concatenate([emphasis_of(traits[a:b]) for a, b in zip(*bounds, strict=True)])
        self.cues = Bags(self.features, *bounds, emphasis, like and like.cues.known)

        # Each of an answer's first two sentences is an example of its own.
        firsts, bounds = sentences.searchsorted(self.first_starts), np.append(sentences, ends[-1])
        has_second = bounds[firsts + 1] < ends[1::2]
        self.cue_of = np.append(np.arange(self.count), has_second.nonzero()[0])
        taken = np.append(firsts, firsts[has_second] + 1)
        last = np.minimum.reduce([bounds[taken + 1], ends[1::2][self.cue_of], bounds[taken] + _MOST_TOKENS])
        self.answers = Bags(self.features, bounds[taken], last, known=like and like.answers.known)

    def loss(self, matrices, numbers, dropout=0.0):
        """For telling each cue's answer from those of the other cues."""
        cues = self.cues.vectors(matrices[0], self.cue_of[numbers], dropout)
        answers = self.answers.vectors(matrices[1], numbers, dropout)
        return functional.cross_entropy(cues @ answers.T, torch.arange(len(numbers)))

    def uptakes(self) -> np.ndarray:
        """The log of how often an answer repeats each key of its cue beyond chance, against the rarest keys."""
        size = len(self.cues.known) + 1
        cues, answers = (
            np.unique(
                np.arange(self.count).repeat(ends - starts) << 32
                | self.features[0, spans(starts, ends - starts)]
            )
            for starts, ends in self._wholes
        )
        rows, answer_rows = (look_up(self.cues.known, codes.astype(np.uint32)) for codes in (cues, answers))
        asked, repeated = np.bincount(rows, minlength=size), np.bincount(rows, np.isin(cues, answers), size)
        by_chance = asked * np.bincount(answer_rows, minlength=size) / self.count
        usual = repeated[-1] / asked[-1]
        return np.log(((repeated - by_chance).clip(0) / usual + _UPTAKE_PRIOR) / (asked + _UPTAKE_PRIOR))

    def openings(self) -> np.ndarray:
        """The log odds that a sentence opens its message, by a feature of its first two tokens."""
        known = self.answers.known
        first, later = (
            np.bincount(
                look_up(known, self.features[1, np.append(starts, starts + 1)]), minlength=len(known) + 1
            )
            for starts in (self.first_starts, self.later_starts)
        )
        share = first.sum() / (first.sum() + later.sum())
        return np.log((first / share + _OPENING_PRIOR) / (later / (1 - share) + _OPENING_PRIOR))


def stored(numbers: np.ndarray) -> np.ndarray:
    whole = (numbers / STEP).round().clip(-127, 127).astype(np.int8)
    whole[-1] = 0
    return whole


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("language")
@click.option("--epochs", default=12)
@click.option("--decay", default=0.3)
def main(corpus: Path, language: str, epochs: int, decay: float) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng, parts = np.random.default_rng(0), split(read_rows(corpus))
    training = Exchanges(exchanges_in(parts.training)[:: 1 + is_questions_and_answers(parts.training)])
    tuning = Exchanges(parts.tuning, training)
    matrices = [
        (0.03 * torch.randn(len(bags.known) + 1, _DIMENSIONS)).requires_grad_()
        for bags in (training.cues, training.answers)
    ]
    optimizer = torch.optim.AdamW(matrices, weight_decay=decay, fused=True)
    steps = len(training.cue_of) // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=epochs * steps, pct_start=0.1)
    hundreds = rng.permutation(tuning.count)[: tuning.count // 100 * 100].reshape(-1, 100)
    for epoch in range(epochs):
        for numbers in np.array_split(rng.permutation(len(training.cue_of)), steps):
            optimizer.zero_grad()
            training.loss(matrices, numbers, _DROPOUT).backward()
            optimizer.step()
            schedule.step()
        with torch.no_grad():
            loss = np.mean([tuning.loss(matrices, numbers).item() for numbers in hundreds])
        print(
            f"Epoch {epoch + 1}: a tuning answer is as hard to pick from 100 as blindly from {np.exp(loss):.1f}"
        )
    cues, answers = (stored(matrix.detach().numpy()) for matrix in matrices)
    uptakes, openings = stored(training.uptakes()), stored(training.openings() / 2)
    table = Table(training.cues.known, cues, uptakes, training.answers.known, answers, openings)
    np.savez(TABLES / f"{language}.npz", **table._asdict())


if __name__ == "__main__":
    main()
