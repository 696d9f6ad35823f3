"""Which rows an erasure removes, and the text-free record that keeps them from being learned again."""

from collections import defaultdict
from collections.abc import Sequence
from typing import assert_never

import sqlalchemy as sa

from bot.store import changes as ch
from bot.store.bulk import Bulk, upsert
from bot.store.database import in_groups
from bot.store.schema import (
    awaited,
    cutoffs,
    erased_members,
    erased_threads,
    messages,
    places,
    prompts,
    resets,
    tombstones,
)

# A member's own limits, and each server's age limit as that of the member `_EVERYONE`.
_EVERYONE = -1
_LIMITS = Bulk(
    'SELECT member, guild, "before" FROM erased_members WHERE member IN (SELECT author FROM given) UNION ALL '
    f'SELECT {_EVERYONE}, guild, "before" - 1 FROM cutoffs WHERE guild IN (SELECT server FROM given)',
    author=int,
    server=int,
)
_BURY = Bulk(
    "INSERT INTO tombstones (id, guild, version) SELECT * FROM given WHERE true "
    "ON CONFLICT (id) DO UPDATE SET version = excluded.version WHERE tombstones.version < excluded.version",
    id=int,
    guild=int,
    version=int,
)

Selection = tuple[sa.Table, sa.ColumnElement[bool]]


def doomed(erasure: ch.Erasure) -> list[Selection]:
    """The messages and prompts that it removes."""
    both = messages, prompts
    match erasure:
        case ch.Delete(_, ids, version):
            return [
                (messages, messages.c.id.in_(group) & (messages.c.version < version))
                for group in in_groups(ids)
            ]
        case ch.EraseMember(guild, member, before):
            return [
                (table, (table.c.author == member) & (table.c.id <= before) & in_server(table, guild))
                for table in both
            ]
        case ch.EraseThread(_, thread):
            return [(table, table.c.place == thread) for table in both]
        case ch.ResetChannel(_, channel):
            return [(table, table.c.channel == channel) for table in both]
        case ch.Expire(guild, before):
            # By place, whose index then passes over the old messages of servers that have no limit.
            own_places = sa.select(places.c.id).where(places.c.guild == guild)
            return [(table, table.c.place.in_(own_places) & (table.c.id < before)) for table in both]
        case _:
            assert_never(erasure)


def in_server(table: sa.Table, guild: int) -> sa.ColumnElement[bool]:
    return sa.true() if guild == ch.EVERYWHERE else table.c.guild == guild


def record(connection: sa.Connection, erasure: ch.Erasure) -> None:
    match erasure:
        case ch.Delete(guild, ids, version):
            _BURY.run(connection, [(message_id, guild, version) for message_id in set(ids)])
        case ch.EraseMember(guild, member, before, is_echo):
            row = {"guild": guild, "member": member, "before": before}
            if not is_echo and not connection.execute(erased_members.select().filter_by(**row)).first():
                connection.execute(erased_members.insert().values(row))
        case ch.EraseThread(guild, thread):
            upsert(connection, erased_threads, [{"id": thread, "guild": guild}])
        case ch.ResetChannel(guild, channel, at_ms):
            connection.execute(awaited.delete().filter_by(channel=channel))
            upsert(connection, resets, [{"channel": channel, "guild": guild, "at_ms": at_ms}], rising="at_ms")
        case ch.Expire(guild, before):
            highest = connection.scalar(sa.select(cutoffs.c.highest).where(cutoffs.c.guild == guild)) or 0
            # The last cutoff, which sweeps have carried to every file since, now does these tombstones' work.
            connection.execute(
                tombstones.delete().where(tombstones.c.guild == guild, tombstones.c.id < highest)
            )
            upsert(connection, cutoffs, [{"guild": guild, "before": before, "highest": max(before, highest)}])
        case _:
            assert_never(erasure)


def recorded(connection: sa.Connection, guild: int, channel: int) -> list[ch.Erasure]:
    """All that must stay out of a channel's model file.

    If its server is unknown, so `EVERYWHERE`, all servers' erasures count, but no server's age limit does.
    """
    by_version: defaultdict[int, list[int]] = defaultdict(list)
    for message_id, _, version in connection.execute(tombstones.select().where(in_server(tombstones, guild))):
        by_version[version].append(message_id)
    threads = erased_threads.select().where(in_server(erased_threads, guild))
    members = erased_members.select().where(
        in_server(erased_members, guild) | (erased_members.c.guild == ch.EVERYWHERE)
    )
    return [
        *(ch.Delete(guild, ids, version) for version, ids in by_version.items()),
        *(ch.EraseThread(guild, row.id) for row in connection.execute(threads)),
        *(ch.EraseMember(row.guild, row.member, row.before) for row in connection.execute(members)),
        *(
            ch.ResetChannel(row.guild, channel, row.at_ms)
            for row in connection.execute(resets.select().filter_by(channel=channel))
        ),
        *(
            ch.Expire(guild, row.highest)
            for row in connection.execute(cutoffs.select().filter_by(guild=guild))
        ),
    ]


def admitted(connection: sa.Connection, arrivals: Sequence[ch.Heard]) -> list[ch.Heard]:
    """Those that no member's erasure and no age limit keeps out of the store."""
    limits: defaultdict[tuple[int, int], int] = defaultdict(int)
    senders = {(heard.author, heard.place.guild) for heard in arrivals}
    for member, guild, before in _LIMITS.run(connection, list(senders)):
        limits[member, guild] = max(limits[member, guild], before)
    if not limits:
        return list(arrivals)
    newest_barred = {
        (author, guild): max(limits[author, ch.EVERYWHERE], limits[author, guild], limits[_EVERYONE, guild])
        for author, guild in senders
    }
    return [heard for heard in arrivals if heard.id > newest_barred[heard.author, heard.place.guild]]
