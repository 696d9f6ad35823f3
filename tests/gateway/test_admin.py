"""`/babble-admin`: who may use it, the learning switches, ignoring, blocking and the status."""

import pytest

from bot.gateway.catalogue import catalogues
from bot.services.learning import guilds, journal
from bot.store.database import StoreError
from tests.gateway.scene import chatter, english, pretrain
from tests.loopback import BOT_DEFAULT, bits, eventually


async def test_every_admin_command_checks_manage_server_itself(scene):
    before = scene.client.services.guilds[scene.server.id]
    values = {"enabled": False, "member": scene.second, "word": "x", "percent": 5, "channel": scene.other}

    for command in scene.discord.commands["babble-admin"]["options"]:
        required = {each["name"]: values[each["name"]] for each in command["options"] if each["required"]}
        answer = await scene.run(f"babble-admin {command['name']}", **required)
        assert (answer.content, answer.ephemeral) == (english("errors.not_admin"), True)

    assert scene.client.services.guilds[scene.server.id] == before


async def test_manage_server_is_enough(scene):
    scene.discord.add_member(
        scene.server, scene.member, scene.discord.add_role(scene.server, "mod", "manage_guild")
    )

    answer = await scene.run("babble-admin block", word="turnip")

    assert (answer.content, answer.ephemeral) == (english("block.done", count=1), True)


async def test_what_is_said_while_learning_is_off_is_not_learned_even_after_a_restart(scene):
    thread = scene.discord.add_thread(scene.general)
    await scene.say("before")
    await scene.admin("learning", enabled=False)
    await scene.restart()
    await scene.say("meanwhile")
    await scene.say("meanwhile in a thread", channel=thread)
    await scene.say("elsewhere", channel=scene.other)
    await scene.admin("learning", enabled=True)
    await scene.say("later")

    assert await scene.learned() == ["before", "later"]
    assert await scene.learned(scene.other) == ["elsewhere"]


async def test_the_server_switch_leaves_only_the_chosen_channels_learning(scene):
    await scene.admin("learning", enabled=False, scope="server")
    await scene.admin("learning", scene.other, enabled=True)
    await scene.say("not here")
    await scene.say("but here", channel=scene.other)

    assert await scene.learned() == []
    assert await scene.learned(scene.other) == ["but here"]


async def test_where_learning_is_off_babble_answers_and_says_so_in_private(scene):
    await scene.admin("learning", enabled=False)

    elsewhere = await scene.discord.command("babble", scene.other, scene.member)
    await elsewhere.answer()
    here = await scene.discord.command("babble", scene.general, scene.member)

    assert (await here.answer(english("babble.not_learning"))).ephemeral
    assert not here.answers[0].ephemeral
    assert len(elsewhere.answers) == 1


async def test_an_ignored_member_is_not_learned_from_until_that_is_lifted(scene):
    await scene.admin("ignore", member=scene.member)
    await scene.say("while ignored")
    await scene.say("someone else", author=scene.second)
    assert scene.member.mention in (await scene.admin("status")).content
    await scene.admin("ignore", member=scene.member, enabled=False)
    await scene.say("welcome back")

    assert await scene.learned() == ["someone else", "welcome back"]


@pytest.mark.parametrize(
    ("lines", "entry", "word"),
    [
        (chatter("Turnips"), "ＴＵＲＮＩＰ", "turnips"),
        (chatter("turnips"), "beet, tur*p*", "turnips"),
        (["昨日は寿司を食べた", "朝はパンを食べたよ"], "食べる", "食べ"),
        (["우리 고양이가 자고 있어", "그 고양이는 귀여워"], "고양이", "고양이"),
    ],
)
async def test_a_learned_word_stops_at_once_when_blocked_and_comes_back_when_unblocked(
    scene, lines, entry, word
):
    await scene.say(*lines)
    assert word in await scene.heard(word)

    await scene.admin("block", scene.other, word=entry)
    assert word not in await scene.heard(word)

    await scene.admin("unblock", word=entry)
    assert word in await scene.heard(word)


