"""The sizes at which the running bot changes its ways. `Settings` carries them, to the worker process too."""

from dataclasses import dataclass


@dataclass(slots=True)
class Sizes:
    # An index file's size is a weight: about the bytes of its text. Less is indexed in memory instead.
    smallest_index: int = 320_000  # 5,000 usual messages
    largest_index: int = 16_000_000  # one deletion rewrites one file, so this bounds its writing and memory
    smallest_copied_bytes: int = 2**20  # a smaller pretrained model takes little memory, so it is not mapped
    # Past this much chat, new messages are left for catch-up to fetch. A usual message counts two, a long one more,
    # and one server may fill only half. Erasures are always taken.
    queued_chat: int = 100_000
    history_page: int = 100  # messages; Discord gives no more
