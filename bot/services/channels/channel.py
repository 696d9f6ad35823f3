"""One channel's model: its pretrained file, its index files and its newest messages."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Self, cast

import numpy as np

from bot.message import Message
from bot.ngram.index.builder import build_segments
from bot.ngram.index.container import takes_memory
from bot.ngram.index.file import UnreadableModel
from bot.ngram.index.growing import Imitations, compacted, grown, without_ids
from bot.ngram.index.model import MaskedSegment, Model
from bot.ngram.index.segment import Segment
from bot.ngram.reply.engine import ReplyEngine
from bot.services.files import indexes
from bot.services.files.copies import read_through_copy
from bot.services.files.pretrained import Stamp, model_path, stamp_of
from bot.settings import Settings
from bot.store.changes import Effect, Erasure, Learned
from bot.store.erasure.masks import Erased
from bot.store.reading import Store

_OVERHEAD_BYTES = 4_500  # of a channel's own objects, and as much for those around each segment's arrays
_UNREAD_BYTES = 6  # in memory, for each unit of weight in the inbox
_MAPPED_BYTES = 500_000  # charged for a mapped segment, to bound the number of open files
_MOST_UNINDEXED = 3  # times the smallest index file

_Files = dict[tuple[Path, Stamp | None], Sequence[Segment]]
ReadPretrained = Callable[[Path, Stamp], Sequence[Segment]]


class NeedsIndexing(Exception):
    """A file is damaged or outdated, or too much text has no index to be tokenized in this process."""


class _Parts(NamedTuple):
    pretrained: Sequence[MaskedSegment] = ()
    indexed: Sequence[MaskedSegment] = ()
    recent: Sequence[MaskedSegment] = ()

    def plus(self, messages: list[Message]) -> Self:
        latest = {message.id: message for message in messages}
        ids = np.fromiter(latest, np.int64)
        pretrained, indexed, recent = (without_ids(parts, ids) for parts in self)
        return type(self)(pretrained, indexed, grown(recent, list(latest.values())))

    def less(self, erasures: Iterable[Erasure], written_ms: int) -> Self:
        erased = Erased(erasures)
        return type(self)(
            erased.apply(self.pretrained, written_ms), erased.apply(self.indexed), erased.apply(self.recent)
        )

    def flat(self) -> list[MaskedSegment]:
        return [part for parts in self for part in parts]


class ChannelModel:
    """Effects posted to `inbox` from before `load` onwards keep it in step with the store. Repeats do no harm."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        guild: int,
        channel: int,
        read_pretrained: ReadPretrained | None = None,
    ) -> None:
        """By default the pretrained model is read as the running bot must read it, through a copy."""
        self.guild, self.channel = guild, channel
        self.inbox: deque[Effect] = deque()
        self.backlog = 0  # the weight of what in the inbox nobody is yet folding in
        self.engine = ReplyEngine()
        self.imitations = Imitations()
        self.unindexed = 0  # the weight of the messages that were in no index file at loading
        self.file_problem = ""
        self.is_closed = False
        self._store, self._indexes = store, indexes.Indexes(store, settings, channel)
        self._path, self._sizes = model_path(settings.models, channel), settings.sizes
        self._read_pretrained = read_pretrained or partial(read_through_copy, settings)
        self._stamp: Stamp | None = None
        self._read: _Files = {}
        self._parts = _Parts()
        self._folding = Lock()
        self._swapping = Lock()  # held only for an instant, so a reply never waits for tokenizing

    @property
    def nbytes(self) -> int:
        read = {segment for segments in self._read.values() for segment in segments}
        held = {part.segment for part in self._parts.flat()}
        segments = sum(map(_memory_of, read | held | self.imitations.segments))
        return _OVERHEAD_BYTES + segments + self.backlog * _UNREAD_BYTES

    @property
    def pretrained_count(self) -> int:
        return sum(map(len, self._parts.pretrained))

    def is_current(self) -> bool:
        return stamp_of(self._path) == self._stamp

    def load(self, previous: "ChannelModel | None" = None, *, may_refuse: bool = False) -> None:
        """Read the store and the files, taking from `previous` whatever has not changed."""
        read_before = previous._read if previous else {}
        if previous:
            self.engine = previous.engine
        self._stamp = stamp_of(self._path)
        if may_refuse and self._stamp and self._stamp.is_outdated:
            raise NeedsIndexing
        try:
            indexed, indexed_through = self._load_indexes(read_before)
        except UnreadableModel as error:
            if may_refuse:
                raise NeedsIndexing from error
            indexed, indexed_through = [], 0
        most = _MOST_UNINDEXED * self._sizes.smallest_index
        self.unindexed = self._store.stretch(self.channel, indexed_through, up_to=most).weight
        if may_refuse and self.unindexed >= most:
            raise NeedsIndexing
        recent = list(map(MaskedSegment, build_segments(self._store.messages(self.channel, indexed_through))))
        pretrained = self._load_pretrained(self._stamp, read_before) if self._stamp else []
        for learned in indexed + recent:  # what is in both counts once
            pretrained = without_ids(pretrained, learned.segment.origins.ids[learned.mask()])
        self._parts = _Parts(compacted(pretrained), indexed, recent)

    def _load_indexes(self, read_before: _Files) -> tuple[list[MaskedSegment], int]:
        """Their parts, and the last `seq` that they cover."""
        keys = {file: (file.path, stamp_of(file.path)) for file in self._indexes.files()}
        read = {file: read_before.get(key) or indexes.read_index(file) for file, key in keys.items()}
        parts = self._indexes.load_all(read)
        self._read |= {key: read[file] for file, key in keys.items()}
        return parts, max((file.through for file in read), default=0)

    def _load_pretrained(self, stamp: Stamp, read_before: _Files) -> list[MaskedSegment]:
        key = self._path, stamp
        try:
            segments = self._read[key] = read_before.get(key) or self._read_pretrained(self._path, stamp)
        except UnreadableModel as error:
            self.file_problem = str(error)
            return []
        erased = Erased(self._store.erasures(self.channel, self.guild))
        return erased.apply(map(MaskedSegment, segments), self._written_ms)

    def fold_in(self) -> None:
        """Empty the inbox into the model. This tokenizes, so it is not for the thread that replies."""
        with self._folding:
            effects, parts = list(self.inbox), self._parts
            for is_learned, group in groupby(effects, lambda effect: isinstance(effect, Learned)):
                if is_learned:
                    parts = parts.plus([each for effect in group for each in cast(Learned, effect).messages])
                else:
                    parts = _Parts(
                        *map(compacted, parts.less(cast(Iterable[Erasure], group), self._written_ms))
                    )
            with self._swapping:
                self._parts = parts
                for _ in effects:
                    self.inbox.popleft()

    def current(self, unsaved: Sequence[Erasure] = ()) -> Model:
        """The model as of the last `fold_in`, less every erasure since, and any that the store has yet to take."""
        with self._swapping:
            parts, unread = self._parts, list(self.inbox)
        erasures = [*(effect for effect in unread if not isinstance(effect, Learned)), *unsaved]
        return Model((parts.less(erasures, self._written_ms) if erasures else parts).flat())

    @property
    def _written_ms(self) -> int:
        return self._stamp.written_ms if self._stamp else 0


def _memory_of(segment: Segment) -> int:
    return segment.nbytes + (_OVERHEAD_BYTES if takes_memory(segment.offsets) else _MAPPED_BYTES)
