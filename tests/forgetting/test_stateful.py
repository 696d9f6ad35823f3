"""After any sequence of steps, a channel's model counts the same n-grams as one built afresh."""

import asyncio
import json
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from bot.corpus.discover import find_sources
from bot.message import Message
from bot.ngram.index.builder import build_parts
from bot.ngram.index.model import Model
from bot.services.channels.stored import read_channel
from bot.services.files import indexes
from bot.services.hosting.runtime import running_services
from bot.services.learning.learner import Said
from bot.services.training import trainer
from bot.settings import Settings
from bot.store.records import Place
from tests.running import SMALL_INDEX, worker_thread

GUILD, CHANNEL, THREAD = 1, 2, 3
WORDS = ["the", "The", "cat", "sat", "on", "mats.", "猫が好き", "🐈"]

texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
members = st.sampled_from([10**17 + number for number in range(3)])
chat = st.lists(st.tuples(members, texts), min_size=1, max_size=12)
picks = st.integers(0, 1000)


def ngram_counts(model):
    """The trigrams that a walk can reach through the index, and so their prefixes too."""
    counts = Counter()
    for part in model.parts:
        segment = part.segment
        forms = segment.vocabulary.forms[segment.tokens[:] >> 1].tolist()
        positions = segment.index.positions
        for start in positions[part.mask()[segment.message_at(np.maximum(positions, 1))]].tolist():
            first, second, third = forms[start : start + 3]
            if first:  # what follows a message's end depends on its neighbour
                counts[first, second, third if second else 0] += 1
    return counts


class Forgetting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.settings = Settings(data_dir=f"{self.folder.name}/data", models_dir=f"{self.folder.name}/models")
        self.settings.sizes.smallest_index = SMALL_INDEX
        self.runner, self.running = asyncio.Runner(), AsyncExitStack()
        self.ids = count(2**50, 2**23)
        self.events = []
        self.surviving = {}
        self.opted_out = set()
        self.start()
        self.services.learner.places.save(
            Place(CHANNEL, GUILD, CHANNEL), Place(THREAD, GUILD, CHANNEL, CHANNEL)
        )

    def start(self):
        self.services = self.runner.run(
            self.running.enter_async_context(running_services(self.settings, start_worker=worker_thread))
        )

    def teardown(self):
        try:
            self.compare()
        finally:
            self.runner.run(self.running.aclose())
            self.runner.close()
            self.folder.cleanup()

    def hear(self, place, said):
        learner = self.services.learner
        learner.hear(learner.places[place], said, is_hidden=False)

    def pick(self, number):
        return list(self.surviving.values())[number % len(self.surviving)] if self.surviving else None

    @initialize(lines=chat)
    def pretrain(self, lines):
        old = [Message(text, str(member), next(self.ids), CHANNEL) for member, text in lines]
        self.export = Path(self.folder.name, "export.jsonl")
        rows = ({"id": each.id, "author": each.author, "content": each.content} for each in old)
        self.export.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        self.surviving |= {message.id: message for message in old}
        self.train_on_the_old_export()

    @rule()
    def train_on_the_old_export(self):
        self.runner.run(self.services.sweeper.sweep())
        targets = trainer.plan(self.settings, find_sources([self.export], lambda size: None), CHANNEL, None)
        trainer.train(self.settings, targets, replace=False)

    @rule(lines=chat, place=st.sampled_from([CHANNEL, THREAD]))
    def learn(self, lines, place):
        for member, text in lines:
            said = Said(next(self.ids), member, text)
            self.events.append((place, said))
            self.hear(place, said)
            if member not in self.opted_out:
                self.surviving[said.id] = Message(text, str(member), said.id, place)

    @rule(number=picks, text=texts)
    def edit(self, number, text):
        if message := self.pick(number):
            message.content = text
            self.events.append((message.thread, Said(message.id, int(message.author), text, next(self.ids))))
            self.hear(*self.events[-1])

    @rule(numbers=st.lists(picks, max_size=5))
    def repeat_events(self, numbers):
        for number in numbers if self.events else ():
            self.hear(*self.events[number % len(self.events)])

    @rule(numbers=st.lists(picks, min_size=1, max_size=4))
    def delete(self, numbers):
        for message in filter(None, map(self.pick, numbers)):
            self.services.learner.delete(GUILD, [self.surviving.pop(message.id).id])

    def drop(self, member):
        self.surviving = {each.id: each for each in self.surviving.values() if each.author != str(member)}

    @rule(member=members)
    def forget_member(self, member):
        self.services.learner.erase_member(GUILD, member, next(self.ids))
        self.drop(member)

    @rule(member=members)
    def opt_out_or_in(self, member):
        if member in self.opted_out:
            self.services.learner.opt_in(member, next(self.ids))
        else:
            self.services.learner.opt_out(member)
            self.drop(member)
        self.opted_out ^= {member}

    @rule()
    def merge(self):
        async def merge():
            await self.services.write_queue.saved()
            await self.services.worker.run(indexes.update_index, self.settings, CHANNEL, False)
            self.services.model_cache.reload([CHANNEL])

        self.runner.run(merge())

    @rule()
    def sweep(self):
        assert self.runner.run(self.services.sweeper.sweep())

    @rule()
    def restart(self):
        self.runner.run(self.running.aclose())
        self.start()

    @rule()
    def compare(self):
        """A rule, not an invariant, so that changes also pile up unread."""
        self.runner.run(self.services.write_queue.saved())
        opened = self.runner.run(self.services.model_cache.open(GUILD, CHANNEL))
        expected = sorted((each.id, each.content) for each in self.surviving.values())
        afresh = ngram_counts(Model(build_parts(list(self.surviving.values()))))
        for model in opened.current(), read_channel(self.settings, CHANNEL):
            assert sorted((each.id, each.content) for each in model.messages()) == expected
            assert ngram_counts(model) == afresh


def test_any_steps_leave_the_counts_of_a_model_built_afresh():
    limits = hypothesis_settings(max_examples=15, stateful_step_count=40)

    run_state_machine_as_test(Forgetting, settings=limits)
