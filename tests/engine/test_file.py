import random
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from bot.message import Message
from bot.ngram.index import file
from bot.ngram.index.builder import build_segments
from bot.ngram.index.file import UnreadableModel, read_header, read_model, write_draft
from bot.ngram.reply.engine import ReplyEngine

MESSAGES = [Message("the kettle is on", "7", 99, 5, 120), Message("猫が好き。", "b"), Message("학교에 가요")]


def saved(path, segments=None):
    return write_draft(path, segments or build_segments([MESSAGES])).replace(path)


def test_a_saved_model_holds_its_messages(tmp_path):
    assert list(read_model(saved(tmp_path / "m.babble")).messages()) == MESSAGES


@pytest.mark.parametrize("others", [[], MESSAGES])
def test_reply_links_and_times_are_kept_whether_most_messages_have_them_or_few(tmp_path, others):
    messages = [*others, Message("so am i", "a", -4, -2, 0, -3, 1_700_000_000_000)]
    assert list(read_model(saved(tmp_path / "m.babble", build_segments([messages]))).messages()) == messages


def test_the_header_holds_the_time_of_training(tmp_path):
    assert (
        read_header(write_draft(tmp_path / "m.babble", [], 1_700_000_000_123)).trained_ms == 1_700_000_000_123
    )
    assert read_header(Path(__file__).parent / "format-1.model").trained_ms == 0


def test_a_file_of_format_1_still_opens():
    model = read_model(Path(__file__).parent / "format-1.model")
    assert list(model.messages()) == MESSAGES
    assert ReplyEngine(0).reply(model, "kettles").matched == ("kettles",)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_a_model_is_owner_only(tmp_path):
    assert saved(tmp_path / "m.babble").stat().st_mode & 0o077 == 0


def test_damage_anywhere_is_named_or_harmless(tmp_path):
    path = saved(tmp_path / "m.babble")
    whole, rng, noticed = path.read_bytes(), random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged if rng.random() < 0.8 else whole[: rng.randrange(len(whole))])
        try:
            assert list(read_model(path).messages()) == MESSAGES
        except UnreadableModel as error:
            assert "m.babble" in str(error)
            noticed += 1
    assert noticed > 75


def test_arrays_that_do_not_belong_together_are_refused(tmp_path):
    [segment] = build_segments([MESSAGES])
    path = saved(tmp_path / "m.babble", [replace(segment, offsets=segment.offsets[1:])])
    with pytest.raises(UnreadableModel, match="damaged"):
        read_model(path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(file, "FORMAT_VERSION", file.FORMAT_VERSION + 1)
        path = saved(tmp_path / "m.babble")
    with pytest.raises(UnreadableModel, match=r"m\.babble is from a newer Babble"):
        read_model(path)


def test_a_model_from_another_tokenizer_is_indexed_again(tmp_path, monkeypatch):
    [segment] = build_segments([MESSAGES])
    other_keys = replace(segment.vocabulary, keys=np.zeros_like(segment.vocabulary.keys))
    with monkeypatch.context() as past:
        past.setattr(file, "TOKENIZER_VERSION", 0)
        path = saved(tmp_path / "m.babble", [replace(segment, vocabulary=other_keys)])
    assert ReplyEngine(0).reply(read_model(path), "kettles").matched == ("kettles",)


def test_a_failed_write_leaves_no_file(tmp_path):
    def failing():
        yield from build_segments([MESSAGES])
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_draft(tmp_path / "m.babble", failing())
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def large_segment():
    rng = random.Random(0)
    texts = (" ".join(f"w{rng.randrange(999)}" for _ in range(9)) for _ in range(20_000))
    return next(build_segments([[Message(text, "a", 2**50 + number) for number, text in enumerate(texts)]]))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows never maps")
def test_a_mapped_model_answers_alike_in_little_memory_even_after_its_file_is_replaced(
    tmp_path, large_segment
):
    path = saved(tmp_path / "m.babble", [large_segment])
    mapped, read = read_model(path, mapped=True), read_model(path)
    saved(path)
    assert mapped.parts[0].segment.nbytes < read.parts[0].segment.nbytes / 10
    assert ReplyEngine(0).reply(mapped, "w7 w8").text == ReplyEngine(0).reply(read, "w7 w8").text
    assert list(mapped.messages()) == list(large_segment.messages())


def test_damage_is_found_before_a_file_is_mapped(tmp_path, large_segment):
    path = saved(tmp_path / "m.babble", [large_segment])
    whole = path.read_bytes()
    for tenth in range(1, 10):
        damaged = bytearray(whole)
        damaged[len(whole) * tenth // 10] ^= 1
        path.write_bytes(damaged)
        with pytest.raises(UnreadableModel, match="checksum"):
            read_model(path, mapped=True)


def test_a_small_file_is_never_mapped_so_it_holds_no_descriptor(tmp_path):
    model = read_model(path := saved(tmp_path / "m.babble"), mapped=True)
    path.write_bytes(bytes(path.stat().st_size))
    assert list(model.messages()) == MESSAGES
