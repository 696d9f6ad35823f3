from contextlib import closing

import pytest
from msgspec.structs import replace

from bot.store.reading import Store
from tests.postgres import SERVER_URL, fresh_database


@pytest.fixture
def postgres_url():
    if not SERVER_URL:
        pytest.skip("BABBLE_TEST_DATABASE_URL names no PostgreSQL server")
    with fresh_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def either_settings(request, settings):
    if request.param == "sqlite":
        return settings
    return replace(settings, database_url=request.getfixturevalue("postgres_url"))


@pytest.fixture
def store(either_settings):
    with closing(Store(either_settings)) as opened:
        yield opened
