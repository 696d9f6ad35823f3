from itertools import permutations

import pytest
import sqlalchemy as sa
from msgspec.structs import replace

from bot.message import MAX_ID, Message
from bot.store import changes as ch
from bot.store.records import GuildSettings
from bot.store.writing import apply_changes
from tests.store.rows import (
    AUTHOR,
    BASE,
    BYSTANDER,
    CHANNEL,
    ELSEWHERE,
    GUILD,
    OTHER_GUILD,
    THREAD,
    heard,
    texts,
)


def test_a_message_is_stored_once_however_often_it_is_heard(store):
    chat = [heard(1, "猫 🐈 'quoted' %s"), heard(2, "in a thread", place=THREAD)]
    expected = [
        Message(chat[0].content, str(AUTHOR), BASE + 1),
        Message("in a thread", str(AUTHOR), BASE + 2, THREAD.id),
    ]

    assert apply_changes(store, chat + chat) == [ch.Learned(GUILD, CHANNEL.id, expected)]
    assert apply_changes(store, chat) == []
    assert list(store.messages(CHANNEL.id)) == [expected]


@pytest.mark.parametrize("in_one_batch", [True, False])
@pytest.mark.parametrize("is_deleted", [True, False])
def test_the_order_of_a_message_s_events_does_not_matter(store, in_one_batch, is_deleted):
    orders = list(permutations(range(4)))
    for number, order in enumerate(orders):
        last = ch.Delete(GUILD, [BASE + number]) if is_deleted else heard(number, "one", version=ch.UPDATED)
        events = [
            heard(number, "one"),
            heard(number, "two", version=20),
            heard(number, "three", version=30),
            last,
        ]
        ordered = [events[place] for place in order]
        for batch in [ordered] if in_one_batch else [[event] for event in ordered]:
            apply_changes(store, batch)

    assert texts(store) == ([] if is_deleted else ["three"] * len(orders))


def test_of_two_edits_in_one_millisecond_the_later_to_arrive_stands(store):
    for content in "two", "three":
        apply_changes(store, [heard(1, content, version=20)])

    assert texts(store) == ["three"]


def test_an_edit_that_may_not_be_learned_drops_the_old_text_but_hearing_it_again_does_not(store):
    apply_changes(store, [heard(1, "old"), heard(2, "edited", version=20)])

    apply_changes(store, [heard(1, None, version=20), heard(2, None, version=20)])

    assert texts(store) == ["edited"]


def test_a_seq_is_never_used_twice(store):
    apply_changes(store, [heard(1, "one")])
    first = store.summary(CHANNEL.id)[2]

    apply_changes(store, [ch.Delete(GUILD, [BASE + 1]), heard(2, "two")])

    assert store.ids(CHANNEL.id, 0, first) == []
    assert store.ids(CHANNEL.id, first, MAX_ID) == [BASE + 2]


def test_a_range_is_weighed_by_its_bytes_and_only_as_far_as_asked(store):
    chat = [heard(number, "あ" * 100) for number in range(1_000)]
    apply_changes(store, [heard(1_000, "hi"), *chat, heard(1_001, "far", place=ELSEWHERE)])

    assert store.stretch(CHANNEL.id, 0, up_to=MAX_ID) == (ch.USUAL_WEIGHT + 300_000, 1_001)
    assert store.stretch(CHANNEL.id, 1, 3, up_to=MAX_ID) == (600, 3)
    assert 1_000 <= store.stretch(CHANNEL.id, 0, up_to=1_000).weight < 100_000


def test_a_batch_is_stored_whole_or_not_at_all(store):
    with pytest.raises(UnicodeError):
        apply_changes(store, [heard(1, "one"), ch.SaveSettings(GUILD, GuildSettings(blocked=("\ud800",)))])

    assert texts(store) == []


