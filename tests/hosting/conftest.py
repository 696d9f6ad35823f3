import pytest

from tests.store.conftest import either_settings, postgres_url  # noqa: F401


@pytest.fixture(autouse=True)
def patient(discord):
    discord.ack_deadline = 15  # the machine may be busy
