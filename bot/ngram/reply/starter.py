"""The text that a new channel borrows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from bot.message import Message
from bot.ngram.index.builder import build_parts
from bot.ngram.index.model import Model
from bot.ngram.score.novelty import STARTER_ASKER
from bot.text.language import language_of

_HEARD_MESSAGES = 50
_HEARD_CHARACTERS = 200


@cache
def starter_model(language: str) -> Model:
    from importlib import resources

    return model_of_lines(
        (resources.files("bot") / "starter" / f"{language}.txt").read_text("utf-8").splitlines()
    )


def model_of_lines(lines: Iterable[str]) -> Model:
    """Each line is a sentence, or a cue and some answers to it with ` | ` between them."""
    messages = []
    for line in lines:
        cue, *answers = line.split(" | ")
        messages += [Message(cue)] * (not answers)
        for answer in answers:
            thread = -len(messages) - 1
            messages += Message(cue, STARTER_ASKER, thread=thread), Message(answer, "answerer", thread=thread)
    return Model(build_parts(messages))


def language_spoken(model: Model, prompt: str, locale: str) -> str:
    """A prompt in Latin letters says little: it may be a name."""
    if (asked := language_of(prompt)) in ("ja", "ko"):
        return asked
    texts = (text[:_HEARD_CHARACTERS] for text in islice(_first_texts(model), _HEARD_MESSAGES))
    if heard := Counter(filter(None, map(language_of, texts))):
        return heard.most_common(1)[0][0]
    return asked or (locale if locale in ("ja", "ko") else "en")


def _first_texts(model: Model) -> Iterator[str]:
    for part in model.parts:
        segment = part.segment
        for number in np.flatnonzero(part.mask())[:_HEARD_MESSAGES].tolist():
            yield segment.text_of(number)
