"""The bot maps its own copy of a pretrained model, and erasures reach that copy."""

import shutil
import sys

import psutil
import pytest

from bot.ngram.index import file


@pytest.fixture
async def trained(site, monkeypatch):
    """Small files are copied and mapped too."""
    site.settings.sizes.smallest_copied_bytes = 0
    monkeypatch.setattr(file, "_SMALLEST_MAPPED_BYTES", 0)
    site.said = site.say_all(["marmalade", "kept"])
    site.model = site.train(site.export_file(site.said))
    await site.start()
    return site


def copies_in(site):
    return list(site.settings.data.glob("copies/*"))


def mapped_in(site):
    folder = str(site.settings.data.parent)
    return [
        each.path for each in psutil.Process().memory_maps() if folder in each.path and ".babble" in each.path
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="lists the process's maps")
async def test_only_the_copy_is_mapped_and_only_once_someone_asks(trained):
    assert copies_in(trained) == []

    assert await trained.texts() == ["kept", "marmalade"]

    assert mapped_in(trained) == list(map(str, copies_in(trained))) != []


@pytest.mark.parametrize("is_open", [True, False])
async def test_an_erasure_reaches_the_copy(trained, is_open):
    await trained.texts()
    if not is_open:
        await trained.restart()

    trained.discord.delete(trained.said[0])

    assert await trained.sweep()
    assert trained.on_disk("marmalade") == []
    assert await trained.texts() == ["kept"]
    if is_open and sys.platform == "linux":  # or the deleted copy would stay on the disk
        assert mapped_in(trained) == list(map(str, copies_in(trained)))


async def test_the_host_may_overwrite_or_delete_the_model_under_a_running_bot(trained, tmp_path):
    other = trained.train(trained.prose_file("Porridge."), out=tmp_path / "other.babble")
    before = (await trained.services.model_cache.open(trained.server.id, trained.general.id)).current()

    shutil.copyfile(other, trained.model)

    assert sorted(message.content for message in before.messages()) == ["kept", "marmalade"]
    assert await trained.texts() == ["Porridge."]
    trained.model.unlink()
    assert await trained.sweep()
    assert copies_in(trained) == []


async def test_a_damaged_copy_is_dropped_and_a_damaged_model_is_named(trained, caplog):
    def spoil(path):
        path.write_bytes(path.read_bytes().replace(b"marmalade", b"marmaladE"))

    await trained.texts()
    async with trained.down():
        spoil(*copies_in(trained))
    assert await trained.texts() == ["kept", "marmalade"] and "damaged" not in caplog.text

    async with trained.down():
        spoil(trained.model)
    assert await trained.texts() == [] and f"{trained.model} is damaged" in caplog.text
