"""Prints users' text so that it cannot steer a terminal."""

import json
import re

import click

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def show(text: str) -> None:
    """A result, on standard output."""
    click.echo(printable(text))


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False)
    click.echo(_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def tell(text: str) -> None:
    """A message, on standard error."""
    click.echo(printable(text), err=True)
