import re
from pathlib import Path

import msgspec
import pytest

from bot.cli.main import babble
from bot.settings import Settings
from bot.sizes import Sizes

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(*names):
    return "\n".join((ROOT / name).read_text("utf-8") for name in names)


@pytest.mark.parametrize("name", babble.list_commands(None))
def test_every_command_and_option_is_documented(name):
    manual = text_of(*(ROOT / "docs").glob("*.md"))
    options = [
        option
        for parameter in babble.get_command(None, name).params
        for option in parameter.opts
        if option[0] == "-"
    ]
    assert f"babble {name}" in manual
    assert [option for option in options if option not in manual] == []


@pytest.mark.parametrize("page", ["config.example.env", "docs/hosting.md"])
def test_every_setting_is_listed(page):
    names = [field.encode_name for field in msgspec.structs.fields(Settings) if field.type is not Sizes]
    assert [name for name in names if name not in text_of(page)] == []


def test_every_link_between_pages_leads_somewhere():
    links = [
        page.parent / target for page in PAGES for target in re.findall(r"\]\(([\w./-]+)[#)]", text_of(page))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
