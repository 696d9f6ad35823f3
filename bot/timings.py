"""How long the running bot waits, and how often it lets things happen. The entry point hands them in."""

from dataclasses import dataclass
from typing import NamedTuple


class Rate(NamedTuple):
    times: int
    seconds: float


@dataclass(slots=True)
class Timings:
    # Reading from Discord
    request_seconds: float = 0.1  # a fifth of Discord's 50 requests a second
    first_retry_seconds: float = 1  # for Discord and for the database
    check_seconds: float = 1.5  # a reply's wait for its sources to be compared
    audit_delay_seconds: float = 0  # from a gap to the audit's first page
    register_retry_seconds: float = 30

    # Answering
    defer_seconds: float = 0.7  # Discord allows three, but answering outright saves a round trip
    confirm_seconds: float = 120
    progress_seconds: float = 2
    commands: Rate = Rate(30, 20)  # for each member: well above what a person types
    heavy_commands: Rate = Rate(6, 60)  # those that read a whole channel or server
    replies_to_a_member: Rate = Rate(3, 15)
    replies_in_a_channel: Rate = Rate(12, 15)
    chime_tries: Rate = Rate(5, 1)  # in one server; each costs a reply's work, even where nothing is apt

    # Upkeep
    expiry_seconds: float = 3600  # the cutoff moves once a day, and this is how late that may be noticed
    sweep_seconds: float = 600  # erased text is promised gone in 15 minutes, which leaves time for retries
    first_hurried_seconds: float = 1
    worker_idle_seconds: float = 20
    sweep_retry_seconds: float = 60
    gather_seconds: float = 0.1  # for a larger batch of changes, unless someone is waiting
    busy_seconds: float = 2  # for another program's lock on SQLite; read once, at the start
    log_patience_seconds: float = 10  # for another program to stop reading SQLite's write-ahead log
    erasing_step_seconds: float = 0.01  # of a large erasure; other servers' writes wait for one step
    stalled_seconds: float = 30  # after which a write that has not ended fails the health check
    poll_seconds: float = 1  # for the host's orders, and for opt-outs at other hosts
    summary_seconds: float = 3600
