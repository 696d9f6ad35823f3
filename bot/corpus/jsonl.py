"""JSON Lines: one object a line, with `content` and optionally `author`, `id`, `thread` and `edited_id`."""

from collections.abc import Iterator

import msgspec

from bot.corpus.decoding import read_line_blocks
from bot.corpus.ids import WrittenId, parse_id
from bot.corpus.source import Source
from bot.message import MAX_ID, Message


class _Row(msgspec.Struct, gc=False):
    content: str | None
    author: str | int | None = None
    id: WrittenId = None
    thread: WrittenId = None
    edited_id: WrittenId = None


_decode_messages = msgspec.json.Decoder(Message).decode_lines
_decode_row = msgspec.json.Decoder(_Row).decode


class JsonLines(Source):
    def _read(self) -> Iterator[list[Message]]:
        for first_line, block in read_line_blocks(self._file, self._on_bytes):
            messages = _parse_at_once(block) or [
                self._parse_row(row, line)
                for line, row in enumerate(block.split("\n"), first_line)
                if row.strip()
            ]
            batch = [message for message in messages if message.content.strip()]
            if len(batch) < len(messages):
                self.skipped["empty"] += len(messages) - len(batch)
            if batch:
                yield batch

    def _parse_row(self, text: str, line: int) -> Message:
        try:
            row = _decode_row(text)
        except RecursionError as error:
            raise self._file.error("this row is nested too deeply. Flatten or remove it.", line) from error
        except msgspec.DecodeError as error:
            raise self._file.error(
                f"this is not a row of JSON Lines ({error}). Fix or remove it: "
                'each line must be one object, like {"content": "hello"}.',
                line,
            ) from error
        author = "" if row.author is None else str(row.author)
        ids = (parse_id(written, self._file, line) for written in (row.id, row.thread, row.edited_id))
        return Message(row.content or "", author, *ids)


def _parse_at_once(block: str) -> list[Message] | None:
    """The fast way, for rows that already have a Message's types. None if any needs a closer look."""
    try:
        messages = _decode_messages(block)
    except (msgspec.DecodeError, RecursionError):
        return None
    ids = [bits for message in messages if (bits := message.id | message.thread | message.edited_id)]
    return None if ids and (min(ids) < 0 or max(ids) > MAX_ID) else messages
