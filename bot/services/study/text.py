"""Texts as arrays of numbers, with one numbering for all of them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from bot.ngram.arrays import Array, running_total
from bot.ngram.encoder import BOUNDARY_LABEL, Encoder, numbering, numbers_of
from bot.ngram.model import Part
from bot.services.study.reading import Piece
from bot.services.study.units import LETTERS, TOKENS, Unit
from bot.text import tokens as text_tokens
from bot.text import words

BOUNDARY = 0  # the form that follows each message and each file
_BLANK = 1  # the form of white space between words, which is kept only to print them again


@dataclass(frozen=True)
class Text:
    """One or more *sides*, end to end. A *position* counts the tokens that are not blank."""

    tokens: Array  # as from `Encoder`, blanks included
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
        entries: Array = self.tokens[self.places] >> 1
        return entries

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
        stretch = self.tokens[first_place : last_place + 1].tolist()
        return "".join([" " * (token & 1) + self.spellings[token >> 1] for token in stretch])


def encode(sides: Iterable[Iterable[Piece]], unit: Unit, *, ignore_case: bool = False) -> Text:
    """Each side must have at least one piece."""
    encoder = Encoder(unit.split_chunk)
    arrays, has_chat = [], []
    for pieces in sides:
        encoded = [(_encode_piece(piece, unit, encoder), not isinstance(piece, str)) for piece in pieces]
        arrays.append(np.concatenate([array for array, _ in encoded]))
        has_chat.append(any(is_chat for _, is_chat in encoded))
    labels = list(encoder.entries)
    if unit is LETTERS:
        arrays = [_with_space_tokens(array, len(labels)) for array in arrays]
        labels.append(" ")
    spellings = ["", *(text_tokens.spelling_of(label) if "\t" in label else label for label in labels[1:])]
    names = spellings if unit is LETTERS else [_blank(name) if name.isspace() else name for name in spellings]
    form_numbers = numbering(BOUNDARY_LABEL * 2, "")  # no token is two spaces
    form_of_entry = numbers_of(map(words.fold, names) if ignore_case else names, form_numbers)
    form_of_entry[0] = BOUNDARY
    tokens = np.concatenate(arrays)
    forms = form_of_entry[tokens >> 1]
    places = (forms != _BLANK).nonzero()[0]
    side_starts = places.searchsorted(running_total(np.array(list(map(len, arrays)))))
    return Text(
        tokens,
        labels,
        spellings,
        places,
        forms[places],
        list(form_numbers),
        side_starts,
        has_chat,
        ignore_case,
    )


def _encode_piece(piece: Piece, unit: Unit, encoder: Encoder) -> Array:
    if isinstance(piece, str):
        if unit is TOKENS:  # by lines, so that a stray backtick cannot make one token of many pages
            return encoder.encode([[chunk for line in piece.split("\n") for chunk in unit.chunks(line)]])
        return encoder.encode([unit.chunks(piece)])
    if isinstance(piece, Part) and unit is TOKENS:
        segment = piece.segment
        tokens = segment.tokens[1:-1][piece.mask().repeat(np.diff(segment.offsets))]
        entries = numbers_of(segment.vocabulary.labels.unpack(), encoder.entries)
        renumbered: Array = entries[tokens >> 1] << 1 | tokens & 1
        return renumbered
    messages = piece.segment.messages(piece.alive) if isinstance(piece, Part) else piece
    return encoder.encode([unit.chunks(message.content) for message in messages])


def _with_space_tokens(tokens: Array, space_entry: int) -> Array:
    return np.insert(tokens >> 1 << 1, (tokens & 1).nonzero()[0], space_entry << 1)


def _blank(white_space: str) -> str:
    # To MeCab, and so to anyone who compares counts with it, the full-width space is a token.
    return "\u3000" if "\u3000" in white_space else ""
