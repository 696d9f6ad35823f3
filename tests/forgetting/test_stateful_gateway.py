"""Whatever the bot misses of Discord, it never says what is gone, and ends up holding exactly what it may."""

import asyncio
import re
import tempfile
from contextlib import AsyncExitStack
from itertools import count

from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bot.settings import Settings
from tests.loopback import Discord
from tests.site import Site

PAGE = 4
picks = st.integers(0, 1000)
# What members do while the bot cannot hear it.
doings = st.lists(
    st.tuples(st.sampled_from(["say", "say in the thread", "edit", "delete"]), picks), max_size=8
)


class Gaps(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        folder = self.stack.enter_context(tempfile.TemporaryDirectory())
        self.discord = self.run(self.stack.enter_async_context(Discord(ack_deadline=15)))
        self.site = Site(self.discord, Settings(data_dir=f"{folder}/data", models_dir=f"{folder}/models"))
        self.site.use_small_indexes()
        self.site.settings.sizes.history_page = PAGE
        self.stack.push_async_callback(self.site.stop)
        self.thread = self.discord.add_thread(self.site.general)
        self.words = (f"word{'x' * (number // 26)}{chr(ord('a') + number % 26)}q" for number in count())
        self.standing = []  # in Discord
        self.allowed = set()  # those that the bot may hold
        self.gone = []  # words that it must never say
        self.run(self.site.start())

    def run(self, work):
        return self.runner.run(work)

    def teardown(self):
        try:
            self.discord.world.next_id.skip(days=2)  # so that an audit is due
            for _ in range(2):  # the first may only finish one that was cut short
                self.run(self.site.restart())
                self.discord.world.next_id.skip(days=2)
            expected = sorted(each.content for each in self.standing if each in self.allowed)
            assert self.run(self.site.texts()) == expected
        finally:
            self.run(self.stack.aclose())
            self.runner.close()

    def do(self, doings, *, is_for_the_bot=True):
        for doing, number in doings:
            if doing.startswith("say"):
                message = self.site.say(
                    f"the {next(self.words)} is here", self.thread if "thread" in doing else None
                )
                self.standing.append(message)
                if is_for_the_bot:
                    self.allowed.add(message)
            elif self.standing:
                message = self.standing[number % len(self.standing)]
                self.gone.append(message.content.split()[1])
                if doing == "edit":
                    self.discord.edit(message, f"the {next(self.words)} was edited")
                else:
                    self.discord.delete(message)
                    self.standing.remove(message)

    async def during(self, gap, change):
        async with getattr(self.site, gap)():
            change()

    @initialize()
    def fill_several_pages(self):
        self.do([("say", 0)] * 3 * PAGE)

    @rule(doings=doings)
    def chat(self, doings):
        self.do(doings)

    @rule(
        doings=doings,
        gap=st.sampled_from(["down", "off_the_gateway"]),
        status=st.sampled_from([403, 503]),
        refusals=st.integers(0, 3),
    )
    def miss(self, doings, gap, status, refusals):
        def change():
            self.do(doings)
            self.discord.fail_next("GET .*/messages", status, times=refusals)

        self.run(self.during(gap, change))

    @rule(doings=doings, gap=st.sampled_from(["down", "off_the_gateway"]))
    def remove_and_invite_again(self, doings, gap):
        def change():
            self.discord.kick(self.site.server)
            self.do(doings, is_for_the_bot=False)
            self.discord.join(self.site.server)

        self.run(self.during(gap, change))
        self.allowed.clear()

    @rule(doings=doings)
    def lose_access(self, doings):
        self.run(self.site.idle())
        self.discord.overwrite(self.site.general, self.discord.bot, deny="view_channel")
        self.run(self.site.idle())
        self.do(doings, is_for_the_bot=False)
        self.discord.overwrite(self.site.general, self.discord.bot)
        self.run(self.site.idle())

    @rule(doings=doings)
    def outage(self, doings):
        self.run(self.site.idle())
        self.discord.start_outage(self.site.server)
        self.run(self.site.idle())
        self.do(doings)
        self.discord.end_outage(self.site.server)
        self.run(self.site.idle())

    @precondition(lambda self: self.gone)
    @rule()
    def ask_for_what_is_gone(self):
        unwanted = {
            *self.gone,
            *(each.content.split()[1] for each in self.standing if each not in self.allowed),
        }
        asker = self.discord.add_user("asker")
        for word in self.gone[-3:]:
            reply = self.run(self.site.answer("babble", None, asker, prompt=word))
            assert not unwanted.intersection(re.findall(r"\w+", reply.content.lower()))


def test_downtime_lost_sessions_invitations_lost_access_and_refusals():
    run_state_machine_as_test(Gaps, settings=hypothesis_settings(max_examples=6, stateful_step_count=12))
