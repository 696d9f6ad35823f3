"""A way to the database that a test can cut."""

import asyncio
from contextlib import suppress

import sqlalchemy as sa


class Relay:
    """Use as `async with Relay(url) as relay`, and give the bot `relay.url`."""

    def __init__(self, url):
        self._target = sa.make_url(url)
        self._writers = set()
        self._is_cut = False
        self._is_flowing = asyncio.Event()
        self._is_flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        self.url = self._target.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        return self

    async def __aexit__(self, *exception):
        self.mend()
        self.cut()
        self._server.close()

    def cut(self):
        """As when the server stops: every connection ends."""
        self._is_cut = True
        for writer in self._writers:
            writer.transport.abort()

    def freeze(self):
        """As when the network fails: nothing is answered, and nothing is refused."""
        self._is_flowing.clear()

    def mend(self):
        self._is_cut = False
        self._is_flowing.set()

    async def _serve(self, reader, writer):
        if self._is_cut:
            return writer.transport.abort()
        answers, onward = await asyncio.open_connection(self._target.host, self._target.port or 5432)
        await asyncio.gather(self._copy(reader, onward), self._copy(answers, writer))

    async def _copy(self, reader, writer):
        self._writers.add(writer)
        with suppress(ConnectionError):
            while not self._is_cut and (data := await reader.read(1 << 16)):
                await self._is_flowing.wait()
                writer.write(data)
        self._writers.discard(writer)
        writer.close()
