"""Composes one reply: gather sentences, join them, weigh the results, and take the best that is fit to send."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct, field

from bot.ngram.index.arrays import Array, hash_strings
from bot.ngram.index.model import Model
from bot.ngram.index.segment import Segment
from bot.ngram.reply.material import EFFORTS, Search, gather_material, plan_joins
from bot.ngram.reply.media import media_answer
from bot.ngram.reply.options import Options
from bot.ngram.reply.quoting import Wording
from bot.ngram.reply.render import render
from bot.ngram.score import mood, shape
from bot.ngram.score.compounds import with_compounds_split
from bot.ngram.score.cue import Cue
from bot.ngram.score.judge import Judge
from bot.ngram.score.scene import IsCompared, Scene
from bot.ngram.score.topics import Keyword, choose_keywords, is_bare_list
from bot.ngram.score.weights import Purpose, weights_for
from bot.ngram.search import beam
from bot.ngram.search.candidates import Candidates
from bot.ngram.search.prompt import Prompt
from bot.text import markup
from bot.text.blocklist import Blocklist

# Discord's limit is 2,000; the rest is room for a note beside the reply.
MAX_CHARACTERS = 1_700
_MOST_RENDERED = 16


class Reply(Struct, frozen=True):
    text: str
    matched: tuple[str, ...] = ()  # the prompt's words that it was built on
    fingerprint: int = 0
    # Every message whose text it uses, as a segment and the message's number there. None is starter text.
    sources: tuple[tuple[Segment, int], ...] = ()
    terms: dict[str, float] = field(default_factory=dict)  # what each added to its score
    is_borrowed: bool = False  # it leans on the starter text
    is_media: bool = False  # a GIF's address or a sticker, as a member posted it
    pieces: tuple[str, ...] = ()  # its text, cut at each join


class Request(Struct, frozen=True):
    prompt: str
    options: Options = Options()
    blocklist: Blocklist = Blocklist()
    is_conversation: bool = False
    context: Sequence[str] = ()
    is_compared: IsCompared | None = None
    is_media: Callable[[str], bool] | None = None


@lru_cache(maxsize=256)
def _blocked_keys(blocklist: Blocklist) -> Array:
    return np.sort(hash_strings(blocklist.keys))


class Composer:
    """Holds what stays the same over the attempts at one reply."""

    def __init__(
        self, request: Request, model: Model, recent: Collection[int], rng: np.random.Generator
    ) -> None:
        """`model` holds the members' messages, which must not be quoted."""
        self._request, self._model, self._rng = request, model, rng
        self._own = {part.segment for part in model.parts}
        self.prompt = Prompt.of(request.prompt)
        self._as_typed = self.prompt
        if request.is_conversation:
            self.prompt = with_compounds_split(self.prompt, model)
        self._blocked_keys = _blocked_keys(request.blocklist)
        self._recent = np.sort(np.array(list(recent), np.uint32))
        options = request.options
        is_answered = not is_bare_list(self.prompt) and options.style != "wild" and options.length != "long"
        self.purpose: Purpose = (
            "conversation" if request.is_conversation else "sentence" if is_answered else "words"
        )

    @property
    def may_be_grave(self) -> bool:
        return mood.may_be_grave(self._as_typed) or mood.is_grave(self.prompt)

    def keywords(self, model: Model) -> list[Keyword]:
        plenty = EFFORTS[self.purpose].around_keywords // 2
        return choose_keywords(
            self.prompt, model, self._blocked_keys, plenty, is_answered=self.purpose != "words"
        )

    def compose(self, search: Search) -> Reply | None:
        """None if no candidate is fit to send."""
        return next(self.ranked(search), None)

    def ranked(self, search: Search) -> Iterator[Reply]:
        """The candidates that are fit to send, best first."""
        request, rng, purpose = self._request, self._rng, search.purpose
        effort = EFFORTS[purpose]
        if not len(search.sources) or not (scene := self._scene(search)):
            return
        if request.is_media and (media := media_answer(scene, request.is_media, rng)):
            text, fingerprint, source = media
            if not request.blocklist.blocks(text):
                yield Reply(text, (), fingerprint, (source,), is_media=True)
        weights = weights_for(purpose, *request.options, scene.cue.language if scene.cue else "")
        judge = Judge(scene, weights, rng)
        rows, joins = plan_joins(scene, judge, effort, rng)
        most_joins = self._most_joins(search)
        candidates = beam.search(
            scene.tape, judge, rows, joins, judge.join_scores(joins), most_joins, effort.beam
        )
        scores, terms_of = judge.verdicts(candidates)
        for number in (-scores).argsort()[:_MOST_RENDERED].tolist():
            if reply := self._finished(scene, candidates, number, needs_keyword=purpose != "conversation"):
                added = {name: weights.get(name, 0) * value for name, value in terms_of(number).items()}
                reply.terms.update({name: value for name, value in added.items() if value})
                yield reply

    def _scene(self, search: Search) -> Scene | None:
        request, model, options = self._request, search.model, self._request.options
        purpose = search.purpose
        cue = None if purpose == "words" else Cue(self.prompt, request.context, model)
        # The starter's answers are short, though most of its sentences are not.
        is_borrowing = purpose == "conversation" and model is not self._model
        usual_words = shape.STARTER_ANSWER_WORDS if is_borrowing else model.usual_words
        if purpose == "conversation" or (purpose == "sentence" and options.length == "medium"):
            best_words = shape.conversational_words(usual_words)
        else:
            best_words = shape.best_words(options.length, usual_words)
        tokens = shape.useful_sentence(best_words, is_answer=cue is not None)
        material = gather_material(search, cue, options.order, tokens, self._rng)
        if not material:
            return None
        return Scene(
            material.tape,
            model,
            material.portion,
            Model([part for part in material.portion.parts if part.segment in self._own]),
            self.prompt,
            search.keywords,
            cue,
            material.answers,
            self._blocked_keys,
            self._recent,
            best_words,
            request.is_compared and self._is_compared,
        )

    def _is_compared(self, segment: Segment, numbers: Array) -> Array:
        """The caller knows nothing of the starter text."""
        if self._request.is_compared and segment in self._own:
            return self._request.is_compared(segment, numbers)
        return np.ones(len(numbers), bool)

    def _most_joins(self, search: Search) -> int:
        if search.purpose != "words":
            return 1
        options = self._request.options
        return 1 + bool(search.keywords) + (options.style == "wild") + 4 * (options.length == "long")

    def _finished(
        self, scene: Scene, candidates: Candidates, number: int, *, needs_keyword: bool
    ) -> Reply | None:
        tape = scene.tape
        line = render(tape, candidates, number, scene.is_muted)
        forms, keys = tape.forms[line.tokens], tape.keys[line.tokens]
        matched = tuple(word.spelling for word in scene.keywords if word.form in forms or word.key in keys)
        if (needs_keyword and scene.keywords and not matched) or not self._is_fit(line.text):
            return None
        wording = Wording(tape, line.tokens)
        if wording.quotes(self._model):
            return None
        rows = tape.row_of[candidates.starts[number, candidates.ends[number] > 0]].tolist()
        sources = dict.fromkeys((tape.segment_of(row), int(tape.settings.messages[row])) for row in rows)
        own = tuple(source for source in sources if source[0] in self._own)
        return Reply(
            line.text,
            matched,
            wording.fingerprint,
            own,
            is_borrowed=len(own) < len(sources),
            pieces=line.pieces,
        )

    def _is_fit(self, text: str) -> bool:
        """Checked on the finished text, since harmless pieces can join into a link or a banned phrase."""
        length = len(text.encode("utf-16-le", "surrogatepass")) // 2
        return (
            0 < length <= MAX_CHARACTERS
            and not markup.is_unspeakable(text)
            and not self._request.blocklist.blocks(text)
        )
