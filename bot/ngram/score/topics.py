"""Judges what a text is about, and chooses the words of a prompt to build on."""

import numpy as np
from msgspec import Struct

from bot.ngram.index.arrays import Array, contains, first_of_each
from bot.ngram.index.model import Model
from bot.ngram.score import associations, lexicon
from bot.ngram.search.prompt import Prompt
from bot.ngram.search.tape import Tape
from bot.text import tokens, words

MAX_KEYWORDS = 3
_MOST_FORMS = 6
_LONGEST_LIST = 4  # words
# A word seen less often may be a slip, and has too few sentences to vary.
_ESTABLISHED_COUNT = 3
_RARE_ONE_IN = 2_400  # tokens, less the boundary after each message, which is about 2,000 words
_FEWEST_TOKENS = 20_000  # a smaller model sees most words once, which says little about them
# The rarity at which a word starts to be a topic, and at which it is wholly one.
_TOPICAL_RARITY = 5.5, 9.5
_COMMON_WORD = 0.3
_UPTAKE_POWER = 2


def rarity_of(model: Model, keys: Array) -> Array:
    """The negative log of each key's frequency."""
    rarity: Array = np.log(max(model.token_count, _FEWEST_TOKENS) / (model.uses(keys) + 0.5))
    return rarity.astype(np.float32)


def rarity_on(model: Model, tape: Tape) -> Array:
    """Of each token. A key is looked up once, however often it comes."""
    keys, inverse = tape.distinct_keys
    rarity: Array = rarity_of(model, keys)[inverse]
    return rarity


def topicality_of(rarity: Array, traits: Array, classes: Array) -> Array:
    """From 0 for a word of grammar to 1 for a rare word."""
    low, high = _TOPICAL_RARITY
    is_content = traits & (words.WORD | words.FUNCTION | words.LAUGHTER) == words.WORD
    scale = np.where(classes & (lexicon.COMMON | lexicon.GRAMMAR), np.float32(_COMMON_WORD), 1)
    topicality: Array = ((rarity - low) / (high - low)).clip(0, 1) * is_content * scale
    return topicality


def is_bare_list(prompt: Prompt) -> bool:
    """Whether the prompt only names some topics, or nothing, and so is not a sentence to answer."""
    is_word = prompt.traits & words.WORD != 0
    has_grammar = prompt.traits & (words.FUNCTION | words.STOP) != 0
    return bool(is_word.sum() <= 1 or (is_word.sum() <= _LONGEST_LIST and not has_grammar.any()))


class Keyword(Struct, frozen=True):
    spelling: str  # as typed in the prompt
    form: np.uint64
    key: np.uint64
    known_forms: Array  # to look for in the model: the typed one, and other inflections where it is scarce
    topicality: float
    is_content: bool  # rare, but no slip


def choose_keywords(
    prompt: Prompt, model: Model, blocked_keys: Array, plenty: int, *, is_answered: bool
) -> list[Keyword]:
    """The words that `model` knows, rarest first. Function words and emoji count only if it knows no other.

    With `plenty` of occurrences of the typed form, other inflections are not looked for.
    If the prompt `is_answered`, the words that answers tend to take up count as rarer.
    """
    # The pieces of links and compounds stand in where the prompt has no rare word of its own.
    pieces = [piece for label in prompt.labels for piece in words.pieces_of(label)]
    text = Prompt(prompt.labels + pieces) if pieces else prompt
    found = (text.traits & words.MATCHABLE).nonzero()[0]
    found = found[first_of_each(text.forms[found])]
    totals = model.uses(text.keys[found])
    is_known = (totals > 0) & ~contains(blocked_keys, text.keys[found])
    found, totals = found[is_known], totals[is_known]
    if not len(found):
        return []
    traits, classes, typed = (
        text.traits[found],
        lexicon.classes_of(text)[found],
        model.count(text.forms[found], 1),
    )
    is_piece, is_established = found >= len(prompt.labels), typed >= _ESTABLISHED_COUNT
    is_aside = traits & (words.EMOJI | words.LAUGHTER) != 0
    # A large model's own counts outweigh our list of function words.
    is_rare = is_established & (typed * _RARE_ONE_IN <= model.token_count - len(model)) & ~is_aside
    is_topic = is_rare | ((traits & words.FUNCTION == 0) & ~is_aside)
    if (is_rare & ~is_piece).any():
        is_topic &= ~is_piece
    usable = (
        is_topic if is_topic.any() else is_aside if is_aside.any() else traits & words.DEPENDENT == 0
    ).nonzero()[0]

    spellings = [tokens.spelling_of(text.labels[index]) for index in found.tolist()]
    uses = np.maximum(np.where(is_established, typed, totals), 1.5) * _commonness(spellings, traits, classes)
    if is_answered:
        table = associations.table_for(lexicon.LANGUAGES[lexicon.script_of(prompt) or 0])
        uses *= (
            np.exp(-_UPTAKE_POWER * table.uptake_of(text.keys[found]))
            / associations.emphasis_of(text.traits)[found]
        )
    usable = usable[np.lexsort([uses[usable], is_piece[usable]])]
    rarest = usable[first_of_each(text.keys[found[usable]])].tolist()
    # Slips and names must not crowd out every word that has something to say.
    content = [word for word in rarest if is_rare[word]][: MAX_KEYWORDS - 1]
    chosen = sorted(
        (content + [word for word in rarest if word not in content])[:MAX_KEYWORDS], key=rarest.index
    )

    keys, forms = text.keys[found[chosen]], text.forms[found[chosen]]
    topicality = topicality_of(rarity_of(model, keys), traits[chosen], classes[chosen])
    inflections, owners = model.forms_of(keys)
    keywords = []
    for number, word in enumerate(chosen):
        others = inflections[(owners == number) & (inflections != forms[number]) & (typed[word] < plenty)]
        known = np.append(forms[number : number + (typed[word] > 0 or not len(others))], others)[:_MOST_FORMS]
        keywords.append(
            Keyword(
                spellings[word], forms[number], keys[number], known, topicality[number], bool(is_rare[word])
            )
        )
    return keywords


def _commonness(spellings: list[str], traits: Array, classes: Array) -> Array:
    """A small model sees most words once or twice. Long words, and in Japanese nouns, tend to be the rarer ones."""
    sizes = np.array([len(spelling.encode(errors="replace")) for spelling in spellings])
    commonness: Array = 0.9 ** sizes.clip(max=9) * np.where(traits & words.NOMINAL, 0.7, 1)
    return commonness / np.where(classes & lexicon.COMMON, _COMMON_WORD, 1)