async def test_a_block_reaches_pretrained_and_starter_text_and_outlives_a_restart(scene):
    pretrain(scene.settings, scene.general, chatter("turnips"))
    await scene.admin("block", word="turnip, the, I")
    await scene.restart()

    assert "turnip" not in await scene.heard("turnips")
    assert {"the", "i"}.isdisjoint((await scene.heard("the", channel=scene.other, times=12)).split())


async def test_a_block_stays_in_its_own_server(scene):
    elsewhere = scene.discord.add_server().channel("general")
    await scene.admin("block", word="turnip")
    await scene.say("we like turnips", channel=elsewhere)

    assert "turnips" in (await scene.babble("turnips", channel=elsewhere)).content


async def test_harmless_pieces_never_join_into_a_blocked_phrase(scene):
    await scene.say(*(f"{who} saw cats and dogs at home" for who in ("we", "they", "you")))
    await scene.say(*(f"{who} ate fish and chips at noon" for who in ("we", "they", "you")))
    assert "cats and chips" in await scene.heard("cats chips", times=20, style="wild")

    await scene.admin("block", word="cats and chips")

    assert "cats and chips" not in await scene.heard("cats chips", times=20, style="wild")


async def test_a_list_that_cannot_be_blocked_or_unblocked_says_why(scene):
    too_much = english("block.too_much", most=guilds.MOST_BLOCKED, longest=guilds.LONGEST_BLOCKED)

    assert (await scene.admin("block", word=", * ,")).content == english("block.empty")
    assert (await scene.admin("block", word="fine, " + "x" * 101)).content == too_much
    assert (await scene.admin("unblock", word="fine")).content == english("unblock.unknown")


async def test_a_full_blocklist_still_lets_the_bot_reply_and_is_attached_to_the_status(scene):
    entries = [f"*w{number}x*" if number % 2 else f"w{number}x" for number in range(guilds.MOST_BLOCKED)]
    for first in range(0, len(entries), 600):
        await scene.admin("block", word=",".join(entries[first : first + 600]))
    await scene.say("the walrus says w5998x", "the walrus says aw5999xa")

    heard = await scene.heard("walrus")

    assert "walrus" in heard
    assert "w599" not in heard
    assert "6,000" in (await scene.admin("block", word="one more")).content
    assert (await scene.admin("status")).files["blocked.txt"].decode().split(",\n") == entries


async def test_the_status_shows_what_is_learned_the_settings_and_missing_permissions(scene):
    pretrain(scene.settings, scene.general, ["one line", "and another"])
    await scene.say("plain chat")
    await scene.admin("block", word="*turnip*, https://example.com/_a_")
    await scene.admin("chime", percent=0.2)
    await scene.admin("replies", enabled=False)

    status = await scene.admin("status", app_permissions=BOT_DEFAULT & ~bits("attach_files view_channel"))

    assert status.ephemeral
    assert {
        english("status.learned", channel=f"<#{scene.general.id}>", learned=1, pretrained=2),
        "Learning: on (server default: on)",
        "Replies: off (server default: on)",
        "Chime: 0.2%",
        r"Blocked: \*turnip\*, https://example.com/\_a\_",
        "Missing permissions: View Channel, Attach Files",
    } <= set(status.content.splitlines())


async def test_the_fullest_status_fits_one_message_uncut_in_every_language(scene, monkeypatch):
    discord, server = scene.discord, scene.server
    discord.set_permissions(server.bot_role, "administrator")
    for _ in range(guilds.MOST_SHARES):
        source = discord.add_channel(server)
        await scene.admin("share", channel=source)
        discord.set_nsfw(source)
    discord.overwrite(scene.general, server.everyone, deny="view_channel")
    for number in range(16):
        await scene.admin("ignore", member=discord.add_user(f"user{number}"))
    await scene.admin("block", word=",".join(letter * 98 for letter in "abcd"))
    pretrain(scene.settings, scene.general, ["a line"]).write_bytes(b"damaged")

    def fail(*_):
        raise StoreError("The disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(journal, "apply_changes", fail)
        assert english("errors.unsaved") in (await scene.admin("chime", percent=0.123456)).content
        await eventually(lambda: scene.client.services.journal.problem)
        for locale in catalogues():
            status = await scene.admin("status", locale=locale, app_permissions=0)
            assert not status.files
            assert len(status.content) < 2_000
            assert catalogues()[locale]["status.unsaved"] in status.content
