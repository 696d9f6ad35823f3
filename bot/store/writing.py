"""Applies a batch of changes in one transaction, and a large erasure in several."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from time import monotonic
from typing import assert_never, cast

import msgspec
import sqlalchemy as sa

from bot.message import MAX_ID, Message
from bot.store import changes as ch
from bot.store import schema, tallies, texts
from bot.store.bulk import Bulk, numbers_in, upsert
from bot.store.database import Database, in_groups
from bot.store.erasure import rows as erasure_rows
from bot.store.records import Place
from bot.store.schema import erased_members, messages, places, prompts, unfinished

STEP_ROWS = 100

_STORED = Bulk(
    "SELECT id, version, content FROM messages JOIN texts USING (seq) WHERE id IN (SELECT id FROM given)",
    id=int,
)
_BURIED = Bulk("SELECT id, version FROM tombstones WHERE id IN (SELECT id FROM given)", id=int)
_AWAITED = Bulk("SELECT id FROM awaited WHERE id IN (SELECT id FROM given)", id=int)
_INSERT = {
    table: Bulk(
        f"INSERT INTO {table.name} ({', '.join(table.c.keys())}) SELECT * FROM given",
        **dict.fromkeys(table.c.keys(), int),
    )
    for table in (messages, prompts)
}
_REMOVE = {
    table: Bulk(f"DELETE FROM {table.name} WHERE seq IN (SELECT seq FROM given)", seq=int)
    for table in (messages, prompts)
}
_ADVANCE = Bulk(
    "UPDATE places SET cursor = newest FROM given WHERE id = place AND cursor < newest", place=int, newest=int
)


def apply_changes(database: Database, changes: Sequence[ch.Change]) -> list[ch.Effect]:
    """Store all of `changes` or none, and return what models must do about them, in order."""
    with database.writing() as connection:
        batch = _Batch(connection)
        # Prompts come amid chat, and neither affects the other. Taken one by one, each would cost a dozen statements.
        for are_additions, group in groupby(changes, lambda change: isinstance(change, ch.Addition)):
            run = list(group)
            if are_additions:
                batch.hear(change for change in run if isinstance(change, ch.Chat))
                batch.save_prompts(change for change in run if isinstance(change, ch.SavePrompt))
            else:
                for change in _with_deletions_joined(cast(list[ch.Other], run)):
                    batch.apply(change)
    return batch.effects


def erase_a_step(database: Database, erasure: ch.Erasure) -> bool:
    """Remove some of an erasure's rows, and say whether none is left. Until then it is on record as unfinished."""
    deadline = monotonic() + database.timings.erasing_step_seconds
    key = msgspec.json.encode(erasure).decode()
    with database.writing() as connection:
        batch = _Batch(connection)
        if not connection.execute(unfinished.delete().where(unfinished.c.erasure == key)).rowcount:
            erasure_rows.record(connection, erasure)
        for selection in erasure_rows.doomed(erasure):
            while batch.remove(selection, STEP_ROWS) == STEP_ROWS:
                if monotonic() > deadline:
                    connection.execute(unfinished.insert().values(erasure=key, guild=erasure.guild))
                    return False
    return True


def _with_deletions_joined(changes: Iterable[ch.Other]) -> Iterator[ch.Other]:
    """A purge arrives as one event a message, and a few statements for each would be slow."""
    runs = groupby(changes, lambda change: isinstance(change, ch.Delete) and (change.guild, change.version))
    for kind, run in runs:
        if kind:
            guild, version = kind
            yield ch.Delete(guild, [each for change in run for each in cast(ch.Delete, change).ids], version)
        else:
            yield from run


def _where(place: Place) -> tuple[int, int, int]:
    return place.guild, place.channel, place.id


