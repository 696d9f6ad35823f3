"""`/phrases`. Each test that draws starts a worker process, so they are few."""

import asyncio

from bot.services.replying import phrasebook
from bot.study import phrases
from tests.loopback import BOT_DEFAULT, bits
from tests.site import chatter, english


async def test_phrases_are_listed_and_charted_elsewhere_without_blocked_or_erased_words(live, monkeypatch):
    monkeypatch.setattr(phrases, "draw_phrases", None)  # only the worker process can draw now
    await live.chat(*chatter("purple walrus"), *["it was ||the butler|| at https://example.com/plot"] * 9)
    await live.chat(*chatter("tiny quokka"), author=live.bystander)

    channel = await live.answer("phrases")
    assert "purple walrus" in channel.content
    assert "tiny quokka" in channel.content
    assert "butler" not in channel.content
    assert "example" not in channel.content
    assert channel.files["phrases.png"].startswith(b"\x89PNG")
    assert not channel.ephemeral

    own = await live.answer(
        "phrases", member=live.author, app_permissions=BOT_DEFAULT & ~bits("attach_files")
    )
    assert "walrus" in own.content
    assert "quokka" not in own.content
    assert not own.files

    await live.answer("privacy imitation", None, live.bystander, allowed=True)
    both = await live.answer("phrases", versus=live.bystander)
    owners = {line.split()[1] for line in both.content.splitlines() if "quokka" in line}
    assert owners == {f"{live.bystander.mention}:"}
    assert not both.can_ping

    await live.admin("block", word="WALRUSES")
    await live.click(await live.answer("privacy optout", None, live.bystander), "Confirm", live.bystander)
    after = await live.answer("phrases")
    assert "walrus" not in after.content
    assert "quokka" not in after.content
    assert after.files

    for nothing in (
        await live.answer("phrases", member=live.bystander),
        await live.answer("phrases", live.other),
    ):
        assert (nothing.content, nothing.ephemeral) == (english("phrases.too_little"), True)


async def test_only_members_who_may_be_imitated_can_be_shown(live):
    for options in {"member": live.bystander}, {"versus": live.bystander}:
        answer = await live.answer("phrases", **options)
        assert (answer.content, answer.ephemeral) == (english("like.not_allowed"), True)
    assert (await live.answer("phrases", versus=live.author)).content == english("phrases.same_member")


async def test_a_crowd_of_requests_is_turned_away_rather_than_queued(live, monkeypatch):
    drawn = asyncio.Event()

    async def slowly(*_, **__):
        await drawn.wait()
        return phrasebook.Study([("purple walrus", 2, None)], b"chart", [])

    with monkeypatch.context() as patch:
        patch.setattr(live.client.services.worker, "run", slowly)
        first, *_ = [await live.run("phrases") for _ in range(phrasebook.MOST_WAITING)]
        assert (await live.answer("phrases")).content == english("phrases.busy")
        drawn.set()
        assert "purple walrus" in (await first.answer()).content
        assert "purple walrus" in (await live.answer("phrases")).content


async def test_the_chart_of_a_channel_that_the_bot_cannot_view_has_no_made_up_name(live, monkeypatch):
    titles, study = [], live.client.services.phrasebook.study
    monkeypatch.setattr(
        live.client.services.phrasebook,
        "study",
        lambda *given: titles.append(given[2]) or study(*given),
    )
    await live.answer("phrases")
    live.discord.overwrite(live.general, live.discord.bot, deny="view_channel")

    await live.answer("phrases")

    assert titles == ["Phrases of #general", "Phrases of this channel"]


async def test_a_phrase_that_was_deleted_in_a_gap_is_not_shown(live):
    live.hold_back_the_audit()
    doomed = await live.chat(*chatter("purple walrus"))
    await live.chat(*chatter("golden quokka"), *(f"line {number}" for number in range(150)))
    assert "walrus" in (await live.answer("phrases")).content
    await live.stop()
    live.discord.bulk_delete(doomed)
    await live.start()

    shown = (await live.answer("phrases")).content

    assert ("quokka" in shown, "walrus" in shown) == (True, False)
