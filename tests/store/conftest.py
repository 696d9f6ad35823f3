import os
import uuid
from contextlib import closing

import pytest
import sqlalchemy as sa
from msgspec.structs import replace

from bot.store.reading import Store


@pytest.fixture
def postgres_url():
    """A fresh database on the server that $BABBLE_TEST_DATABASE_URL names."""
    if not (address := os.environ.get("BABBLE_TEST_DATABASE_URL")):
        pytest.skip("BABBLE_TEST_DATABASE_URL names no PostgreSQL server")
    url, name = sa.make_url(address), f"babble_test_{uuid.uuid4().hex}"
    server = sa.create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_settings(request, settings):
    if request.param == "sqlite":
        return settings
    return replace(settings, database_url=request.getfixturevalue("postgres_url"))


@pytest.fixture
def store(either_settings):
    with closing(Store(either_settings)) as opened:
        yield opened
