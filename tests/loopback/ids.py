"""Snowflakes: ids that rise with the clock."""

import time
from datetime import UTC, datetime, timedelta

EPOCH = datetime(2015, 1, 1, tzinfo=UTC)
EPOCH_MS = int(EPOCH.timestamp()) * 1000


class Snowflakes:
    def __init__(self):
        self._last = 0

    def __call__(self):
        self._last = max(self._last + 1, (time.time_ns() // 1_000_000 - EPOCH_MS) << 22)
        return self._last

    def on_shard(self, shard, count):
        # Waits for the right millisecond, since skipping ahead would date later ids in the future.
        while shard_of(self(), count) != shard % count:
            pass
        return self._last


def shard_of(server_id, count):
    return (server_id >> 22) % count


def time_of(snowflake):
    return EPOCH + timedelta(milliseconds=snowflake >> 22)


def distinct_time_of(snowflake):
    """A time that differs for ids of one millisecond, so that paging by time skips nothing."""
    return time_of(snowflake) + timedelta(microseconds=snowflake & 0x3FFFFF)
