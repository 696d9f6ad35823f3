import pytest

from bot.message import Message
from tests.corpus.reading import messages_of, refusal, save, source_of


def test_ids_and_authors_may_be_numbers_or_strings(tmp_path):
    rows = """{"content": "a", "author": 7, "id": "1234567890123456789", "thread": "5"}

    {"content": "b", "author": "user1", "id": 2, "other": [1]}
    {"content": "c", "author": null, "id": null}"""

    assert messages_of(source_of(save(tmp_path / "chat.txt", rows))) == [
        Message("a", "7", 1234567890123456789, 5),
        Message("b", "user1", 2),
        Message("c"),
    ]


def test_only_blank_content_is_skipped(tmp_path):
    source = source_of(save(tmp_path / "chat.jsonl", '{"content": " "}\n{"content": "!play"}\n'))

    assert messages_of(source) == [Message("!play")]
    assert list(source.passages()) == ["!play\n"]
    assert source.skipped == {"empty": 1}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"content": "cut sho', "truncated"),
        ('{"text": "hi"}', "content"),
        ('{"content": 5}', "content"),
        ("just words", "one object"),
        ('{"content": "a", "id": -1}', "not an id"),
        ('{"content": "a", "id": 9223372036854775808}', "not an id"),
        ('{"content": "a", "id": 1.23e17}', "rounded"),
        pytest.param('{"content": "a", "x": ' + "[" * 100_000, "nested", id="deep"),
        pytest.param('{"content": "' + "a" * 5_000_000 + '"}', "limit", id="long"),
    ],
)
@pytest.mark.parametrize("rows_before", [0, 20_000])
def test_a_bad_row_names_its_line_and_cause(tmp_path, row, cause, rows_before):
    good = '{"content": "fine"}\n'

    error = refusal(save(tmp_path / "chat.txt", good * rows_before + row + "\n" + good))

    assert f"line {rows_before + 1}:" in error
    assert cause in error
