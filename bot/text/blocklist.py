"""Words and phrases that a server has banned from replies."""

import re
from collections.abc import Iterable

import regex

from bot.text import tokens, words

_SEPARATORS = regex.compile(r"[^\p{L}\p{N}\p{M}\p{So}]+")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe0f]")
# Discord draws "b**a**d" as one word.
_STYLING = re.compile(r"[*_~|`\\]")


def parse_entries(pasted: str) -> list[str]:
    """The entries of a list separated by commas or line breaks, folded, as they are stored."""
    entries = (" ".join(entry.split()) for entry in re.split(r"[,、\n]", words.fold(pasted)))
    return list(dict.fromkeys(entry for entry in entries if _bare(entry)))


def _bare(text: str) -> str:
    return _SEPARATORS.sub(" ", _INVISIBLE.sub("", words.fold(text))).strip()


def _forms_and_keys(text: str) -> tuple[list[str], list[str]]:
    described = [words.describe(token.lstrip(" ")) for token in tokens.tokenize(_bare(text))]
    return [form for form, _, _ in described], [key for _, key, _ in described]


class Blocklist:
    """Matches entries in any case, width or inflection. `*` stands for any letters within a word."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.keys: set[str] = set()  # of the entries that are one plain word
        self._phrases: dict[str, set[tuple[str, ...]]] = {}
        self._spellings: set[str] = set()
        patterns = []
        for entry in entries:
            if "*" in entry:
                patterns.append(_wildcard_pattern(entry))
                continue
            forms, keys = _forms_and_keys(entry)
            self._spellings.add("".join(forms))
            self._phrases.setdefault(keys[0], set()).add(tuple(keys))
            if len(keys) == 1:
                self.keys.add(keys[0])
        self._wildcards = [(re.compile(pattern), needle) for pattern, needle in patterns]
        self._longest = max(map(len, self._spellings), default=0)

    def __bool__(self) -> bool:
        return bool(self._phrases or self._wildcards)

    def blocks(self, text: str) -> bool:
        return bool(self) and any(map(self._matches, {text, _STYLING.sub("", text)}))

    def _matches(self, text: str) -> bool:
        bare = _bare(text)
        if any(needle in bare and pattern.search(bare) for pattern, needle in self._wildcards):
            return True
        forms, keys = _forms_and_keys(text)
        for start, key in enumerate(keys):
            if any(
                tuple(keys[start : start + len(phrase)]) == phrase for phrase in self._phrases.get(key, ())
            ):
                return True
            # By spelling too: MeCab may cut a word differently in a sentence than alone.
            spelling = ""
            for form in forms[start : start + self._longest]:
                spelling += form
                if spelling in self._spellings:
                    return True
        return False


def _wildcard_pattern(entry: str) -> tuple[str, str]:
    """A pattern for bare text, and the longest literal part that any match must hold."""
    pieces = [_bare(f"x{piece}x")[1:-1] for piece in entry.split("*")]
    first, *middle, last = map(re.escape, pieces)
    # Atomic groups keep an entry with many stars from backtracking without end.
    body = first + "".join(rf"(?>\S*?{piece})" for piece in middle) + rf"\S*{last}"
    if tokens.has_japanese(entry):  # no spaces mark where its words begin
        return body, max(pieces, key=len)
    return rf"(?<!\S){body}(?!\S)", max(pieces, key=len)