class _Batch:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.effects: list[ch.Effect] = []
        self._has_erased_text = False

    def remove(self, selection: erasure_rows.Selection, limit: int | None = None) -> int:
        """Erase some messages or prompts with their text, and return how many."""
        connection, (table, condition) = self._connection, selection
        # Locked, or two hosts that erase one member at once would both subtract the same messages.
        seqs = numbers_in(connection, sa.select(table.c.seq).where(condition).limit(limit).with_for_update())
        if table is messages:
            tallies.subtract(connection, seqs)
        texts.erase(connection, seqs)
        _REMOVE[table].run_on_ids(connection, seqs)
        if seqs and not self._has_erased_text:
            self._has_erased_text = True
            connection.execute(schema.unswept.insert())
        return len(seqs)

    def hear(self, changes: Iterable[ch.Chat]) -> None:
        latest: dict[int, ch.Heard] = {}
        introduced: set[int] = set()
        cursors: dict[int, int] = {}
        for change in changes:
            if isinstance(change, ch.Advance):
                cursors[change.place] = max(change.cursor, cursors.get(change.place, 0))
                continue
            if not change.is_revision:
                introduced.add(change.id)
            if change.id not in latest or change.version >= latest[change.id].version:
                latest[change.id] = change
        self._insert(erasure_rows.admitted(self._connection, self._new_text(latest, introduced)))
        _ADVANCE.run(self._connection, list(cursors.items()))

    def _new_text(self, latest: dict[int, ch.Heard], introduced: set[int]) -> list[ch.Heard]:
        """Bury the text that edits replace, and return the messages whose text is not yet stored."""
        stored = {row.id: row for row in _STORED.run_on_ids(self._connection, latest)}
        buried: dict[int, int] = dict(_BURIED.run_on_ids(self._connection, latest))
        revised = latest.keys() - introduced - stored.keys()
        awaited = {row.id for row in _AWAITED.run_on_ids(self._connection, revised)}
        fresh = []
        for heard in latest.values():
            row = stored.get(heard.id)
            if heard.version < max(buried.get(heard.id, 0), row.version if row else 0):
                continue
            if heard.version > max(ch.UPDATED, row.version if row else 0):
                # Even where the text is the same: a model file may hold an older one.
                self._erase(ch.Delete(heard.place.guild, [heard.id], heard.version))
            elif row is not None:
                if heard.content in (None, row.content) or heard.version == ch.ORIGINAL:
                    continue
                # Other text with no later edit to show for it, as after two edits in one millisecond.
                self.remove((messages, messages.c.id == heard.id))
                self.effects.append(ch.Delete(heard.place.guild, [heard.id], heard.version + 1))
            if heard.id in awaited:
                self._connection.execute(schema.awaited.delete().filter_by(id=heard.id))
            if heard.content is not None and (
                row is not None or heard.id in introduced or heard.id in awaited
            ):
                fresh.append(heard)
        return fresh

    def _insert(self, fresh: list[ch.Heard]) -> None:
        learned: dict[tuple[int, int], list[Message]] = defaultdict(list)
        contents = [heard.content or "" for heard in fresh]
        rows = []
        for heard, content, seq in zip(
            fresh, contents, texts.append(self._connection, contents), strict=True
        ):
            place = heard.place
            thread = 0 if place.id == place.channel else place.id
            learned[place.guild, place.channel].append(
                Message(
                    content, str(heard.author), heard.id, thread, ch.edited_id(heard.version), heard.reply_to
                )
            )
            rows.append(
                (
                    seq,
                    heard.id,
                    *_where(place),
                    heard.author,
                    heard.version,
                    heard.reply_to,
                    ch.weight(content),
                )
            )
        _INSERT[messages].run(self._connection, rows)
        tallies.add(self._connection, [row[0] for row in rows])
        self.effects += (ch.Learned(*where, batch) for where, batch in learned.items())

    def save_prompts(self, saved: Iterable[ch.SavePrompt]) -> None:
        latest = {each.id: ch.Heard(each.place, each.id, each.author, each.content) for each in saved}
        if not latest:
            return
        connection = self._connection
        self.remove((prompts, prompts.c.id.in_(latest)))
        kept = erasure_rows.admitted(connection, list(latest.values()))
        seqs = texts.append(connection, [each.content or "" for each in kept])
        rows = [
            (each.id, *_where(each.place), each.author, seq) for each, seq in zip(kept, seqs, strict=True)
        ]
        _INSERT[prompts].run(connection, rows)

    def _erase(self, erasure: ch.Erasure) -> None:
        for selection in erasure_rows.doomed(erasure):
            self.remove(selection)
        erasure_rows.record(self._connection, erasure)
        self.effects.append(erasure)

    def _await_new_text(self, edit: ch.Delete) -> None:
        for _, condition in erasure_rows.doomed(edit):
            held = self._connection.execute(sa.select(*messages.c["id", "channel"]).where(condition))
            upsert(self._connection, schema.awaited, [row._asdict() for row in held])

    def apply(self, change: ch.Other) -> None:
        connection = self._connection
        match change:
            case ch.Delete() if ch.UPDATED < change.version < ch.DELETED:
                self._await_new_text(change)
                self._erase(change)
            case _ if isinstance(change, ch.Erasure):
                self._erase(change)
            case ch.OptIn(member, at):
                opt_outs = erased_members.c.member == member, erased_members.c.before == MAX_ID
                connection.execute(erased_members.update().where(*opt_outs).values(before=at))
            case ch.SavePlaces(saved):
                upsert(connection, places, [msgspec.structs.asdict(place) for place in saved])
            case ch.DropPlaces(ids):
                for group in in_groups(ids):
                    connection.execute(places.delete().where(places.c.id.in_(group)))
            case ch.SaveSettings(guild, settings):
                upsert(
                    connection,
                    schema.guilds,
                    [{"id": guild, "settings": msgspec.json.encode(settings).decode()}],
                )
            case ch.ExpirePrompts(before):
                self.remove((prompts, prompts.c.id < before))
            case _:
                assert_never(change)