def test_more_ids_than_a_statement_can_hold(store):
    apply_changes(store, [heard(number, "line") for number in range(21_000)])
    assert len(texts(store)) == store.message_count() == 21_000

    apply_changes(store, [ch.Delete(GUILD, list(range(BASE + 1, BASE + 40_000)))])

    assert store.holds(range(BASE, BASE + 40_000)) == {BASE}


def test_a_member_s_erasure_is_permanent_within_its_server(store):
    chat = [heard(1, "mine"), heard(2, "theirs", author=BYSTANDER), heard(3, "mine", place=ELSEWHERE)]
    prompt = ch.SavePrompt(BASE + 4, CHANNEL, AUTHOR, "a prompt")
    apply_changes(store, [*chat, prompt])
    assert store.written_by(AUTHOR, GUILD) == (
        [(BASE + 1, GUILD, CHANNEL.id, "mine")],
        [(BASE + 4, GUILD, CHANNEL.id, "a prompt")],
    )

    apply_changes(store, [ch.EraseMember(GUILD, AUTHOR, BASE + 5), *chat, prompt, heard(6, "later")])

    assert (texts(store), texts(store, ELSEWHERE), store.prompt(prompt.id)) == (
        ["theirs", "later"],
        ["mine"],
        "",
    )


def test_an_opt_out_holds_everywhere_until_the_opt_in(store):
    chat = [heard(1, "before"), heard(2, "before", place=ELSEWHERE)]
    apply_changes(store, [*chat, ch.EraseMember(ch.EVERYWHERE, AUTHOR, MAX_ID), heard(3, "during")])
    assert store.has_opted_out(AUTHOR) and list(store.opt_outs(0).values()) == [(AUTHOR, MAX_ID)]

    apply_changes(store, [ch.OptIn(AUTHOR, BASE + 4), *chat, heard(3, "during"), heard(5, "after")])

    assert (texts(store), texts(store, ELSEWHERE), store.has_opted_out(AUTHOR)) == (["after"], [], False)


def test_a_thread_s_erasure_and_a_fresh_start_reach_no_further_than_they_should(store):
    chat = [heard(1, "channel"), heard(2, "thread", place=THREAD), heard(3, "elsewhere", place=ELSEWHERE)]
    apply_changes(store, [*chat, ch.EraseThread(GUILD, THREAD.id)])
    assert texts(store) == ["channel"]

    apply_changes(store, [ch.ResetChannel(GUILD, CHANNEL.id, 1)])
    assert (texts(store), texts(store, ELSEWHERE)) == ([], ["elsewhere"])

    apply_changes(store, chat[:1])
    assert texts(store) == ["channel"]


def test_a_model_file_is_told_of_its_own_server_s_erasures_or_else_of_all(store):
    here = [ch.Delete(GUILD, [1]), ch.EraseThread(GUILD, 2), ch.EraseMember(GUILD, AUTHOR, 3)]
    there = ch.EraseMember(OTHER_GUILD, BYSTANDER, 4)
    apply_changes(store, [ch.SavePlaces([CHANNEL]), *here, there])

    assert store.erasures(CHANNEL.id) == here
    assert store.erasures(0) == [ch.Delete(0, [1]), ch.EraseThread(0, 2), here[2], there]


def test_a_cursor_only_advances(store):
    place = replace(CHANNEL, is_shut_out=True, history_before=MAX_ID)
    apply_changes(store, [ch.SavePlaces([place]), ch.Advance(place.id, BASE + 9)])

    apply_changes(store, [ch.Advance(place.id, BASE + 8)])

    assert store.place(place.id) == replace(place, cursor=BASE + 9)


