"""Words and phrases that a server has banned from replies."""

import re
from collections.abc import Iterable

from bot.text import korean, tokens, words
from bot.text.matcher import CUT, STAR, Matcher
from bot.text.patterns import lazy_re, lazy_regex

_SEPARATORS = lazy_regex(r"[^\p{L}\p{N}\p{M}\p{So}]+")
_INVISIBLE = lazy_regex(r"[\p{Cf}\ufe0f]")
# Two Arabic ligatures that folding would make up to 18 times as long.
_WHOLE_SENTENCES = lazy_re("[\ufdfa\ufdfb]")
# Discord draws "b**a**d" as one word.
_STYLING = lazy_re(r"[*_~|`\\]")
_CONTRACTION = lazy_re(r"(?<=\w)'(?=(?:[stdm]|ll|re|ve)\b)")
# Such an entry cannot do without its symbols: "a$$" would ban "a", and "c++" would ban "c".
_SYMBOL = r"[@#%&+=^/\p{Sc}]"
_SYMBOL_AT_AN_EDGE = lazy_regex(rf"(?<![^\s*]){_SYMBOL}|{_SYMBOL}(?![^\s*])")


def parse_entries(pasted: str) -> list[str]:
    """The entries of a list separated by commas or line breaks, folded, as they are stored."""
    entries = (" ".join(entry.split()) for entry in re.split(r"[,、\n]", _folded(pasted)))
    return list(dict.fromkeys(entry for entry in entries if entry.strip("* ")))


def _folded(text: str) -> str:
    return _INVISIBLE.sub("", words.fold(_WHOLE_SENTENCES.sub("\N{REPLACEMENT CHARACTER}", text)))


def _bare(folded: str) -> str:
    # A letter stands in for a contraction's apostrophe, or "he'll" would spell "hell".
    return _SEPARATORS.sub(" ", _CONTRACTION.sub(" \N{MODIFIER LETTER APOSTROPHE}", folded)).strip()


def _forms_and_keys(bare: str) -> tuple[list[str], list[str]]:
    labels = [token.lstrip(" ") for token in tokens.split_openly(bare)]
    described = {label: words.describe(label) for label in set(labels)}
    forms = [described[label][0].removeprefix(words.SUFFIX_MARK) for label in labels]
    return forms, [described[label][1].removeprefix(words.SUFFIX_MARK) for label in labels]


def _as_phrase(keys: list[str]) -> str:
    # The hyphen in a lemma such as バス-bus is no word boundary.
    return " ".join(keys).replace("-", "_")


class Blocklist:
    """Matches entries in any case, width or inflection. `*` stands for any letters within a word."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.keys: set[str] = set()  # of the entries that are one plain word
        self._plain = Matcher()
        self._patterns = Matcher()  # the entries with wildcards or symbols
        for entry in map(_folded, entries):
            if _SYMBOL_AT_AN_EDGE.search(entry) or not _bare(entry):
                self._add_pattern(entry.split(STAR))
            elif STAR in entry:
                # The x keeps a space beside a star from being stripped.
                self._add_pattern([_bare(f"x{piece}x")[1:-1] for piece in entry.split(STAR)])
            else:
                self._add_plain(_bare(entry))

    def _add_plain(self, bare: str) -> None:
        forms, keys = _forms_and_keys(bare)
        if len(keys) == 1:
            self.keys.add(keys[0])
        # By spelling too: MeCab may cut a word differently in a sentence than alone.
        spelling = "".join(forms)
        for whole in {spelling, _as_phrase(keys)}:
            self._plain.add(whole)
        for beginning in korean.beginnings(spelling):
            self._plain.add(beginning, ends_word=False)

    def _add_pattern(self, pieces: list[str]) -> None:
        if entry := STAR.join(filter(None, pieces)):
            is_spaced = not tokens.has_japanese(entry)  # no spaces mark where its words begin
            self._patterns.add(
                entry,
                starts_word=is_spaced and pieces[0][:1].isalnum(),
                ends_word=is_spaced and pieces[-1][-1:].isalnum(),
            )

    def __bool__(self) -> bool:
        return bool(self._plain or self._patterns)

    def blocks(self, text: str) -> bool:
        """Takes time in proportion to the text, whatever the list holds."""
        return bool(self) and any(self._matches(_folded(shown)) for shown in {text, _STYLING.sub("", text)})

    def _matches(self, folded: str) -> bool:
        bare = _bare(folded)
        forms, keys = _forms_and_keys(bare)
        readings = dict.fromkeys([" ".join(folded.split()), bare, " ".join(forms), " ".join(keys)])
        return self._plain.finds(f"{CUT.join(forms)}\n{_as_phrase(keys)}") or self._patterns.finds(
            "\n".join(readings)
        )
