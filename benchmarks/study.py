"""Times `write`, `ngrams` and `compare`, and measures how often `compare --score` is right.

Run as `python -m benchmarks.study CORPORA_FOLDER`.
"""

import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from bot.corpus.discover import find_sources
from bot.study.comparison import Comparison
from bot.study.frequencies import Counting
from bot.study.reading import Selection

# The plain way, as scripts of their own so that they import only what they need.
PLAIN_NGRAMS = """
import collections, gzip, json, sys
from bot.text.tokens import chunks, split_chunks
counts = collections.Counter()
for line in gzip.open(sys.argv[1], "rt", encoding="utf-8"):
    text = json.loads(line)["content"]
    words = [token for tokens in split_chunks(chunks(text)) for token in tokens if token]
    counts.update(zip(words, words[1:], words[2:]))
print(counts.most_common(20))
"""
PLAIN_WRITE = """
import collections, gzip, json, random, sys
words = [word for line in gzip.open(sys.argv[1], "rt", encoding="utf-8")
         for word in json.loads(line)["content"].split()]
words += words[:3]
followers = collections.defaultdict(list)
for context, word in zip(zip(words, words[1:], words[2:]), words[3:]):
    followers[context].append(word)
written = list(random.choice(list(followers)))
for _ in range(200):
    written.append(random.choice(followers[tuple(written[-3:])]))
print(" ".join(written))
"""
BABBLE = ("-m", "bot")
TRAINING_SHARE = 0.8
PASSAGES_PER_SIDE = 100
COUNTINGS = {"-n 1": Counting(1), "-n 2": Counting(2), "-n 3 --unit char": Counting(3, by_letter=True)}


def median_seconds(runs: int, *commands: Sequence[str | Path]) -> list[float]:
    """Whole processes, taking turns so that a busy spell slows them alike."""
    seconds: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, times in zip(commands, seconds, strict=True):
            started = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return list(map(statistics.median, seconds))


def time_commands(corpora: Path, runs: int) -> None:
    small, large = corpora / "constitution-us.txt", corpora / "chat-ja.jsonl.gz"
    print(f"| Command | {small.name} | {large.name} |\n| --- | --- | --- |")
    for name, on_small, on_large in (
        ("write", [small], [large]),
        ("ngrams", [small], [large]),
        ("compare", [small, corpora / "constitution-ko.txt"], [large, "--authors", "first", "second"]),
    ):
        seconds = median_seconds(runs, [*BABBLE, name, *on_small], [*BABBLE, name, *on_large])
        print(f"| `{name}` | {seconds[0]:.2f} s | {seconds[1]:.2f} s |")


def time_against_plain(corpora: Path, runs: int) -> None:
    chat = corpora / "chat-en.jsonl.gz"
    print(f"| On {chat.name} | Babble | The plain way | Ratio |\n| --- | --- | --- | --- |")
    for name, script in (("ngrams -n 3", PLAIN_NGRAMS), ("write", PLAIN_WRITE)):
        ours, plain = median_seconds(runs, [*BABBLE, *name.split(), chat], ["-c", script, chat])
        print(f"| `{name}` | {ours:.2f} s | {plain:.2f} s | {plain / ours:.1f}× |")


@dataclass(frozen=True)
class InMemory(Selection):
    messages: Sequence = ()

    def pieces(self):
        yield list(self.messages)


def right_verdicts(authors: Sequence[Sequence], counting: Counting, passage_size: int) -> list[bool]:
    """Compare the earlier messages of two authors, then score passages of their later ones."""
    known, passages, truths = [], [], []
    for side, messages in enumerate(authors):
        cut = int(len(messages) * TRAINING_SHARE)
        known.append(InMemory("known", messages=messages[:cut]))
        seen = {message.content for message in messages[:cut]}
        unseen = [message for message in messages[cut:] if message.content not in seen]
        starts = range(0, len(unseen) - passage_size + 1, passage_size)
        for start in starts[:: max(1, len(starts) // PASSAGES_PER_SIDE)][:PASSAGES_PER_SIDE]:
            passages.append(InMemory("unseen", messages=unseen[start : start + passage_size]))
            truths.append(side)
    comparison = Comparison(*known, counting, passages)
    return [comparison.verdict(1, number).side == truth for number, truth in enumerate(truths)]


def measure_accuracy(corpora: Path) -> None:
    print(f"| Authors | Messages a passage | Passages | {' | '.join(f'`{name}`' for name in COUNTINGS)} |")
    print("| --- " * (3 + len(COUNTINGS)) + "|")
    for name, pair_count in (("chat-en", 5), ("chat-ko", 1)):
        (source,) = find_sources([corpora / f"{name}.jsonl.gz"])
        messages = [message for batch in source.batches() for message in batch]
        busiest = Counter(message.author for message in messages).most_common(2 * pair_count)
        written = [[message for message in messages if message.author == author] for author, _ in busiest]
        pairs = list(zip(written[::2], written[1::2], strict=True))
        for passage_size in (1, 10):
            results = [
                [right for pair in pairs for right in right_verdicts(pair, counting, passage_size)]
                for counting in COUNTINGS.values()
            ]
            shares = " | ".join(f"{statistics.mean(rights):.0%}" for rights in results)
            print(f"| {name} | {passage_size} | {len(results[0]):,} | {shares} |")


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", type=click.IntRange(1), default=3, help="Runs of each timed command.")
@click.option("--only", type=click.Choice(["commands", "plain", "accuracy"]), help="Print one table.")
def main(corpora: Path, runs: int, only: str | None) -> None:
    for name, measure in (
        ("commands", lambda: time_commands(corpora, runs)),
        ("plain", lambda: time_against_plain(corpora, runs)),
        ("accuracy", lambda: measure_accuracy(corpora)),
    ):
        if only in (None, name):
            measure()
            print()


if __name__ == "__main__":
    main()
