import pytest

from bot.gateway import pacer
from tests.gateway.scene import Scene


@pytest.fixture
async def stage(discord, settings, monkeypatch):
    """A scene whose bot has not been started."""
    monkeypatch.setattr(pacer, "REQUEST_SECONDS", 0.001)
    discord.ack_deadline = 15  # the machine may be busy; one test checks the acknowledgement itself
    scene = Scene(discord, settings)
    yield scene
    await scene.stop()


@pytest.fixture
async def scene(stage):
    await stage.start()
    return stage
