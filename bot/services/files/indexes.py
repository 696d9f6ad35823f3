"""Index files: a large channel's stored messages, ready to load. Each covers a range of the store's `seq`."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

from bot.message import Message
from bot.ngram.index.arrays import Array, contains
from bot.ngram.index.builder import build_segments
from bot.ngram.index.file import (
    SUFFIX,
    UnreadableModel,
    read_header,
    read_origins,
    read_segments,
    write_draft,
)
from bot.ngram.index.model import MaskedSegment
from bot.ngram.index.segment import Segment
from bot.settings import Settings
from bot.store.reading import Store, Stretch
from bot.store.tallies import CHECKSUM_MODULUS, Tally

log = logging.getLogger(__name__)

# A file is merged with newer ones unless it is this many times their size, so total work stays near linear.
_GROWTH = 4
# Other servers' jobs wait for the one that is under way.
_TOKENIZING_SECONDS = 3.0
_WEIGHT_AT_ONCE = 500_000
_NAME = re.compile(rf"(\d+)-(\d+)\{SUFFIX}")


def index_folder(data: Path) -> Path:
    return data / "indexes"


class IndexFile(NamedTuple):
    path: Path
    after: int
    through: int


class Progress(NamedTuple):
    has_changed: bool
    # On the text that was there at the start, since what arrives meanwhile could keep it busy for ever.
    is_behind: bool


class Indexes:
    """One channel's index files. Only the bot's worker may change them."""

    def __init__(self, store: Store, settings: Settings, channel: int) -> None:
        self._store, self._sizes, self._channel = store, settings.sizes, channel
        self._folder = index_folder(settings.data) / str(channel)

    def files(self) -> list[IndexFile]:
        """Files that cover the store from its start without a gap, the widest first where a merge left both."""
        widest: dict[int, IndexFile] = {}
        for path in self._folder.glob("*"):
            if name := _NAME.fullmatch(path.name):
                file = IndexFile(path, int(name[1]), int(name[2]))
                widest[file.after] = max(file, widest.get(file.after, file), key=lambda file: file.through)
        found: list[IndexFile] = []
        while following := widest.pop(found[-1].through if found else 0, None):
            found.append(following)
        return found

    def _file(self, after: int, through: int) -> IndexFile:
        return IndexFile(self._folder / f"{after}-{through}{SUFFIX}", after, through)

    def load(self, file: IndexFile) -> list[MaskedSegment]:
        return self._surviving(file, read_index(file))

    def load_all(self, read: dict[IndexFile, Sequence[Segment]]) -> list[MaskedSegment]:
        """`read` has the first of `files`, with their segments. Usually one look at the store vouches for all."""
        segments = [segment for some in read.values() for segment in some]
        through = max((file.through for file in read), default=0)
        if not read or self._store.tally(self._channel, through) == _tally(
            [each.origins.ids for each in segments]
        ):
            return list(map(MaskedSegment, segments))
        return [part for file, some in read.items() for part in self._surviving(file, some)]

    def _surviving(self, file: IndexFile, segments: Sequence[Segment]) -> list[MaskedSegment]:
        deleted = self._deleted(file, [segment.origins.ids for segment in segments])
        return [MaskedSegment(segment).without(mask) for segment, mask in zip(segments, deleted, strict=True)]

    def _deleted(self, file: IndexFile, ids: list[Array]) -> list[Array]:
        """Which of a file's messages, segment by segment, the store no longer holds in that range."""
        if self._store.summary(self._channel, file.after, file.through)[:2] == _tally(ids):
            return [np.zeros(len(some), bool) for some in ids]
        stored = np.sort(np.array(self._store.ids(self._channel, file.after, file.through), np.int64))
        deleted = [~contains(stored, some) for some in ids]
        if sum(int((~some).sum()) for some in deleted) != len(stored):
            raise UnreadableModel(f"{file.path} does not match the database.")
        return deleted

    @contextmanager
    def _dropping_if_unusable(self) -> Iterator[None]:
        try:
            yield
        except UnreadableModel as error:
            cause = str(error).partition(" Restore it")[0]  # that remedy is for a model that the host owns
            log.warning("Rebuilding the index of channel %d from the store. %s", self._channel, cause)
            self._remove_all_but([])

    def verify(self) -> None:
        """Read every file whole, to find damage."""
        with self._dropping_if_unusable():
            for file in self.files():
                self.load(file)

    def tidy(self) -> None:
        """Remove the drafts and superseded files that a crash left."""
        self._remove_all_but(self.files())

    def _remove_all_but(self, files: list[IndexFile]) -> None:
        for path in set(self._folder.glob("*")) - {file.path for file in files}:
            path.unlink()

    def purge(self, through: int) -> bool:
        """Rewrite the file that ends there if it holds deleted messages, and say whether any file changed."""
        files = self.files()
        place = next((place for place, file in enumerate(files) if file.through == through), None)
        if place is None:  # it has been merged since, which purged it
            return False
        file, following = files[place], files[place + 1 :]
        with self._dropping_if_unusable():
            _refuse_if_outdated(file)
            deleted = self._deleted(file, [origins.ids for origins in read_origins(file.path)])
            if following and all(mask.all() for mask in deleted):  # or expiry would pile up empty files
                following[0].path.replace(self._file(file.after, following[0].through).path)
                file.path.unlink()
            elif any(mask.any() for mask in deleted):
                self._rewrite(file)
            else:
                return False
        return True

    def _rewrite(self, file: IndexFile) -> None:
        try:
            write_draft(file.path, build_segments(self.load(file))).replace(file.path)
        except OSError:  # on a full disk the words must go all the same, and an index can be built again
            self._remove_all_but([])
            raise

    def extend(self) -> Progress:
        """Write one more file if enough text has none."""
        files = self.files()
        after = files[-1].through if files else 0
        enough = self._sizes.smallest_index
        if self._store.stretch(self._channel, after, up_to=enough).weight < enough:
            return Progress(has_changed=False, is_behind=False)
        newest = self._store.newest_seq(self._channel)
        with self._dropping_if_unusable():
            segments, new = self._index_some(after, newest)
            if new.weight:  # unless it was all erased just now
                self._merge(files, segments, new)
            self.tidy()
            return Progress(has_changed=True, is_behind=new.through < newest)
        return Progress(has_changed=True, is_behind=True)

    def _index_some(self, after: int, newest: int) -> tuple[list[Segment], Stretch]:
        """As much as one file holds, or as there is time for: Japanese takes ten times as long as English.

        It stops at `newest`, or a message that is edited meanwhile would be read a second time.
        """
        deadline, new = process_time() + _TOKENIZING_SECONDS, Stretch(0, after)

        def batches() -> Iterator[list[Message]]:
            nonlocal new
            while new.weight < self._sizes.largest_index and (not new.weight or process_time() < deadline):
                room = min(_WEIGHT_AT_ONCE, self._sizes.largest_index - new.weight)
                more = self._store.stretch(self._channel, new.through, newest, up_to=room)
                yield from self._store.messages(self._channel, new.through, more.through)
                new = Stretch(new.weight + more.weight, more.through)
                if more.weight < room:
                    return

        return list(build_segments(batches())), new

    def _merge(self, files: list[IndexFile], segments: list[Segment], new: Stretch) -> None:
        kept, weight = list(files), new.weight
        while kept:
            room = min(_GROWTH * weight, self._sizes.largest_index - weight)
            older = self._store.stretch(self._channel, kept[-1].after, kept[-1].through, up_to=room)
            if older.weight >= room:
                break
            weight += older.weight
            kept.pop()
        merged = self._file(kept[-1].through if kept else 0, new.through)
        self._folder.parent.mkdir(0o700, exist_ok=True)
        self._folder.mkdir(0o700, exist_ok=True)
        parts = chain(chain.from_iterable(map(self.load, files[len(kept) :])), map(MaskedSegment, segments))
        write_draft(merged.path, segments if kept == files else build_segments(parts)).replace(merged.path)


def _tally(ids: list[Array]) -> Tally:
    return Tally(sum(map(len, ids)), sum(int((some % CHECKSUM_MODULUS).sum()) for some in ids))


def read_index(file: IndexFile) -> list[Segment]:
    _refuse_if_outdated(file)
    return list(read_segments(file.path, mapped=True))


def _refuse_if_outdated(file: IndexFile) -> None:
    """The store has what an older file lacks, and a new one is written only once."""
    if read_header(file.path).is_outdated:
        raise UnreadableModel(f"{file.path} is from an older Babble.")


def update_index(settings: Settings, channel: int, verify: bool) -> Progress:
    """A job for the worker process, which is short however large the channel is."""
    with closing(Store(settings)) as store:
        indexes = Indexes(store, settings, channel)
        if verify:
            indexes.verify()
        return indexes.extend()


def indexed_channels(data: Path) -> list[int]:
    return [int(folder.name) for folder in index_folder(data).glob("*") if folder.name.isdecimal()]
