"""Throwaway databases on the PostgreSQL server that $BABBLE_TEST_DATABASE_URL names."""

import os
import uuid
from contextlib import contextmanager

import sqlalchemy as sa

SERVER_URL = os.environ.get("BABBLE_TEST_DATABASE_URL", "")


@contextmanager
def fresh_database():
    url, name = sa.make_url(SERVER_URL), f"babble_test_{uuid.uuid4().hex}"
    server = sa.create_engine(
        url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
    )
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
