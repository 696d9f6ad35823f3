"""The steps of `benchmarks.speed` that need a process of their own. Each works in the current folder."""

import json
import sys
from pathlib import Path

from benchmarks.corpus import is_japanese, read_texts, spaced
from benchmarks.engines import Babble, Markovify, median_seconds

_SAVED = Path("markovify.json")


def train(corpus: str) -> None:
    texts = read_texts(Path(corpus))
    _SAVED.write_text(Markovify.trained(texts, is_japanese(texts), Path()).model.to_json())


def _load_markovify(japanese: str) -> Markovify:
    import markovify

    return Markovify(markovify.NewlineText.from_json(_SAVED.read_text()), japanese == "True")


def say(japanese: str, prompt: str) -> None:
    print(ascii(_load_markovify(japanese).reply(prompt)))


def answer(japanese: str, who: str) -> None:
    import markovify  # noqa: F401 (libraries are loaded first, so that only the model is weighed)
    import psutil

    from bot.ngram.file import read_model
    from bot.ngram.model import Model

    prompts = json.loads(Path("prompts.json").read_text())
    empty = Babble(Model())
    for prompt in prompts:  # and so are the pages of MeCab's dictionary that the prompts touch
        spaced(prompt, japanese == "True")
        empty.reply(prompt)
    before = psutil.Process().memory_info().rss
    engine = Babble(read_model(Path("ours.babble"))) if who == "babble" else _load_markovify(japanese)
    found = {
        "prompted": median_seconds(engine, prompts),
        "unprompted": median_seconds(engine, [""] * len(prompts)),
    }
    print(json.dumps(found | {"bytes": psutil.Process().memory_info().rss - before}))


if __name__ == "__main__":
    {"train": train, "say": say, "answer": answer}[sys.argv[1]](*sys.argv[2:])
