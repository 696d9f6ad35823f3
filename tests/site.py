"""A server with two members, and the installation of the bot that serves it."""

import json
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from itertools import product

from discord import Locale

from bot.corpus.discover import find_sources
from bot.errors import BabbleError
from bot.gateway.catalogue import words_for
from bot.message import Message
from bot.ngram.index.builder import build_segments
from bot.ngram.index.file import write_draft
from bot.services.channels.stored import read_channel
from bot.services.files.pretrained import model_path
from bot.services.training import trainer
from tests.loopback import BotProcess, eventually
from tests.running import NEVER, SMALL_INDEX, learned, quick_timings, running_bot, settled, worker_thread


def files_holding(settings, *words):
    """The files in the data and models folders whose raw bytes hold any of `words`."""
    found = []
    for path in [*settings.data.rglob("*"), *settings.models.rglob("*")]:
        # Closing a file that SQLite has open in this process drops its locks, which only other processes notice.
        with suppress(OSError):  # a folder, or a draft that has just gone
            content = path.read_bytes()
            found += [path.name] * any(word.encode() in content for word in words)
    return found


def stored_texts(settings, channel):
    """As a program beside the bot sees them; None until the bot has seen the channel."""
    with suppress(BabbleError):
        return sorted(message.content for message in read_channel(settings, channel.id).messages())


def english(key, **values):
    return words_for(Locale.american_english, key, **values)


def chatter(topic):
    """Enough different lines for a channel to need no starter text. Each has `topic` in it."""
    subjects = "we", "they", "my neighbours", "the cooks"
    verbs = "like", "found", "painted", "sold"
    endings = "today", "at the market", "last winter", "before the rain came"
    return [f"{who} {did} the {topic} {when}" for who, did, when in product(subjects, verbs, endings)]


def pretrain(settings, channel, lines):
    settings.models.mkdir(exist_ok=True)
    path = model_path(settings.models, channel.id)
    write_draft(path, build_segments([[Message(line) for line in lines]])).replace(path)
    return path


def numbered(text, count):
    return [f"{text} {number:04}" for number in range(count)]


class Site:
    """Every method acts in #general as the author, or as the owner for an admin's command, unless told otherwise."""

    def __init__(self, discord, settings):
        self.discord, self.settings, self.timings = discord, settings, quick_timings()
        discord.ack_deadline = 15  # the machine may be busy; one test checks the acknowledgement itself
        self.server = discord.add_server(channels=("general", "other"))
        self.general, self.other = self.server.channel("general"), self.server.channel("other")
        self.author, self.bystander = (
            discord.add_member(self.server, name) for name in ("author", "bystander")
        )
        self.client = self._start_worker = None
        self._running = AsyncExitStack()

    @property
    def services(self):
        return self.client.services

    def use_small_indexes(self):
        self.settings.sizes.smallest_index, self._start_worker = SMALL_INDEX, worker_thread

    def hold_back_the_audit(self):
        self.timings.audit_delay_seconds = NEVER

    async def start(self, *, wait=True):
        self.client = await self._running.enter_async_context(
            running_bot(self.discord, self.settings, self.timings, self._start_worker)
        )
        if wait:
            await self.idle()

    async def stop(self):
        await self._running.aclose()

    @asynccontextmanager
    async def down(self):
        await self.idle()
        await self.stop()
        yield
        await self.start()

    @asynccontextmanager
    async def off_the_gateway(self):
        await self.idle()
        is_back = self.client.wait_for("shard_ready", timeout=60)
        async with self.discord.disconnected():
            yield
        await is_back
        await self.idle()

    async def restart(self):
        async with self.down():
            pass

    async def idle(self):
        """Wait until all events are stored, and no background work is left."""

        async def is_idle():
            await settled(self.discord, self.client)
            has_audited = self.client.parts.audit.is_idle or self.timings.audit_delay_seconds == NEVER
            return self.services.tasks.is_idle and has_audited

        await eventually(is_idle, 60, "the bot to finish its background work")
        await self.services.write_queue.saved()

    def say(self, text, channel=None, author=None, **options):
        return self.discord.say(channel or self.general, author or self.author, text, **options)

    def say_all(self, texts, channel=None, author=None, **options):
        return [self.say(text, channel, author, **options) for text in texts]

    async def chat(self, *texts, channel=None, author=None):
        """Say them, and wait until they are stored."""
        said = self.say_all(texts, channel, author)
        await settled(self.discord, self.client)
        return said

    async def posts_after(self, *messages):
        """All that the bot posts in answer to these messages, which have just been sent."""
        await self.idle()
        return [post for post in self.discord.posts if post.message.id > messages[0].id]

    async def texts(self, channel=None):
        await self.idle()
        return await learned(self.discord, self.client, channel or self.general)

    async def messages(self):
        """What #general holds just now, without waiting for background work."""
        return list(
            (await self.services.model_cache.open(self.server.id, self.general.id)).current().messages()
        )

    async def sweep(self):
        await self.idle()
        return await self.services.sweeper.sweep()

    def on_disk(self, *words):
        return files_holding(self.settings, *words)

    def index_files(self):
        return sorted((self.settings.data / "indexes").glob("*/*"))

    async def run(self, path, channel=None, user=None, /, **options):
        user = user or (self.server.owner if path.startswith("babble-admin") else self.author)
        return await self.discord.command(path, channel or self.general, user, **options)

    async def answer(self, path, channel=None, user=None, /, **options):
        return await (await self.run(path, channel, user, **options)).answer(within=60)

    async def admin(self, name, channel=None, /, **options):
        return await self.answer(f"babble-admin {name}", channel, **options)

    async def babble(self, prompt=None, *, channel=None, user=None, **options):
        return await self.answer("babble", channel, user, prompt=prompt, **options)

    async def heard(self, prompt=None, *, times=6, **options):
        """Several replies, as one lower-case text."""
        return "\n".join([(await self.babble(prompt, **options)).content.lower() for _ in range(times)])

    async def click(self, answer, label, user=None, **options):
        return await (await self.discord.click(answer, label, user or self.author, **options)).answer()

    async def confirm(self, path, channel=None, user=None, /, **options):
        asked = await self.run(path, channel, user, **options)
        return await self.click(await asked.answer(), "Confirm", asked.user)

    async def history(self, channel=None):
        return await (await self.run("babble-admin history", channel)).answer("Finished", within=60)

    def export_file(self, messages, name="export.jsonl", *, with_origin=False):
        """JSON Lines with ids, as `babble export` writes them."""
        rows = (
            {"id": str(each.id), "author": str(each.author.id), "content": each.content}
            | ({"thread": str(each.channel.id)} if each.channel.parent or with_origin else {})
            for each in messages
        )
        path = self.settings.data.parent / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    def prose_file(self, text):
        path = self.settings.data.parent / "prose.txt"
        path.write_text(text, "utf-8")
        return path

    def train(self, *files, channel=None, out=None):
        sources = find_sources(files, lambda size: None)
        targets = trainer.plan(self.settings, sources, 0 if out else (channel or self.general).id, out)
        trainer.train(self.settings, targets, replace=False)
        return targets[0].path

    def process(self, *arguments, **options):
        return BotProcess(self.discord, self.settings.data.parent, *arguments, **options)

    async def cli(self, *arguments):
        async with self.process(*arguments) as process:
            assert await process.wait() == 0, process.log
            return process.log

    @contextmanager
    def locked_database(self):
        with closing(sqlite3.connect(self.settings.sqlite_file, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
