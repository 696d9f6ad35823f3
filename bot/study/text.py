"""Texts as arrays of numbers, with one numbering for all of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bot.ngram.index import packing, second_core
from bot.ngram.index.arrays import Array
from bot.ngram.index.encoder import BOUNDARY_LABEL, TOKENS, Encoder, Unit, numbers_of
from bot.ngram.index.model import MaskedSegment
from bot.study.reading import Piece
from bot.study.units import LETTERS
from bot.text import tokens as text_tokens
from bot.text import words

BOUNDARY = 0  # the form that follows each message and each file
_SPACE = BOUNDARY_LABEL * 2  # the label of a space as a letter, since one space is taken
_BLOCK_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Text:
    """One or more *sides*, end to end. A *position* skips the white space between words."""

    tokens: Array  # as from `Encoder`, white space included
    labels: list[str]  # of each entry
    spellings: list[str]  # of each entry
    places: Array  # in `tokens`, of each position
    forms: Array  # uint32 for each position; tokens of one form count as the same
    form_names: list[str]
    side_starts: Array  # the first position of each side, then the end
    has_chat: list[bool]  # for each side
    ignores_case: bool

    @property
    def entries(self) -> Array:
        return packing.entries_of(self.tokens[self.places])

    def side_of(self, positions: Array) -> Array:
        return self.side_starts.searchsorted(positions, "right") - 1

    def outside(self, excluded: Collection[str]) -> Array:
        """Which positions hold none of the `excluded` tokens."""
        names = set(map(words.fold, excluded) if self.ignores_case else excluded)
        allowed: Array = np.array([name not in names for name in self.form_names])[self.forms]
        return allowed

    def ngram_at(self, position: int, length: int) -> tuple[str, ...]:
        return tuple(self.form_names[form] for form in self.forms[position : position + length].tolist())

    def spell(self, first_place: int, last_place: int) -> str:
        """A stretch of `tokens` as it was written, with the space before it."""
        stretch = self.tokens[first_place : last_place + 1]
        pairs = zip(packing.is_spaced(stretch).tolist(), packing.entries_of(stretch).tolist(), strict=True)
        return "".join([" " * is_spaced + self.spellings[entry] for is_spaced, entry in pairs])


@second_core.allowed()
def encode(sides: Iterable[Iterable[Piece]], unit: Unit, *, ignore_case: bool = False) -> Text:
    """Each side must have at least one piece."""
    encoder = Encoder(unit)
    arrays: list[Array] = []
    side_ends, has_chat = [0], []
    for pieces in sides:
        has_chat.append(False)
        side: list[Array] = []
        for piece in pieces:
            side += _encode_piece(piece, unit, encoder)
            has_chat[-1] |= not isinstance(piece, str)
        side += encoder.finish()
        arrays += (
            [_with_space_tokens(each, encoder.entries[_SPACE]) for each in side] if unit is LETTERS else side
        )
        side_ends.append(sum(map(len, arrays)))
    tokens = np.concatenate(arrays)
    del arrays, side, piece
    labels = list(encoder.entries)
    spellings, form_of_entry = _spellings_and_forms(encoder.entries, unit, ignore_case)
    forms = form_of_entry[packing.entries_of(tokens)]
    places = (forms != encoder.entries[""]).nonzero()[0].astype(np.uint32)
    names = spellings + list(islice(encoder.entries, len(spellings), None))
    return Text(
        tokens,
        labels,
        spellings,
        places,
        forms[places],
        names,
        places.searchsorted(np.array(side_ends, np.uint32)),
        has_chat,
        ignore_case,
    )


def _spellings_and_forms(
    entries: defaultdict[str, int], unit: Unit, ignore_case: bool
) -> tuple[list[str], Array]:
    """A form is the entry that spells it, which is added if need be. Most entries are their own form."""
    spellings = list(entries)
    forms = np.arange(len(spellings), dtype=np.uint32)
    for entry, label in enumerate(spellings):
        if not entry or label == _SPACE:
            spellings[entry] = " " if entry else ""
        elif ignore_case or "\t" in label or label.isspace():
            name = spellings[entry] = text_tokens.spelling_of(label)
            if name.isspace() and unit is not LETTERS:
                # To MeCab, and so to anyone who compares counts with it, the full-width space is a token.
                name = "\u3000" if "\u3000" in name else ""
            elif ignore_case and not name.isspace():
                name = words.fold(name)
            forms[entry] = entries[name]
    return spellings, forms


def _encode_piece(piece: Piece, unit: Unit, encoder: Encoder) -> list[Array]:
    """What is finished by now, of this piece and those before it. The rest stays with the encoder."""
    if isinstance(piece, str):
        return encoder.finish() + _encode_prose(piece, unit, encoder)
    if isinstance(piece, MaskedSegment) and unit is TOKENS:
        earlier = encoder.finish()
        entries = numbers_of(piece.segment.vocabulary.labels.unpack(), encoder.entries)
        return [*earlier, packing.renumbered(piece.tokens(), entries)]
    messages = piece.segment.messages(piece.alive) if isinstance(piece, MaskedSegment) else piece
    return encoder.add([message.content for message in messages])


def _encode_prose(text: str, unit: Unit, encoder: Encoder) -> list[Array]:
    blocks: list[Array] = []
    spacings = []
    for block, is_spaced in _blocks(text, "\n " if unit is TOKENS else " "):
        # By lines, so that a stray backtick cannot make one token of many pages.
        blocks += encoder.add(block.split("\n") if unit is TOKENS else [block])
        spacings.append(is_spaced)
    return [*map(_as_one_line, blocks + encoder.finish(), spacings), np.array([packing.BOUNDARY], np.uint32)]


def _as_one_line(tokens: Array, is_spaced: bool) -> Array:
    is_boundary = tokens == packing.BOUNDARY
    line_starts = is_boundary[:-1].nonzero()[0] + 1
    tokens[line_starts] = packing.with_spacing(tokens[line_starts], True)
    tokens[:1] = packing.with_spacing(tokens[:1], is_spaced)
    line: Array = tokens[~is_boundary]
    return line


def _blocks(text: str, spaces: str) -> Iterator[tuple[str, bool]]:
    """Stretches whose chunks fit in little memory, and whether one of `spaces` stood before each."""
    start, is_spaced = 0, False
    while (limit := start + _BLOCK_CHARACTERS) < len(text):
        breaks = (text.rfind(mark, start + 1, limit) for mark in spaces + "\n。")
        last = next((index for index in breaks if index > 0), limit)
        ends_in_space = text[last] in spaces
        yield text[start : last if ends_in_space else last + 1], is_spaced
        start, is_spaced = last + 1, ends_in_space
    yield text[start:], is_spaced


def _with_space_tokens(tokens: Array, space_entry: int) -> Array:
    return packing.pack(
        np.insert(packing.entries_of(tokens), packing.is_spaced(tokens).nonzero()[0], space_entry)
    )
