"""Rewrites the files that hold erased messages. The worker process does this."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from filelock import Timeout

from bot.errors import BabbleError
from bot.ngram.index.file import UnreadableModel, read_origins, read_segments
from bot.services.files import pretrained
from bot.services.files.indexes import Indexes, indexed_channels
from bot.settings import Settings
from bot.store.changes import EVERYWHERE
from bot.store.erasure.masks import Erased
from bot.store.reading import Store

# After this long a job hands the rest back, so that an export or a chart can come between.
_JOB_SECONDS = 2.0


class Chore(NamedTuple):
    """One file to look through: a model, or the index file that ends at `through`."""

    guild: int  # `EVERYWHERE` if it is not known
    channel: int
    model: Path | None = None
    through: int = 0


class Swept(NamedTuple):
    rewritten: list[Chore]
    problems: list[str]
    should_retry: bool  # not for a damaged model, which only the host can mend
    remaining: list[Chore]


def list_chores(settings: Settings, servers: Collection[int], new_models: Collection[Path]) -> list[Chore]:
    """The files that erasures in `servers` may reach. What a crash left beside them is cleared on the way."""
    chores = []
    with closing(Store(settings)) as store:
        for channel in indexed_channels(settings.data):
            if _is_among(guild := store.server_of(channel), servers):
                indexes = Indexes(store, settings, channel)
                indexes.tidy()
                chores += [Chore(guild, channel, through=file.through) for file in indexes.files()]
        for chore in _models(settings, store):
            if chore.model in new_models or _is_among(chore.guild, servers):
                chores.append(chore)
    if pretrained.drafts_in(settings.models):
        with suppress(Timeout), pretrained.locked(settings.models, timeout=0):
            pass  # taking the lock clears the drafts of a `train` that was killed
    return chores


def _models(settings: Settings, store: Store) -> Iterator[Chore]:
    for path, channel in pretrained.model_files(settings.models).items():
        yield Chore(store.server_of(channel), channel, path)


def _is_among(guild: int, servers: Collection[int]) -> bool:
    return bool(servers) and (guild == EVERYWHERE or EVERYWHERE in servers or guild in servers)


def do_chores(settings: Settings, chores: list[Chore]) -> Swept:
    """One bad file stops no other."""
    deadline = monotonic() + _JOB_SECONDS
    remaining, rewritten = iter(chores), []
    errors: list[Exception] = []
    with closing(Store(settings)) as store:
        for chore in remaining:
            try:
                if _purge(settings, store, chore):
                    rewritten.append(chore)
            except (BabbleError, OSError) as error:
                errors.append(error)
            if monotonic() > deadline:
                break
    should_retry = any(not isinstance(error, UnreadableModel) for error in errors)
    return Swept(rewritten, list(map(str, errors)), should_retry, list(remaining))


def _purge(settings: Settings, store: Store, chore: Chore) -> bool:
    if chore.model:
        return pretrained.purge(chore.model, Erased(store.erasures(chore.channel, chore.guild)))
    return Indexes(store, settings, chore.channel).purge(chore.through)


def damaged_models(settings: Settings, guild: int, channel: int, member: int) -> list[Path]:
    """Those that an erasure should reach but that no sweep can rewrite. A `channel` or `member` of 0 means any."""
    with closing(Store(settings)) as store:
        in_reach = [
            chore.model
            for chore in _models(settings, store)
            if chore.model and (chore.channel == channel if channel else _is_among(chore.guild, [guild]))
        ]
    return [path for path in in_reach if _is_damaged_and_may_hold(path, member)]


def _is_damaged_and_may_hold(path: Path, member: int) -> bool:
    try:
        if not member or any(str(member) in origins.names for origins in read_origins(path)):
            for _ in read_segments(path):
                pass  # reading checks the checksums
    except UnreadableModel:
        return path.exists()
    return False


def has_files(settings: Settings) -> bool:
    return bool(
        indexed_channels(settings.data)
        or pretrained.model_files(settings.models)
        or pretrained.drafts_in(settings.models)
    )
