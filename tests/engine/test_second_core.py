import multiprocessing
import os
import time
from functools import partial

import pytest

from bot.ngram.index import second_core
from bot.ngram.index.encoder import TOKENS, Encoder
from bot.ngram.index.helper import Helper

TEXTS = [
    f"猫が魚を{number % 5000}匹食べたそうですが、 my password is hunter{number}" for number in range(12_000)
]
BATCHES = [TEXTS[start : start + 1_500] for start in range(0, len(TEXTS), 1_000)]

pytestmark = pytest.mark.skipif(os.cpu_count() == 1, reason="needs two cores")


def encoded(batches):
    encoder = Encoder(TOKENS)
    arrays = [array for batch in batches for array in encoder.add(batch)] + encoder.finish()
    return [array.tolist() for array in arrays], list(encoder.entries)


def process_once_there_is(awaited, made):
    """Says which process ran it, so two of these can show that they ran at once."""
    made.touch()
    while not awaited.exists():
        time.sleep(0.01)
    return os.getpid()


@pytest.fixture
def new_processes():
    others = set(multiprocessing.active_children())
    return lambda: set(multiprocessing.active_children()) - others


def test_while_the_helper_has_the_oldest_jobs_its_parent_does_the_newest(tmp_path, new_processes):
    begun, released = tmp_path / "begun", tmp_path / "released"
    helper = Helper(bool)
    oldest = [helper.begin(partial(process_once_there_is, released, begun)) for _ in range(2)]
    newest = helper.begin(partial(process_once_there_is, begun, released))
    process_once_there_is(begun, tmp_path / "seen")
    (process,) = new_processes()

    assert [oldest[0](), newest()] == [process.pid, os.getpid()]
    helper.stop()


def test_two_processes_give_the_numbers_of_one_even_if_the_helper_dies(new_processes):
    def dying_halfway():
        yield from BATCHES[:8]
        (process,) = new_processes()
        process.kill()
        yield from BATCHES[8:]

    expected = encoded(BATCHES)
    with second_core.allowed(second_core.FEWEST_BYTES):
        assert encoded(BATCHES) == expected
        assert encoded(dying_halfway()) == expected
        assert encoded(BATCHES) == expected


def test_a_process_starts_only_for_a_large_text_and_only_while_it_is_allowed(new_processes):
    encoded(BATCHES)
    with second_core.allowed():
        encoded(BATCHES[:1])
        assert not new_processes()
        encoded(BATCHES)
        assert new_processes()
    assert not new_processes()


def test_on_one_core_no_work_is_put_off():
    """The worker ends an indexing job by the time that its batches have taken so far."""
    assert len(Encoder(TOKENS).add(TEXTS[:10])) == 1


def test_an_encoder_within_another_keeps_its_own_numbers():
    """Training from an outdated model runs one builder within another."""
    inner = []

    def with_another_between():
        for batch in BATCHES[:3]:
            inner.append(encoded(BATCHES[-1:]))
            yield batch

    with second_core.allowed(second_core.FEWEST_BYTES):
        outer = encoded(with_another_between())

    assert (outer, inner) == (encoded(BATCHES[:3]), [encoded(BATCHES[-1:])] * 3)
