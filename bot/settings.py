"""The host's settings, from the environment or from `.env` in the working directory."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from dotenv import dotenv_values

from bot.errors import BabbleError
from bot.sizes import Sizes

_Numbers = Annotated[str, msgspec.Meta(pattern=r"^\d+(\s*,\s*\d+)*$")]


@cache
def _numbers_in(listed: str) -> frozenset[int]:
    return frozenset(map(int, listed.split(",")))


class Settings(msgspec.Struct, frozen=True, rename=lambda name: f"BABBLE_{name.upper()}"):
    token: str = msgspec.field(default="", name="DISCORD_TOKEN")
    models_dir: str = "models"
    data_dir: str = "data"
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    cache_mb: Annotated[int, msgspec.Meta(ge=1)] = 160
    database_url: str = ""
    servers: _Numbers = ""
    contact: str = ""
    keep_days: Annotated[int, msgspec.Meta(ge=0)] = 0
    shard_ids: _Numbers = ""
    shard_count: Annotated[int, msgspec.Meta(ge=1)] | None = None
    metrics_port: Annotated[int, msgspec.Meta(ge=1, le=65535)] | None = None
    metrics_host: str = "127.0.0.1"
    sizes: Sizes = msgspec.field(default_factory=Sizes)  # not for the host to set

    def __repr__(self) -> str:
        return "Settings(...)"  # the token and the database's password must never reach a log

    @property
    def models(self) -> Path:
        return Path(self.models_dir).expanduser().absolute()

    @property
    def data(self) -> Path:
        return Path(self.data_dir).expanduser().absolute()

    @property
    def sqlite_file(self) -> Path:
        return self.data / "babble.sqlite3"

    @property
    def has_store(self) -> bool:
        return bool(self.database_url) or self.sqlite_file.exists()

    @property
    def shards(self) -> list[int] | None:
        return sorted(_numbers_in(self.shard_ids)) if self.shard_ids else None

    def allows(self, server: int) -> bool:
        """Whether the bot may learn and speak in a server."""
        return not self.servers or server in _numbers_in(self.servers)


def load_settings() -> Settings:
    try:
        found = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeDecodeError) as error:
        raise BabbleError(
            f"Cannot read {Path('.env').absolute()}. Save it as UTF-8, and let me read it."
        ) from error
    values = {
        name.upper(): value.strip()
        for name, value in [*found.items(), *os.environ.items()]
        if value and value.strip()
    }
    values["BABBLE_LOG_LEVEL"] = values.get("BABBLE_LOG_LEVEL", "INFO").upper()
    try:
        settings = msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, name = re.split(r" - at `\$\.", str(error))
        raise BabbleError(f"{name.rstrip('`')} is not valid: {problem}. See config.example.env.") from error
    if settings.shards and settings.shards[-1] >= (settings.shard_count or 0):
        raise BabbleError("BABBLE_SHARD_IDS needs a BABBLE_SHARD_COUNT that is greater than every id in it.")
    return settings