def test_a_host_reads_only_its_own_shards(store):
    chosen = GuildSettings(
        learning={CHANNEL.id: [(BASE, False)]}, blocked=("猫*",), ignored=frozenset({AUTHOR})
    )
    saves = [ch.SaveSettings(GUILD, GuildSettings()), ch.SaveSettings(OTHER_GUILD, chosen)]
    apply_changes(store, [ch.SavePlaces([CHANNEL, THREAD, ELSEWHERE]), ch.DropPlaces([THREAD.id]), *saves])

    assert (store.places([0], 2), store.places([1], 2)) == ([CHANNEL], [ELSEWHERE])
    assert store.guild_settings([1], 2) == {OTHER_GUILD: chosen}
    assert len(store.guild_settings(None, None)) == 2


def test_prompts_amid_chat_cost_no_more_statements_than_one(store):
    def statements_for(numbers):
        made, changes = [], []
        for number in numbers:
            changes += (
                heard(number, "chat"),
                ch.SavePrompt(BASE + 100 + number, CHANNEL, AUTHOR, f"p{number}"),
            )

        def note(*_):
            made.append(1)

        sa.event.listen(sa.Engine, "before_cursor_execute", note)
        apply_changes(store, changes)
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
        return len(made)

    assert statements_for([1]) == statements_for([2, 3, 4, 4]) > 0
    assert [store.prompt(BASE + 100 + number) for number in range(1, 5)] == ["p1", "p2", "p3", "p4"]
    assert texts(store) == ["chat"] * 4


def test_old_prompts_expire(store):
    prompts = [ch.SavePrompt(BASE + number, CHANNEL, AUTHOR, "a prompt") for number in (1, 2)]

    apply_changes(store, [*prompts, ch.ExpirePrompts(BASE + 2)])

    assert [store.prompt(prompt.id) for prompt in prompts] == ["", "a prompt"]


def test_a_reply_keeps_its_link(store):
    (learned,) = apply_changes(store, [replace(heard(2, "yes"), reply_to=BASE + 1)])

    assert learned.messages[0].reply_to == BASE + 1
    assert list(store.messages(CHANNEL.id)) == [learned.messages]


def test_a_revision_replaces_stored_text_but_brings_no_new_message(store):
    apply_changes(store, [heard(1, "stored")])
    revisions = [
        replace(heard(number, f"edit {number}", version=20), is_revision=True) for number in (1, 2, 3)
    ]

    apply_changes(store, [heard(2, "in the same batch"), *revisions])

    assert sorted(texts(store)) == ["edit 1", "edit 2"]
    assert [store.newest_id_below(CHANNEL.id, BASE + number) for number in (1, 9)] == [0, BASE + 2]


@pytest.mark.parametrize("is_reset", [False, True])
def test_an_edit_whose_text_a_crash_lost_is_still_revised_unless_the_channel_was_reset(store, is_reset):
    apply_changes(store, [heard(1, "old"), ch.Delete(GUILD, [BASE + 1, BASE + 2], 20)])
    apply_changes(store, [ch.ResetChannel(GUILD, CHANNEL.id, 1)] * is_reset)

    apply_changes(store, [replace(heard(number, "new", version=20), is_revision=True) for number in (1, 2)])

    assert texts(store) == ([] if is_reset else ["new"])


def test_the_running_tally_agrees_with_the_rows_after_every_kind_of_change(store):
    chat = [
        heard(number, "line", place=(CHANNEL, THREAD)[number % 2], author=AUTHOR + number % 3)
        for number in range(30)
    ]
    for change in (
        *(
            ch.SavePlaces([CHANNEL, THREAD]),
            *chat,
            heard(8, "edited", version=20),
            heard(8, "again", version=20),
        ),
        *(ch.Delete(GUILD, [BASE + 10]), ch.EraseMember(GUILD, AUTHOR, MAX_ID), ch.Expire(GUILD, BASE + 5)),
        *(ch.EraseThread(GUILD, THREAD.id), ch.ResetChannel(GUILD, CHANNEL.id, 1)),
    ):
        apply_changes(store, [change])

        for through in 15, MAX_ID:
            assert store.tally(CHANNEL.id, through) == store.summary(CHANNEL.id, 0, through)[:2]
