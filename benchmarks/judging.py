"""Makes sheets of replies for a blind judge, and counts the labels: `python -m benchmarks.judging --help`."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

import click

from benchmarks.corpus import print_table, words_of
from benchmarks.trials import WAYS, Trial, as_it_grew, trials
from bot.ngram.reply.engine import ReplyEngine
from bot.ngram.score.aptness import aptness

PERSON = "a person"
_LABEL = re.compile(r"^\W*(\d+[a-z])\W+([0-3])\W*$", re.MULTILINE)
_INSTRUCTIONS = """\
Below are chat messages, each with one or more replies in a random order. Some replies are by people and some by
programs. Only one message of context is shown, so give a reply the benefit of any ordinary context.

Give each reply the highest level that it reaches:

0  Not grammatical: two sentences are fused ("I love this team is doing"), or a sentence stops short.
1  Grammatical: a fluent speaker could have typed it in a chat. Lower case, slang, fragments and typos are fine; so
   is nonsense that parses.
2  Sensible: grammatical, and a person could mean it as the answer to that message. It is not sensible if it is off
   the subject, contradicts itself, or only says the message back.
3  Specific: sensible, and it would not fit most other messages. "ok", "haha", "I don't know" and "that's cool" are
   not specific.

Where the message is "(none)", judge only the grammar, with 0 or 1.
Answer with one line for each reply: its name and its level, such as "12b 2". Leave none out.
"""

Item = tuple[str, list[dict]]  # a message, and each reply with who made it


def answers(trial: Trial, ways: list[str], seed: int, in_segments: bool) -> Iterator[Item]:
    """A message that the bot chooses not to chime in on is left out."""
    models = {"": trial.model} | ({", in segments": as_it_grew(trial.learned)} if in_segments else {})
    asks = {
        way + held: partial(WAYS[way], ReplyEngine(seed), model)
        for way in ways
        for held, model in models.items()
    }
    for prompt, answer in trial.exchanges:
        replies = {way: ask(prompt) for way, ask in asks.items()}
        if all(replies.values()):
            made = [
                {"by": way, "text": reply.text, "aptness": aptness(reply.terms)}
                for way, reply in replies.items()
            ]
            yield prompt, [*made, {"by": PERSON, "text": answer}]


def babbles(trial: Trial, seed: int) -> Iterator[Item]:
    """`/babble` with no word and with one, in turn."""
    engine, rng = ReplyEngine(seed), random.Random(seed)
    for number, (message, _) in enumerate(trial.exchanges):
        longest = sorted(words_of(message, trial.japanese), key=len)[-2:]
        prompt = rng.choice(longest) if number % 2 else ""
        yield "(none)", [{"by": "one word or none", "text": engine.reply(trial.model, prompt).text}]


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--sheet", type=click.Path(path_type=Path), required=True, help="For the judge.")
@click.option(
    "--key",
    type=click.Path(path_type=Path),
    required=True,
    help="Who made each reply. Keep it from the judge.",
)
@click.option("--way", "ways", multiple=True, type=click.Choice([*WAYS, "word"]), default=["conversation"])
@click.option("--size", default=0, help="Messages in a channel; 0 for 90% of the corpus.")
@click.option(
    "--part", type=click.Choice(["held-out", "tuning"]), default="held-out", help="Tune only on `tuning`."
)
@click.option("--prompts", "prompt_count", default=150)
@click.option("--seed", default=0, help="Another seed draws other prompts.")
@click.option(
    "--segments", is_flag=True, help="Also reply from the same messages, held as a running channel does."
)
def make(corpus, sheet, key, ways, size, part, prompt_count, seed, segments) -> None:
    """Add replies to a sheet and its key, which are created if need be."""
    known = json.loads(key.read_text("utf-8")) if key.exists() else {}
    first = max((int(name[:-1]) for name in known), default=0) + 1
    channels, rng = list(trials(corpus, size, part, seed)), random.Random(seed)
    items = [
        item
        for trial in channels
        for item in islice(
            babbles(trial, seed) if "word" in ways else answers(trial, ways, seed, segments),
            prompt_count // len(channels),
        )
    ]
    lines = [] if known else [_INSTRUCTIONS]
    for number, (prompt, replies) in enumerate(items, first):
        rng.shuffle(replies)
        lines.append(f"\nMessage: {' '.join(prompt.split())}")
        for letter, reply in zip(ascii_lowercase, replies, strict=False):
            lines.append(f"  {number}{letter}: {' '.join(reply['text'].split())}")
            known[f"{number}{letter}"] = reply | {
                "prompt": prompt,
                "row": f"{corpus.name}, {size or 'all'} messages",
            }
    with sheet.open("a", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    key.write_text(json.dumps(known, ensure_ascii=False), "utf-8")


@main.command()
@click.argument("key", type=click.Path(exists=True, path_type=Path))
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
def count(key, labels) -> None:
    """Print the share of each kind of reply that reached each level."""
    known, levels = json.loads(key.read_text("utf-8")), dict(_LABEL.findall(labels.read_text("utf-8")))
    if missing := known.keys() - levels.keys():
        raise click.ClickException(
            f"{labels} has no level for {len(missing)} replies, such as {min(missing)}."
        )
    rows = defaultdict(list)
    for name, reply in known.items():
        rows[reply["row"], reply["by"]].append(int(levels[name]))
    print_table(
        ["Corpus", "Reply", "Prompts", "Grammatical", "Sensible", "Specific"],
        [
            [
                *row,
                str(len(found)),
                *(f"{sum(level >= least for level in found) / len(found):.0%}" for least in (1, 2, 3)),
            ]
            for row, found in sorted(rows.items())
        ],
    )


if __name__ == "__main__":
    main()
