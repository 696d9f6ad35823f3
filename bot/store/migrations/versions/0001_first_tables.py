"""Create the first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _table(name: str, key: str, numbers: str, text: str = "", flags: str = "", **indexes: str) -> None:
    op.create_table(
        name,
        sa.Column(key, _SERIAL, primary_key=True, autoincrement=key == "seq"),
        *(sa.Column(number, sa.BigInteger, nullable=False) for number in numbers.split()),
        *(sa.Column(column, sa.Text, nullable=False) for column in text.split()),
        *(sa.Column(flag, sa.Boolean, nullable=False) for flag in flags.split()),
        sqlite_autoincrement=key == "seq",
    )
    for suffix, columns in indexes.items():
        op.create_index(f"{name}_{suffix}", name, columns.split(), unique=suffix == "by_id")


def upgrade() -> None:
    _table(
        "messages",
        "seq",
        "id guild channel place author version",
        "content",
        by_id="id",
        by_place="place id",
        by_channel="channel seq id",
        by_author="author guild",
    )
    _table(
        "places",
        "id",
        "guild channel parent since cursor history_before history_read",
        flags="is_shut_out",
        by_guild="guild",
    )
    _table("guilds", "id", "", "settings")
    _table("prompts", "id", "guild channel place author", "content", by_author="author")
    _table("tombstones", "id", "guild version", by_guild="guild")
    _table("erased_members", "seq", "guild member before", by_member="member", by_guild="guild")
    _table("erased_threads", "id", "guild", by_guild="guild")
    _table("resets", "channel", "guild at_ms")
    _table("unswept", "seq", "")
